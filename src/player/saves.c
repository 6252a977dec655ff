#include "player/saves.h"

#include "base/problems.h"
#include "base/spelling.h"
#include "control/verbs.h"
#include "show/assignment.h"
#include "show/language.h"
#include "show/scene-settings.h"

struct save {
	char *text;
	struct installer_listener listener;
	/* These are set when its turn comes. */
	const struct show *before;
	struct assignment assignment;
};

struct saves {
	struct installs *installs;
	const struct playlist *playlist;
	struct unit *unit;
	GQueue waiting; /* the first is under way */
};

struct saves *saves_create(struct installs *installs, const struct playlist *playlist,
			   struct unit *unit)
{
	return g_memdup2(&(struct saves){installs, playlist, unit}, sizeof(struct saves));
}

static void save_destroy(void *data)
{
	struct save *save = data;
	assignment_finish(&save->assignment);
	show_unref(save->before);
	g_free(save->text);
	g_free(save);
}

void saves_destroy(struct saves *saves)
{
	if (saves)
		g_queue_clear_full(&saves->waiting, save_destroy);
	g_free(saves);
}

/* -1 is [show]. */
static const struct show_scene *section_at(const struct show *show, int index)
{
	return index < 0 ? show->head : show_scene(show, index);
}

static bool is_saved_key(const struct save *save, const struct show_scene *section,
			 const struct entry *entry)
{
	const char *language;
	g_autofree char *key = language_split_key(save->assignment.key, &language);
	return !g_strcmp0(section->name, section_at(save->before, save->assignment.scene)->name) &&
	       entry->language == language && spelling_same(entry->key, key);
}

static void lay_over(const struct show **show, const char *section, const char *key,
		     const char *text)
{
	int index = section ? show_find_section(*show, section, NULL) : -1;
	const struct show *next =
		section && index < 0 ? NULL
				     : show_override(*show, index, key, text, &(struct error){0});
	if (next)
		show_replace(show, next);
}

/* A bare folder's own keys look like overrides, but are in the show.ini that it was given. */
static bool is_carried(const struct entry *entry, const struct show *show, const char *section)
{
	int index = section ? show_find_section(show, section, NULL) : -1;
	const struct entry *now =
		entry_deciding(section_at(show, index), entry->key, entry->language);
	return !entry->line &&
	       !(now && now->language == entry->language && g_str_equal(now->text, entry->text));
}

static void carry_overrides(const struct save *save, const struct show *from,
			    const struct show **show)
{
	for (int i = -1; i < show_section_count(from); i++) {
		const struct show_scene *section = section_at(from, i);
		const struct entry *entry;
		for (unsigned j = 0; (entry = entry_at(section, j)); j++) {
			if (entry->line || is_saved_key(save, section, entry) ||
			    !is_carried(entry, *show, section->name))
				continue;
			g_autofree char *key = g_strdup_printf(entry->language ? "%s[%s]" : "%s",
							       entry->key, entry->language);
			lay_over(show, section->name, key, entry->text);
		}
	}
}

/* The show is read afresh, which must not undo what was only `set`; nor may a --set or the service
 * menu's value hide the saved one. */
static void retouch(void *data, const struct show *playing, const struct show **show)
{
	const struct save *save = data;
	carry_overrides(save, save->before, show);
	if (playing != save->before)
		carry_overrides(save, playing, show);
	const char *name = section_at(save->before, save->assignment.scene)->name;
	const struct show_scene *section =
		section_at(*show, name ? show_find_section(*show, name, NULL) : -1);
	const struct entry *entry;
	bool hidden = false;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++)
		hidden |= !entry->line && is_saved_key(save, section, entry);
	if (hidden)
		lay_over(show, name, save->assignment.key, save->assignment.text);
}

static bool repeats(const struct show *show, const struct assignment *assignment)
{
	const char *language;
	g_autofree char *key = language_split_key(assignment->key, &language);
	struct scene_settings settings = {0};
	g_autoptr(GPtrArray) known = problems_create();
	const struct settings *group = &show->settings;
	int index = settings_find(group, key);
	if (assignment->scene >= 0) {
		scene_settings_init(&settings, show, show_scene(show, assignment->scene), known,
				    NULL);
		group = scene_settings_find(&settings, key, &index);
	}
	bool repeats = group && index >= 0 && group->params[index].flags & PARAM_REPEATS;
	scene_settings_finish(&settings);
	return repeats;
}

/* Each line of a key that repeats is a value, with or without its NAME.KEY= again. */
static json_t *values_of(const struct save *save)
{
	const struct assignment *assignment = &save->assignment;
	if (!repeats(save->before, assignment))
		return json_pack("[s]", assignment->text);
	json_t *values = json_array();
	g_auto(GStrv) lines = g_strsplit_set(assignment->text, "\r\n", -1);
	for (char **line = lines; *line; line++) {
		auto_assignment struct assignment own;
		assignment_init(&own, *line, save->before);
		bool again =
			own.scene == assignment->scene && spelling_same(own.key, assignment->key);
		if (*g_strstrip(*line))
			json_array_append_new(values, json_string(again ? own.text : *line));
	}
	return values;
}

/* The edit (show/ini-edit.h), if `set` would take each of its values. */
static json_t *plan(const struct saves *saves, struct save *save, struct error *error)
{
	struct assignment *assignment = &save->assignment;
	save->before = show_ref(playlist_show(saves->playlist));
	assignment_init(assignment, save->text, save->before);
	if (!strchr(save->text, '=')) {
		error_set(error, "expected NAME.KEY=VALUE");
		return NULL;
	}
	if (assignment_section(assignment, saves->unit)) {
		error_set(
			error,
			"%.80s.%.80s is the unit's key, and not the show's: use `vitrine ctl configure`",
			assignment->name, assignment->key);
		return NULL;
	}
	json_auto_t *values = values_of(save);
	size_t i;
	const json_t *value;
	json_array_foreach (values, i, value) {
		struct assignment one = *assignment;
		one.text = (char *)json_string_value(value);
		const struct show *tried = assignment_apply(&one, save->before, error);
		if (!tried)
			return NULL;
		show_unref(tried);
	}
	return json_pack("{ss ss? ss sO}", "op", "set", "section",
			 section_at(save->before, assignment->scene)->name, "key", assignment->key,
			 "values", values);
}

static void begin_next(struct saves *saves);

static void answer_first(struct saves *saves, json_t *reply)
{
	struct save *save = g_queue_pop_head(&saves->waiting);
	save->listener.done(save->listener.data, reply);
	save_destroy(save);
}

static void on_done(void *saves, json_t *reply)
{
	answer_first(saves, reply);
	begin_next(saves);
}

static void begin_next(struct saves *saves)
{
	for (struct save *save; (save = g_queue_peek_head(&saves->waiting));) {
		struct error error;
		json_auto_t *edit = plan(saves, save, &error);
		if (edit &&
		    installs_amend(saves->installs, edit, (struct retouch){retouch, save},
				   (struct installer_listener){on_done, NULL, saves}, &error))
			return;
		json_auto_t *reply = reply_failure(error.text);
		answer_first(saves, reply);
	}
}

void saves_add(struct saves *saves, const char *assignment, struct installer_listener listener)
{
	struct save save = {g_strdup(assignment), listener};
	g_queue_push_tail(&saves->waiting, g_memdup2(&save, sizeof save));
	if (saves->waiting.length == 1)
		begin_next(saves);
}
