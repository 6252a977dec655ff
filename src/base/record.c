#include "base/record.h"

#include <glib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"

enum { MOST_BYTES = 16 << 20 };
enum side { TWIN, PLAIN };

static char *path_of(const char *record, enum side side)
{
	return g_strconcat(record, side == TWIN ? ".twin" : "", NULL);
}

static char *first_line(const char *json, enum side side)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, json, -1);
	return side == TWIN ? g_strconcat(sum, "\n", NULL) : g_strdup("");
}

static json_t *read_side(const char *record, enum side side, struct error *problem)
{
	g_autofree char *path = path_of(record, side);
	if (access(path, F_OK) != 0)
		return NULL;
	g_autofree char *text = text_read(path, path, MOST_BYTES, &(struct error){0});
	const char *json = text && side == TWIN ? strchr(text, '\n') : text;
	json += json && side == TWIN;
	g_autofree char *line = json ? first_line(json, side) : NULL;
	json_t *value = line && g_str_has_prefix(text, line) ? json_loads(json, 0, NULL) : NULL;
	if (!value)
		error_set(problem, "%s is damaged, and has no whole copy", path);
	return value;
}

/* A kill during a write leaves PATH.XXXXXX, which may hold a secret that is now being replaced. */
static void remove_leavings(const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
	g_autofree char *pattern = g_strconcat(name, ".??????", NULL);
	g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
	for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
		g_autofree char *leaving = g_build_filename(parent, entry, NULL);
		/* GLib writes capitals and digits there; "saved.json.backup" is somebody's own. */
		if (g_pattern_match_simple(pattern, entry) &&
		    !strpbrk(entry + strlen(name), G_CSET_a_2_z "-_"))
			unlink(leaving);
	}
}

static bool write_side(const char *record, enum side side, const json_t *value, struct error *error)
{
	json_auto_t *stored = read_side(record, side, &(struct error){0});
	if (json_equal(stored, value))
		return true;
	g_autofree char *path = path_of(record, side), *json = json_dumps(value, JSON_INDENT(2));
	if (!json || strlen(json) > MOST_BYTES / 2)
		return error_set(error, "%s: not JSON of at most %d MiB", path, MOST_BYTES >> 21);
	g_autofree char *line = first_line(json, side), *text = g_strconcat(line, json, NULL);
	remove_leavings(path);
	return text_write(path, text, strlen(text), 0600, error);
}

bool record_save(const char *name, const json_t *value, struct error *error)
{
	g_autofree char *record = path_in_state(name);
	if (!write_side(record, TWIN, value, error))
		return false;
	/* It is stored now, and the next load will try the second file again. */
	struct error second;
	if (!write_side(record, PLAIN, value, &second))
		log_problem("%s", second.text);
	return true;
}

json_t *record_peek(const char *record, struct error *problem)
{
	json_t *value = NULL;
	struct error damage = {0};
	for (enum side side = TWIN; !value && side <= PLAIN; side++)
		value = read_side(record, side, &damage);
	*problem = value ? (struct error){0} : damage;
	return value;
}

json_t *record_load(const char *name, struct error *problem)
{
	g_autofree char *record = path_in_state(name);
	json_t *value = record_peek(record, problem);
	struct error mending;
	if (value && !record_save(name, value, &mending))
		log_problem("%s", mending.text);
	return value;
}
