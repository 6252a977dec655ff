#include "show/assignment.h"

#include "base/spelling.h"

static char *trimmed(const char *start, const char *end)
{
	return g_strstrip(g_strndup(start, end - start));
}

static void split_at(struct assignment *assignment, const char *text, const char *dot, int scene)
{
	const char *key = dot + (*dot == '.'), *equals = strchrnul(key, '=');
	*assignment = (struct assignment){trimmed(text, dot), trimmed(key, equals),
					  g_strstrip(g_strdup(equals + (*equals == '='))), scene};
}

void assignment_init(struct assignment *assignment, const char *raw, const struct show *show)
{
	g_autofree char *text = g_utf8_make_valid(raw, -1);
	split_at(assignment, text, text + strcspn(text, ".="), -1);
	if (!show || (spelling_same(assignment->name, "show") &&
		      settings_find(&show->settings, assignment->key) >= 0))
		return;
	/* A key may hold dots too: the longest name wins. */
	const char *end = text + MIN(strlen(text), MAX_SCENE_NAME + 64);
	for (const char *dot = text; (dot = strchr(dot, '.')) && dot < end && strchr(dot, '=');
	     dot++) {
		g_autofree char *name = trimmed(text, dot);
		int scene = show_find_section(show, name, NULL);
		if (scene >= 0) {
			assignment_finish(assignment);
			split_at(assignment, text, dot, scene);
		}
	}
}

void assignment_finish(struct assignment *assignment)
{
	g_free(assignment->name);
	g_free(assignment->key);
	g_free(assignment->text);
}

struct settings *assignment_section(const struct assignment *assignment, struct unit *unit)
{
	struct settings *section = unit_section(unit, assignment->name);
	return section && (assignment->scene < 0 || settings_find(section, assignment->key) >= 0)
		       ? section
		       : NULL;
}

const struct show *assignment_apply(const struct assignment *assignment, const struct show *show,
				    struct error *error)
{
	if (!*assignment->key)
		error_set(error, "\"%.80s\" must read NAME.KEY=VALUE", assignment->name);
	else if (assignment->scene < 0 && !spelling_same(assignment->name, "show"))
		show_find_section(show, assignment->name, error);
	else
		return show_override(show, assignment->scene, assignment->key, assignment->text,
				     error);
	return NULL;
}
