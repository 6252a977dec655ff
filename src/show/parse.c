/* From the text of a show.ini to a show. */
#include <string.h>

#include "base/text.h"
#include "show/build.h"
#include "show/heading.h"
#include "show/ini-file.h"

struct parser {
	struct show *show;
	struct show_scene *section;
	struct show_scene *owner; /* of the zones that follow; NULL after a refused scene */
};

static bool begin_section(struct parser *parser, const char *section, int line, struct error *error)
{
	struct heading heading;
	bool named = heading_read(section, &heading, error);
	g_autofree char *name = heading.name;
	bool zone = heading.kind == HEADING_ZONE;
	parser->section = parser->show->head;
	if (!zone && heading.kind != HEADING_SCENE)
		return named;
	parser->section = NULL;
	if (zone && !parser->owner)
		return true;
	if (named)
		parser->section = show_add_section(parser->show, name, line,
						   zone ? parser->owner : NULL, error);
	if (!zone)
		parser->owner = parser->section;
	return parser->section != NULL;
}

static bool on_entry(void *data, const struct ini_entry *entry, struct error *error)
{
	struct parser *parser = data;
	if (!entry->key)
		return begin_section(parser, entry->section, entry->line, error);
	if (!parser->section)
		return true;
	if (parser->section->entries && parser->section->entries->len == MAX_KEYS)
		return error_set(error, "more than %d keys in one section", MAX_KEYS);
	show_add_entry(parser->section, entry->key, entry->value, entry->line)->maybe_cut =
		entry->close_comment;
	return true;
}

static int by_line(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The key may be the very thing that is wrong with the line: "wehn = ...", "when 2030-01-01". */
static bool tries_to_say_when(const char *line)
{
	while (*line && !g_ascii_isalpha(*line))
		line++;
	g_autofree char *word = g_strndup(line, strspn(line, G_CSET_a_2_z G_CSET_A_2_Z));
	struct suggestion suggestion = {.word = word};
	suggestion_offer(&suggestion, "when");
	return suggestion.best[0] && suggestion.distance <= 1;
}

static void hold_back_unreadable(struct show *show, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	long count = g_strv_length(lines);
	for (unsigned i = 0; i < show->errors->len; i++) {
		const char *error = show->errors->pdata[i];
		long line = g_str_has_prefix(error, show->file) && error[strlen(show->file)] == ':'
				    ? strtol(error + strlen(show->file) + 1, NULL, 10)
				    : 0;
		if (line < 1 || line > count || !tries_to_say_when(lines[line - 1]))
			continue;
		struct show_scene *last = NULL;
		for (int index = 0; index < show_section_count(show); index++) {
			struct show_scene *section = show->sections->pdata[index];
			if (section->line <= line && (!last || section->line > last->line))
				last = section;
		}
		if (last)
			last->held_back = !last->when;
	}
}

struct show *show_parse(const char *text, const char *folder, const char *file,
			const struct catalog *catalog)
{
	struct show *show = show_create(folder, file, catalog);
	ini_file_parse(text, file, on_entry, &(struct parser){show, .owner = show->head},
		       show->errors);
	show_order(show);
	show_examine_head(show, show->errors);
	for (int i = 0; i < show_section_count(show) && show->errors->len < MAX_PROBLEMS; i++) {
		show_examine(show, show->sections->pdata[i], show->errors, show->warnings);
		show_examine_translations(show, show_scene(show, i), show->errors);
	}
	if (show_length(show) == 0 && show->errors->len == 0)
		problems_add(show->errors, file, 1,
			     "no scenes; begin one with a line such as [scene welcome]");
	if (show->errors->len > 0)
		hold_back_unreadable(show, text);
	g_ptr_array_sort(show->errors, by_line);
	return show;
}
