#include "editor/routes.h"

#include <fcntl.h>

#include "base/member.h"
#include "control/tool.h"
#include "control/verbs.h"
#include "editor/editor.h"
#include "web/jobs.h"
#include "web/zip.h"

/* A question is answered with its result alone. Takes the reference. */
static struct answer answer_result(json_t *reply)
{
	json_auto_t *owned = reply;
	return reply_is_ok(owned) ? answer_json(json_incref(json_object_get(owned, "result")))
				  : answer_reply(json_incref(owned));
}

static struct answer serve_keys(struct exchange *exchange G_GNUC_UNUSED)
{
	struct error error;
	json_t *keys = tool_ask((const char *[]){"vitrine-player", "keys", "--json", NULL}, &error);
	return keys ? answer_json(keys) : answer_refusal(MHD_HTTP_SERVICE_UNAVAILABLE, error.text);
}

static struct answer serve_draft(struct exchange *exchange)
{
	const char *after = exchange_query(exchange, "after");
	return answer_result(
		editor_describe(exchange->data, after ? g_ascii_strtoll(after, NULL, 10) : -1));
}

/* The path ends with the verb. */
static struct answer serve_change(struct exchange *exchange)
{
	json_auto_t *request = exchange_json(exchange);
	return answer_reply(
		editor_change(exchange->data, strrchr(exchange->route->path, '/') + 1, request));
}

/* `zone` is one to show whatever its `when`. With `after`, the answer is as short as a poll's. */
static struct answer serve_view(struct exchange *exchange)
{
	json_auto_t *view = exchange_json(exchange);
	const json_t *after = json_object_get(view, "after");
	preview_look_at(editor_preview(exchange->data), view);
	return answer_reply(
		editor_describe(exchange->data, after ? json_integer_value(after) : -1));
}

static struct answer serve_picture(struct exchange *exchange)
{
	return preview_serve_picture(editor_preview(exchange->data), exchange);
}

static struct answer serve_input(struct exchange *exchange)
{
	json_auto_t *request = exchange_json(exchange);
	return answer_reply(
		preview_input(editor_preview(exchange->data), json_object_get(request, "events")));
}

static struct answer serve_upload(struct exchange *exchange)
{
	g_autofree char *path = spool_path(exchange->spool);
	json_t *reply = editor_upload(exchange->data, path);
	g_clear_pointer(&exchange->spool, spool_destroy);
	return answer_reply(reply);
}

static struct answer serve_document(struct exchange *exchange)
{
	return answer_result(editor_read(exchange->data, exchange_query(exchange, "path")));
}

static struct answer serve_file(struct exchange *exchange)
{
	json_auto_t *reply = editor_locate(exchange->data, exchange_query(exchange, "path") ?: "");
	if (!reply_is_ok(reply))
		return answer_reply(json_incref(reply));
	int file = open(member_text_or_null(reply, "result"), O_RDONLY | O_CLOEXEC);
	return file < 0 ? answer_refusal(MHD_HTTP_NOT_FOUND, "the draft has no such file")
			: answer_file("application/octet-stream", file);
}

static struct answer serve_zip(struct exchange *exchange)
{
	json_auto_t *reply = editor_locate(exchange->data, NULL);
	return reply_is_ok(reply) ? answer_zip(member_text_or_null(reply, "result"))
				  : answer_reply(json_incref(reply));
}

/* Publishing, or with no request rolling back. */
struct errand {
	struct editor *editor;
	json_t *request, *job;
};

static json_t *run_errand(void *data)
{
	const struct errand *errand = data;
	return errand->request ? editor_publish(errand->editor, errand->request, errand->job)
			       : editor_roll_back(errand->editor, errand->job);
}

static void release_errand(void *data)
{
	struct errand *errand = data;
	json_decref(errand->request);
	json_decref(errand->job);
	g_free(errand);
}

/* The path ends with the kind of job. */
static struct answer serve_errand(struct exchange *exchange)
{
	const char *kind = strrchr(exchange->route->path, '/') + 1;
	struct errand errand = {exchange->data, NULL, jobs_ticket(exchange, kind)};
	if (g_str_equal(kind, "publish"))
		errand.request = exchange_json(exchange) ?: json_object();
	return jobs_serve(exchange, (struct job_work){kind, NULL, run_errand, release_errand,
						      g_memdup2(&errand, sizeof errand)});
}

static const struct route table[] = {
	{"GET", "/api/keys", serve_keys},
	{"GET", "/api/draft", serve_draft},
	{"GET", "/api/draft/document", serve_document},
	{"GET", "/api/draft/file", serve_file},
	{"GET", "/api/draft/show.zip", serve_zip},
	{"GET", "/api/draft/screen.jpg", serve_picture},
	{"POST", "/api/draft/edit", serve_change, BODY_TEXT},
	{"POST", "/api/draft/undo", serve_change},
	{"POST", "/api/draft/redo", serve_change},
	{"POST", "/api/draft/discard", serve_change},
	{"POST", "/api/draft/resolve", serve_change},
	{"POST", "/api/draft/upload", serve_upload, BODY_FILE},
	{"POST", "/api/draft/view", serve_view},
	{"POST", "/api/draft/input", serve_input},
	{"POST", "/api/draft/publish", serve_errand},
	{"POST", "/api/draft/rollback", serve_errand},
	{0},
};

struct wing editor_wing(const struct host *host)
{
	return (struct wing){table, editor_create(host)};
}
