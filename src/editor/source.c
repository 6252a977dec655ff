#include "editor/source.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/member.h"
#include "base/path.h"
#include "base/text.h"
#include "control/verbs.h"
#include "editor/document.h"
#include "editor/listing.h"
#include "editor/lone.h"
#include "editor/versions.h"
#include "store/manifest.h"
#include "store/store.h"

/* Listing takes one part in this many of the time, at most. */
enum { SHARE = 20 };

static json_t *ask(const struct host *host, struct error *error)
{
	if (!host->socket)
		return json_incref(host->settings);
	json_auto_t *reply = host_ask(host, "status");
	if (!reply_is_ok(reply))
		error_set(error, "%s", reply_cause(reply));
	return json_incref(json_object_get(reply, "result"));
}

static bool survey(struct source *source, const char *file, const struct source *last,
		   struct error *error)
{
	g_autofree char *size = g_strdup_printf("%dx%d", source->width, source->height);
	g_autofree char *name = g_path_get_basename(file);
	json_t *first = json_array_get(json_object_get(last->lone, "names"), 0);
	bool is_same = !g_strcmp0(source->folder, last->folder) &&
		       !g_strcmp0(name, json_string_value(first));
	source->lone = lone_survey(file, size, is_same ? last->lone : NULL, error);
	return source->lone;
}

static bool list(struct source *source, struct error *error)
{
	int64_t start = clock_now();
	source->listing = source->is_installed ? listing_of_installed(source->folder) : NULL;
	if (!source->listing)
		source->listing = source->lone ? lone_list(source->lone, source->folder, error)
					       : listing_read(source->folder, NULL, error);
	source->read_at = clock_now();
	source->reading_took = source->read_at - start;
	return source->listing;
}

bool source_look(struct source *source, const struct host *host, bool fresh, struct error *error)
{
	json_auto_t *status = ask(host, error);
	if (!status)
		return false;
	const char *path = member_text_or_null(status, "show"),
		   *kind = member_text_or_null(status, "source");
	if (!path)
		return error_set(error, "the player has no show yet");
	bool is_named = !kind || g_str_equal(kind, "named");
	bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
	g_autofree char *name = g_path_get_basename(path);
	bool is_lone = is_file && !path_is_ini(path);
	if (is_file && !is_lone && !path_ini_rank(name))
		return error_set(error, "the editor works on show.ini, and this show is %s", name);

	/* It finds its files beside itself, and not beside a link to it. */
	g_autofree char *real = is_lone ? realpath(path, NULL) : NULL;
	struct source next = {is_file ? g_path_get_dirname(real ?: path) : g_strdup(path),
			      .is_installed = !g_strcmp0(kind, "installed"),
			      .can_roll_back = member_is_true(status, "can_roll_back"),
			      .width = (int)member_whole(status, "width"),
			      .height = (int)member_whole(status, "height")};
	/* A player that has no screen yet has no size. */
	next.size_is_assumed = !next.width || json_is_true(json_object_get(status, "assumed"));
	next.width = next.width ?: 1920;
	next.height = next.height ?: 1080;
	next.named = is_named ? member_text_or_null(host->settings, "show") : NULL;
	next.timezone = member_text_or_null(host->settings, "timezone");
	next.in_place = is_named && !is_lone && (!host->socket || !access(next.folder, W_OK));
	next.lasts = next.in_place || !json_is_false(json_object_get(status, "installs_last"));
	bool stands =
		!g_strcmp0(next.folder, source->folder) && !fresh &&
		(next.is_installed || clock_now() - source->read_at < source->reading_took * SHARE);
	if (stands) {
		next.listing = json_incref(source->listing);
		next.lone = json_incref(source->lone);
		next.read_at = source->read_at;
		next.reading_took = source->reading_took;
	} else if ((is_lone && !survey(&next, real ?: path, source, error)) ||
		   !list(&next, error)) {
		source_finish(&next);
		return false;
	}
	source_finish(source);
	*source = next;
	return true;
}

void source_finish(struct source *source)
{
	g_free(source->folder);
	json_decref(source->listing);
	json_decref(source->lone);
	*source = (struct source){0};
}

const char *source_made_up(const struct source *source, const char *name)
{
	return g_str_equal(name, LONE_INI) ? member_text_or_null(source->lone, "ini") : NULL;
}

char *source_find_copy(const struct source *source)
{
	g_autofree char *line = source->named ? store_line(source->named) : NULL;
	g_autoptr(GPtrArray) list = line ? store_list(line, &(struct error){0}) : NULL;
	return list && list->len ? g_strdup(generation_at(list, 0)->folder) : NULL;
}

/* The last good copy is the better lender. It never changes, and lies on the draft's disk; and a
 * link to the user's own file would make that look new to the player (base/identity.h). */
static bool lend_file(const struct source *source, const char *copy, GHashTable *copied,
		      const char *folder, const char *name, struct error *error)
{
	g_autofree char *from = g_build_filename(source->folder, name, NULL);
	g_autofree char *to = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(to);
	if (g_mkdir_with_parents(parent, 0777))
		return error_set(error, "cannot write in %s: %m", parent);
	const char *text = source_made_up(source, name);
	if (text)
		return text_write(to, text, strlen(text), 0644, error);
	const struct manifest_entry *entry = copied ? g_hash_table_lookup(copied, name) : NULL;
	g_autofree char *twin = entry ? g_build_filename(copy, name, NULL) : NULL;
	if (entry && !path_is_ini(name) && identity_resembles(identity_at(from), entry->stamp) &&
	    file_duplicate(twin, to, true, error))
		return true;
	/* A text editor may write into the very file. */
	return file_duplicate(from, to, source->is_installed || !document_is_text(name), error);
}

bool source_lend(const struct source *source, const char *folder, const json_t *wanted,
		 struct error *error)
{
	g_autofree char *copy = source_find_copy(source);
	g_autoptr(GHashTable) copied = copy ? manifest_read(copy) : NULL;
	const char *name;
	json_t *stamp;
	json_object_foreach (source->listing, name, stamp) {
		/* An install knows what it has already by the inode. */
		bool is_due = source->is_installed ? !path_is_shared(name, folder, source->folder)
						   : json_object_get(wanted, name) != NULL;
		if (is_due && !lend_file(source, copy, copied, folder, name, error))
			return false;
	}
	return true;
}
