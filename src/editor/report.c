#include "editor/report.h"

#include "base/member.h"
#include "base/templates.h"
#include "control/verbs.h"
#include "editor/document.h"
#include "editor/edits.h"
#include "editor/listing.h"
#include "show/ini-edit.h"
#include "show/size.h"
#include "wire/baked.h"

static json_t *describe_files(json_t *listing, const char *folder)
{
	const char *name;
	json_t *stamp, *files = json_array();
	json_object_foreach (listing, name, stamp)
		json_array_append_new(files, json_pack("{ss sI sb}", "path", name, "size",
						       listing_size(listing, folder, name), "text",
						       document_is_text(name)));
	return files;
}

json_t *report_contents(const struct draft *draft, struct error *error)
{
	json_auto_t *listing = listing_read(draft->show, NULL, error);
	if (!listing)
		return NULL;
	/* Without a show.ini to read, another show can still be begun. */
	struct error remark = {0};
	g_autoptr(GString) text = edits_read_ini(draft, &remark);
	g_autofree char *ini = draft_ini(draft);
	return json_pack("{sI sb ss? ss? ss so so so*}", "revision", draft_revision(draft),
			 "changed", draft_has_changes(draft), "undo", draft_label(draft, BEFORE),
			 "redo", draft_label(draft, AFTER), "ini", ini, "sections",
			 text ? ini_outline(text) : json_array(), "files",
			 describe_files(listing, draft->show), "remark",
			 *remark.text ? report_tidy(draft, remark.text) : NULL);
}

struct rect report_screen(const json_t *contents, const struct source *source)
{
	struct rect screen = {0, 0, source->width, source->height};
	json_t *section, *line;
	size_t i, j;
	json_array_foreach (json_object_get(contents, "sections"), i, section) {
		if (!source->size_is_assumed || !g_str_equal(member_text(section, "kind"), "show"))
			continue;
		json_array_foreach (json_object_get(section, "keys"), j, line)
			if (g_str_equal(member_text(line, "key"), "size"))
				size_parse(member_text(line, "value"), &screen.width,
					   &screen.height);
	}
	return screen;
}

json_t *report_templates(void)
{
	json_t *list = json_array();
	for (const struct template *each = templates; each->name; each++)
		json_array_append_new(list, json_pack("{ss ss ss}", "name", each->name, "title",
						      each->title, "summary", each->summary));
	return list;
}

json_t *report_tidy(const struct draft *draft, const char *message)
{
	return message_within(message, draft->show, "the draft");
}

static json_int_t line_of(const json_t *item)
{
	return member_whole(item, "line");
}

static void place(json_t *problem, const json_t *contents)
{
	const char *text = member_text(problem, "text"), *ini = member_text(contents, "ini");
	if (!g_str_has_prefix(text, ini) || text[strlen(ini)] != ':')
		return;
	json_int_t line = g_ascii_strtoll(text + strlen(ini) + 1, NULL, 10);
	json_t *section = NULL, *item;
	size_t i;
	json_array_foreach (json_object_get(contents, "sections"), i, item)
		section = line_of(item) <= line ? item : section;
	if (!section)
		return;
	bool is_head = g_str_equal(member_text(section, "kind"), "show");
	json_object_set(problem, "section",
			is_head ? json_null() : json_object_get(section, "name"));
	json_array_foreach (json_object_get(section, "keys"), i, item) {
		const char *language = member_text(item, "language");
		if (line_of(item) == line)
			json_object_set_new(problem, "key",
					    json_sprintf(*language ? "%s[%s]" : "%s",
							 member_text(item, "key"), language));
	}
}

/* The preview is smaller than the screen, and what `vitrine bake` reads is not the draft. */
static char *mend_advice(const char *message, struct rect screen)
{
	const char *advice = g_strrstr(message, BAKED_ADVICE);
	return advice ? g_strdup_printf(
				"%.*s; publish or download the draft, and then run: vitrine bake FOLDER --size %dx%d",
				(int)(advice - message), message, screen.width, screen.height)
		      : g_strdup(message);
}

json_t *report_problems(const struct draft *draft, const json_t *contents, const json_t *preview,
			struct rect screen)
{
	json_t *problems = json_array(), *message;
	size_t i;
	for (int warning = 0; warning <= 1; warning++) {
		json_array_foreach (json_object_get(preview, warning ? "warnings" : "errors"), i,
				    message) {
			g_autofree char *text = mend_advice(json_string_value(message), screen);
			json_t *problem = json_pack("{so sb}", "text", report_tidy(draft, text),
						    "warning", warning);
			place(problem, contents);
			json_array_append_new(problems, problem);
		}
	}
	const char *remarks[] = {draft->remark.text, member_text(contents, "remark")};
	for (i = 0; i < G_N_ELEMENTS(remarks); i++)
		if (*remarks[i])
			json_array_append_new(problems, json_pack("{so sb}", "text",
								  message_string(remarks[i]),
								  "warning", true));
	return problems;
}

json_t *report_absence(const json_t *problems, const json_t *preview)
{
	if (json_object_get(preview, "failure"))
		return json_deep_copy(json_object_get(preview, "failure"));
	if (!json_is_false(json_object_get(preview, "playing")) ||
	    member_is_true(preview, "loading"))
		return json_null();
	json_t *problem;
	size_t i;
	json_array_foreach (problems, i, problem)
		if (json_equal(json_object_get(problem, "section"),
			       json_object_get(preview, "scene")))
			return json_deep_copy(json_object_get(problem, "text"));
	return json_string(member_text_or_null(json_array_get(problems, 0), "text")
				   ?: "nothing can play");
}
