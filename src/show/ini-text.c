#include "show/ini-text.h"

#include <string.h>

#include "base/text.h"
#include "show/language.h"

char *ini_text_line(const struct ini_text *ini, int line)
{
	return g_strndup(ini->lines[line].text, ini->lines[line].length);
}

/* Past either end of the file, lines are blank. */
static enum ini_line_kind kind_at(const struct ini_text *ini, int line)
{
	return line < 0 ? INI_BLANK : ini->lines[line].kind;
}

static void end_last_line(struct ini_text *ini, size_t first)
{
	GString *bytes = ini->bytes;
	size_t start = bytes->len;
	while (start > first && !strchr("\r\n", bytes->str[start - 1]))
		start--;
	ini->is_unended = start < bytes->len;
	if (!ini->is_unended)
		return;
	bool has_return = start > first + 1 && bytes->str[start - 2] == '\r';
	g_string_append(bytes, start == first                  ? "\n"
			       : bytes->str[start - 1] == '\r' ? "\r"
			       : has_return                    ? "\r\n"
							       : "\n");
}

static void find_lines(struct ini_text *ini)
{
	size_t first = g_str_has_prefix(ini->bytes->str, TEXT_BOM) ? strlen(TEXT_BOM) : 0;
	end_last_line(ini, first);
	GArray *lines = g_array_new(false, false, sizeof(struct ini_row));
	const char *at = ini->bytes->str + first, *end = ini->bytes->str + ini->bytes->len;
	for (size_t ending = 1; ending > 0;) {
		size_t length = text_line_length(at, end, &ending);
		struct ini_row line = {at, length, ending, ini_line_kind(at, length)};
		g_array_append_val(lines, line);
		ini->section_count += line.kind == INI_SECTION;
		at += length + ending;
	}
	ini->line_count = (int)lines->len - 1;
	ini->lines = (struct ini_row *)(void *)g_array_free(lines, false);
}

/* Comments belong to the section that they touch, the one below first. Those that begin the file
 * are the file's, and those that touch none are nobody's. */
static void find_bounds(const struct ini_text *ini, struct ini_section *section)
{
	section->start = section->line;
	while (kind_at(ini, section->start - 1) == INI_COMMENT)
		section->start--;
	if (section->start == 0)
		section->start = section->line;
	section->end = section->line + 1;
	for (int i = section->end; i < ini->line_count && kind_at(ini, i) != INI_SECTION; i++)
		if (kind_at(ini, i) == INI_KEY)
			section->end = i + 1;
	int end = section->end;
	while (kind_at(ini, end) == INI_COMMENT)
		end++;
	if (kind_at(ini, end) != INI_SECTION)
		section->end = end;
}

static void read_heading(struct ini_text *ini, int index, int *scene)
{
	struct ini_section *section = &ini->sections[index];
	g_autofree char *text = ini_text_line(ini, section->line);
	CLEAN_INI_LINE read;
	struct heading heading = {0};
	struct error ignored;
	section->is_read = ini_read_section(text, &read, &ignored) &&
			   heading_read(read.name, &heading, &ignored);
	section->kind = heading.kind;
	section->name = heading.name;
	if (heading.kind == HEADING_SCENE)
		*scene = index;
	section->owner = heading.kind >= HEADING_SCENE ? *scene : -1;
	if (!heading.name)
		return;
	char *folded = text_fold(heading.name);
	struct ini_section *twin = g_hash_table_lookup(ini->names, folded);
	if (twin && twin->is_read) {
		twin->has_twin = true;
		section->is_read = false;
		g_free(folded);
		return;
	}
	section->is_read = *scene < 0 || ini->sections[*scene].is_read;
	g_hash_table_insert(ini->names, folded, section);
}

void ini_text_init(struct ini_text *ini, const GString *file)
{
	*ini = (struct ini_text){
		g_string_new_len(file->str, (gssize)file->len),
		.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	find_lines(ini);
	ini->sections = g_new0(struct ini_section, ini->section_count);
	for (int line = 0, index = 0, scene = -1; line < ini->line_count; line++) {
		if (ini->lines[line].kind != INI_SECTION)
			continue;
		ini->sections[index].line = line;
		find_bounds(ini, &ini->sections[index]);
		read_heading(ini, index++, &scene);
	}
}

void ini_text_finish(struct ini_text *ini)
{
	for (int i = 0; i <= ini->line_count; i++)
		if (ini->lines[i].before)
			g_string_free(ini->lines[i].before, true);
	for (int i = 0; i < ini->section_count; i++)
		g_free(ini->sections[i].name);
	g_free(ini->sections);
	g_free(ini->lines);
	g_hash_table_unref(ini->names);
	g_string_free(ini->bytes, true);
}

void ini_text_write(const struct ini_text *ini, GString *file)
{
	g_string_truncate(file, 0);
	g_string_append_len(file, ini->bytes->str, ini->lines[0].text - ini->bytes->str);
	size_t first = file->len;
	for (int i = 0; i <= ini->line_count; i++) {
		const struct ini_row *line = &ini->lines[i];
		if (line->before)
			text_append_lines(file, line->before->str, line->before->len);
		if (!line->dropped)
			text_append_lines(file, line->text, line->length + line->ending);
	}
	size_t length = file->len - (g_str_has_suffix(file->str, "\r\n") ? 2 : 1);
	if (ini->is_unended && file->len > first && length > first &&
	    !strchr("\r\n", file->str[length - 1]))
		g_string_truncate(file, length);
}

void ini_text_settle(struct ini_text *ini)
{
	g_autoptr(GString) file = g_string_new(NULL);
	bool is_unended = ini->is_unended;
	ini->is_unended = false;
	ini_text_write(ini, file);
	ini_text_finish(ini);
	ini_text_init(ini, file);
	ini->is_unended = is_unended;
}

int ini_text_find(const struct ini_text *ini, const char *name)
{
	g_autofree char *folded = text_fold(name);
	const struct ini_section *section = g_hash_table_lookup(ini->names, folded);
	return section && section->is_read ? (int)(section - ini->sections) : -1;
}

static void key_finish(void *data)
{
	struct ini_key *key = data;
	ini_line_finish(&key->read);
	g_free(key->text);
	g_free(key->key);
}

static void add_keys(const struct ini_text *ini, const struct ini_section *section, GArray *keys)
{
	struct error ignored;
	for (int line = section->line + 1; line < section->end; line++) {
		if (ini->lines[line].kind != INI_KEY)
			continue;
		struct ini_key key = {line, ini_text_line(ini, line)};
		if (ini_read_key(key.text, &key.read, &ignored) && key.read.name) {
			key.key = language_split_key(key.read.name, &key.language);
			g_array_append_val(keys, key);
		} else {
			key_finish(&key);
		}
	}
}

GArray *ini_text_keys(const struct ini_text *ini, int section)
{
	GArray *keys = g_array_new(false, false, sizeof(struct ini_key));
	g_array_set_clear_func(keys, key_finish);
	if (ini->sections[section].kind != HEADING_SHOW)
		add_keys(ini, &ini->sections[section], keys);
	else
		for (int i = 0; i < ini->section_count; i++)
			if (ini->sections[i].kind == HEADING_SHOW)
				add_keys(ini, &ini->sections[i], keys);
	return keys;
}

void ini_text_append(const struct ini_text *ini, GString *lines, const char *text, int like)
{
	const struct ini_row *line = &ini->lines[MAX(MIN(like, ini->line_count - 1), 0)];
	g_string_append(lines, text);
	if (line->ending)
		text_append_lines(lines, line->text + line->length, line->ending);
	else
		g_string_append_c(lines, '\n');
}

void ini_text_copy(const struct ini_text *ini, GString *lines, int start, int end)
{
	text_append_lines(lines, ini->lines[start].text,
			  ini->lines[end].text - ini->lines[start].text);
}

GString *ini_text_before(struct ini_text *ini, int line)
{
	return ini->lines[line].before ?: (ini->lines[line].before = g_string_new(NULL));
}

static bool is_spaced(const struct ini_text *ini)
{
	for (int i = 1; i < ini->section_count; i++)
		if (kind_at(ini, ini->sections[i].start - 1) == INI_BLANK)
			return true;
	return ini->section_count < 2;
}

static bool ends_in_comment(const GString *lines)
{
	enum ini_line_kind kind = INI_BLANK;
	const char *end = lines->str + lines->len;
	size_t length, ending;
	for (const char *at = lines->str; at < end; at += length + ending)
		kind = ini_line_kind(at, length = text_line_length(at, end, &ending));
	return kind == INI_COMMENT;
}

/* Even in a file with no blank lines, one must keep a comment from changing sides. */
void ini_text_insert(struct ini_text *ini, int line, const GString *lines)
{
	GString *before = ini_text_before(ini, line);
	enum ini_line_kind above = kind_at(ini, line - 1);
	bool spaced = is_spaced(ini);
	if (above == INI_COMMENT || (spaced && above != INI_BLANK))
		ini_text_append(ini, before, "", line - 1);
	text_append_lines(before, lines->str, lines->len);
	if (kind_at(ini, line) != INI_BLANK && (spaced || ends_in_comment(lines)))
		ini_text_append(ini, before, "", line - 1);
}

void ini_text_cut(struct ini_text *ini, int start, int end)
{
	int next = end;
	while (next < ini->line_count && kind_at(ini, next) == INI_BLANK)
		next++;
	if (next == ini->line_count)
		while (start > 0 && kind_at(ini, start - 1) == INI_BLANK)
			start--;
	else if (kind_at(ini, start - 1) == INI_BLANK)
		end = next;
	while (start < end)
		ini->lines[start++].dropped = true;
}
