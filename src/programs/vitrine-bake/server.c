#include "programs/vitrine-bake/server.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file-kind.h"
#include "base/member.h"
#include "base/path.h"

enum { MOST_BYTES = 64 << 20, CLIP_PIECE = 1 << 20 };

struct answer {
	int status;
	const char *type;
	char *range;
	guchar *bytes;
	size_t size;
};

/* The browser tells the rest by their bytes. */
static const char *type_of(const char *path)
{
	static const char *const TYPES[][2] = {
		{"html htm", "text/html"}, {"xhtml", "application/xhtml+xml"},
		{"css", "text/css"},       {"js mjs", "text/javascript"},
		{"svg", "image/svg+xml"},  {"json", "application/json"},
		{"xml", "text/xml"},       {"wasm", "application/wasm"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
		if (path_has_extension(path, TYPES[i][0]))
			return TYPES[i][1];
	return "application/octet-stream";
}

static char *find(const char *folder, const char *name, struct error *error)
{
	g_autofree char *path = path_resolve(folder, folder, name, error);
	g_auto(GStrv) parts = g_strsplit(path ? path + strlen(folder) : "", "/", 0);
	for (char **part = parts; *part; part++) {
		if (path_is_litter(*part)) {
			error_set(error, "\"%s\" is hidden, and so is no part of the show", name);
			return NULL;
		}
	}
	return g_steal_pointer(&path);
}

/* Of a clip the browser needs only the size, and the player reads it afresh. */
static bool read_file(const char *path, const json_t *request, bool is_clip, struct answer *answer,
		      struct error *error)
{
	const char *range = member_text(json_object_get(request, "headers"), "Range");
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	struct stat file = {0};
	if (fd < 0)
		return error_set(error, "%m");
	fstat(fd, &file);
	int64_t from = is_clip && g_str_has_prefix(range, "bytes=")
			       ? g_ascii_strtoll(range + strlen("bytes="), NULL, 10)
			       : 0;
	from = CLAMP(from, 0, file.st_size);
	size_t size = MIN(file.st_size - from, is_clip ? CLIP_PIECE : MOST_BYTES + 1);
	bool whole =
		size <= MOST_BYTES || error_set(error, "it is larger than %d MB", MOST_BYTES >> 20);
	answer->bytes = whole ? g_malloc(size + 1) : NULL;
	whole = whole && (pread(fd, answer->bytes, size, from) == (ssize_t)size ||
			  error_set(error, "it cannot be read"));
	close(fd);
	if (!whole)
		return false;
	answer->size = size;
	answer->status = is_clip ? 206 : 200;
	if (is_clip)
		answer->range = g_strdup_printf(
			"bytes %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT, from,
			from + (int64_t)size - 1, (int64_t)file.st_size);
	return true;
}

static void serve(const char *folder, struct loaf *loaf, const json_t *paused, const char *name,
		  struct answer *answer)
{
	const json_t *request = json_object_get(paused, "request");
	bool is_clip = g_str_equal(member_text(paused, "resourceType"), "Media") ||
		       g_str_equal(member_text(request, "method"), "HEAD");
	struct error error;
	g_autofree char *path = find(folder, name, &error);
	if (!path) {
		loaf_note(loaf, "%s", error.text);
		/* If it is there but hidden, a copy of the show may or may not have it. */
		g_autofree char *hidden = path_resolve(folder, folder, name, &error);
		if (!hidden)
			json_object_set_new(loaf->sources, name, json_string(""));
		return;
	}
	if (!read_file(path, request, is_clip, answer, &error)) {
		loaf_note(loaf, "\"%s\" is left out: %s", name, error.text);
		return;
	}
	answer->type = type_of(name);
	if (is_clip)
		return;
	g_autofree char *sum = g_compute_checksum_for_data(BAKED_SUM, answer->bytes, answer->size);
	json_object_set_new(loaf->sources, name, json_string(sum));
	if (file_facts_at(path).kind == FILE_ANIMATION)
		loaf_note(loaf, "the animation \"%s\" stands still; as a <video> it would play",
			  name);
}

static json_t *header(const char *name, const char *value)
{
	return value ? json_pack("{ss ss}", "name", name, "value", value) : NULL;
}

const char *server_name_in(const char *url)
{
	if (!g_str_has_prefix(url, SERVER_ORIGIN "/"))
		return NULL;
	return url + strlen(SERVER_ORIGIN) + strspn(url + strlen(SERVER_ORIGIN), "/");
}

void server_answer(struct browser *browser, const char *folder, struct loaf *loaf,
		   const json_t *paused)
{
	const char *id = member_text(paused, "requestId");
	const char *url = member_text(json_object_get(paused, "request"), "url");
	if (!server_name_in(url)) {
		loaf_note(loaf, "\"%.200s\" was refused: nothing is fetched", url);
		browser_tell(browser, NULL, "Fetch.failRequest",
			     json_pack("{ss ss}", "requestId", id, "errorReason", "Aborted"));
		return;
	}
	url = server_name_in(url);
	g_autofree char *name = g_uri_unescape_segment(url, url + strcspn(url, "?#"), NULL);
	if (!name || !g_utf8_validate(name, -1, NULL)) {
		g_free(name);
		name = g_strndup(url, strcspn(url, "?#"));
	}

	struct answer answer = {404, "text/plain"};
	serve(folder, loaf, paused, name, &answer);
	g_autofree char *body = g_base64_encode(answer.bytes, answer.size);
	browser_tell(browser, NULL, "Fetch.fulfillRequest",
		     json_pack("{ss si ss s[oo*]}", "requestId", id, "responseCode", answer.status,
			       "body", body, "responseHeaders", header("Content-Type", answer.type),
			       header("Content-Range", answer.range)));
	g_free(answer.bytes);
	g_free(answer.range);
}
