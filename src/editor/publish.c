#include "editor/publish.h"

#include <fcntl.h>

#include "base/descriptor.h"
#include "base/member.h"
#include "control/tool.h"
#include "control/verbs.h"
#include "editor/listing.h"
#include "editor/report.h"
#include "editor/versions.h"

static json_t *install(const struct draft *draft, const struct host *host, json_t *job)
{
	auto_close int folder = open(draft->show, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	json_auto_t *request = json_pack("{ss ss}", "verb", "install", "argument", "-");
	return host_change(host, request, &folder, job);
}

static json_t *tidy_all(const struct draft *draft, const json_t *findings)
{
	json_t *list = json_array(), *finding;
	size_t i;
	json_array_foreach (findings, i, finding)
		json_array_append_new(list, report_tidy(draft, json_string_value(finding)));
	return list;
}

static json_t *check(const struct draft *draft, const struct source *source)
{
	struct error error;
	g_autofree char *size = source->size_is_assumed
					? g_strdup("auto")
					: g_strdup_printf("%dx%d", source->width, source->height);
	/* The draft's files are the same as those of whichever lent them. */
	g_autofree char *copy = source_find_copy(source);
	json_auto_t *verdict = tool_ask((const char *[]){TOOL_CHECK(draft->show, size), "--since",
							 copy ?: source->folder, NULL},
					&error);
	const json_t *errors = json_object_get(verdict, "errors");
	if (!errors)
		return reply_failure(error.text);
	return json_pack("{sb so so}", "ok", !json_array_size(errors), "errors",
			 tidy_all(draft, errors), "warnings",
			 tidy_all(draft, json_object_get(verdict, "warnings")));
}

/* The player would notice by itself, but the answer should wait for the screen. */
static json_t *after_reload(const struct host *host, json_t *reply)
{
	json_auto_t *request = json_pack("{ss}", "verb", "reload");
	json_auto_t *reloaded = host->socket ? host_command(host, request) : NULL;
	if (reloaded && !reply_is_ok(reloaded))
		json_array_append_new(
			json_object_get(reply, "warnings"),
			json_sprintf("the files are written, but the screen does not show them: %s",
				     reply_cause(reloaded)));
	return reply;
}

static json_t *write_in_place(const struct draft *draft, const struct source *source,
			      const struct host *host)
{
	json_auto_t *reply = check(draft, source), *changes = draft_changes(draft);
	if (!reply_is_ok(reply))
		return json_incref(reply);
	struct error error;
	if (patch_publish(changes, draft->versions, source->folder, draft->base, &error))
		return after_reload(host, json_incref(reply));
	json_auto_t *listing = listing_read(source->folder, NULL, &(struct error){0});
	json_t *failure = reply_failure(error.text);
	return listing && !json_equal(listing, draft->base) ? reply_flag(failure, "conflict")
							    : failure;
}

bool publish_mark(struct draft *draft, const struct source *source, bool begins,
		  struct error *error)
{
	json_auto_t *mark = json_pack("{sb}", "writing", begins);
	return !source->in_place || draft_note(draft, mark, error);
}

json_t *publish_deliver(const struct draft *draft, const struct source *source,
			const struct host *host, json_t *job)
{
	return source->in_place ? write_in_place(draft, source, host) : install(draft, host, job);
}

static json_t *stamp_of(const struct source *source, const char *name)
{
	return json_object_get(source->listing, name) ?: json_null();
}

static json_t *describe_way_back(json_t *patch, const struct source *source)
{
	json_t *stamps = json_object(), *sides;
	const char *name;
	json_object_foreach (patch, name, sides)
		json_object_set(stamps, name, stamp_of(source, name));
	return json_pack("{s{sO so} sb}", "way_back", "patch", patch, "stamps", stamps, "writing",
			 false);
}

bool publish_conclude(struct draft *draft, struct source *source, const struct host *host,
		      json_t *extras, struct error *error)
{
	json_auto_t *changes = draft_changes(draft);
	if (!source_look(source, host, true, error))
		return false;
	if (source->in_place)
		json_object_update_new(extras, describe_way_back(changes, source));
	return draft_follow(draft, source, extras, error);
}

void publish_recover(struct draft *draft, const struct source *source)
{
	if (!source->in_place || !member_is_true(draft->record, "writing"))
		return;
	json_auto_t *changes = draft_changes(draft);
	json_auto_t *written = listing_compare(draft->base, source->listing);
	bool any = false;
	const char *name;
	json_t *sides;
	json_object_foreach (changes, name, sides)
		any |= json_object_get(written, name) != NULL;
	json_auto_t *fields =
		any ? describe_way_back(changes, source) : json_pack("{sb}", "writing", false);
	draft_note(draft, fields, &(struct error){0});
}

bool publish_can_roll_back(const struct draft *draft, const struct source *source)
{
	return source->in_place ? json_object_get(draft->record, "way_back") != NULL
				: source->can_roll_back;
}

/* From the folder as it is to the folder as it was. */
static json_t *find_way_back(const struct draft *draft, const struct source *source,
			     struct error *error)
{
	const json_t *way = json_object_get(draft->record, "way_back");
	json_auto_t *patch = json_object();
	const char *name;
	json_t *stamp;
	json_object_foreach (json_object_get(way, "stamps"), name, stamp) {
		g_autofree char *path = g_build_filename(source->folder, name, NULL);
		error_set(error,
			  "%s has been changed since it was published, and that would be lost",
			  name);
		json_auto_t *now = json_equal(stamp, stamp_of(source, name))
					   ? versions_keep_file(draft->versions, path, error)
					   : NULL;
		if (!now)
			return NULL;
		patch_note(patch, name, now,
			   patch_side(json_object_get(way, "patch"), name, BEFORE));
	}
	error_set(error, "nothing has been published, so there is nothing to roll back");
	return way ? json_incref(patch) : NULL;
}

json_t *publish_roll_back(struct draft *draft, struct source *source, const struct host *host)
{
	struct error error;
	json_auto_t *patch = find_way_back(draft, source, &error);
	if (!patch ||
	    !patch_publish(patch, draft->versions, source->folder, source->listing, &error))
		return reply_failure(error.text);
	json_t *reply = json_pack("{sb s[]}", "ok", true, "warnings");
	bool seen = source_look(source, host, true, &error);
	json_auto_t *way = describe_way_back(patch, source);
	if (!seen || !draft_note(draft, way, &error))
		json_array_append_new(json_object_get(reply, "warnings"),
				      message_string(error.text));
	return after_reload(host, reply);
}
