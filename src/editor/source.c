#include "editor/source.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/path.h"
#include "control/verbs.h"
#include "editor/listing.h"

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

static bool list(struct source *source, const char *only, struct error *error)
{
	int64_t start = clock_now();
	source->listing = source->is_installed ? listing_of_installed(source->folder) : NULL;
	if (!source->listing)
		source->listing = listing_read(source->folder, only, error);
	source->read_at = clock_now();
	source->reading_took = source->read_at - start;
	return source->listing;
}

bool source_look(struct source *source, const struct host *host, bool fresh, struct error *error)
{
	json_auto_t *status = ask(host, error);
	if (!status)
		return false;
	const char *path = message_text(status, "show"), *kind = message_text(status, "source");
	bool is_named = !kind || g_str_equal(kind, "named");
	bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
	g_autofree char *name = g_path_get_basename(path);
	bool is_lone = is_file && !path_is_ini(path);
	if (is_file && !is_lone && !path_ini_rank(name))
		return error_set(error, "the editor works on show.ini, and this show is %s", name);

	struct source next = {is_file ? g_path_get_dirname(path) : g_strdup(path),
			      .is_installed = !g_strcmp0(kind, "installed"),
			      .can_roll_back =
				      json_is_true(json_object_get(status, "can_roll_back")),
			      .width = (int)json_integer_value(json_object_get(status, "width")),
			      .height = (int)json_integer_value(json_object_get(status, "height"))};
	next.timezone = message_text(host->settings, "timezone");
	next.in_place = is_named && !is_lone && (!host->socket || !access(next.folder, W_OK));
	next.lasts = next.in_place || !json_is_false(json_object_get(status, "installs_last"));
	bool stands = !g_strcmp0(next.folder, source->folder) && !fresh &&
		      clock_now() - source->read_at < source->reading_took * SHARE;
	if (stands) {
		next.listing = json_incref(source->listing);
		next.read_at = source->read_at;
		next.reading_took = source->reading_took;
	} else if (!list(&next, is_lone ? name : NULL, error)) {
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
	*source = (struct source){0};
}
