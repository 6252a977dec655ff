#include "show/ini-listing.h"

#include <string.h>

#include "base/text.h"
#include "show/language.h"

char *listing_text(const struct ini_listing *listing, int line)
{
	return g_strndup(listing->lines[line].text, listing->lines[line].length);
}

/* Past either end of the file, lines are blank. */
static enum ini_line_kind kind_at(const struct ini_listing *listing, int line)
{
	return line < 0 ? INI_BLANK : listing->lines[line].kind;
}

static void end_last_line(struct ini_listing *listing, size_t first)
{
	GString *bytes = listing->bytes;
	size_t start = bytes->len;
	while (start > first && !strchr("\r\n", bytes->str[start - 1]))
		start--;
	listing->is_unended = start < bytes->len;
	if (!listing->is_unended)
		return;
	bool has_return = start > first + 1 && bytes->str[start - 2] == '\r';
	g_string_append(bytes, start == first                  ? "\n"
			       : bytes->str[start - 1] == '\r' ? "\r"
			       : has_return                    ? "\r\n"
							       : "\n");
}

static void find_lines(struct ini_listing *listing)
{
	size_t first = g_str_has_prefix(listing->bytes->str, TEXT_BOM) ? strlen(TEXT_BOM) : 0;
	end_last_line(listing, first);
	GArray *lines = g_array_new(false, false, sizeof(struct listing_line));
	const char *at = listing->bytes->str + first,
		   *end = listing->bytes->str + listing->bytes->len;
	for (size_t ending = 1; ending > 0;) {
		size_t length = text_line_length(at, end, &ending);
		struct listing_line line = {at, length, ending, ini_line_kind(at, length)};
		g_array_append_val(lines, line);
		listing->section_count += line.kind == INI_SECTION;
		at += length + ending;
	}
	listing->line_count = (int)lines->len - 1;
	listing->lines = (struct listing_line *)(void *)g_array_free(lines, false);
}

/* Comments belong to the section that they touch, the one below first. Those that begin the file
 * are the file's, and those that touch none are nobody's. */
static void find_bounds(const struct ini_listing *listing, struct listing_section *section)
{
	section->start = section->line;
	while (kind_at(listing, section->start - 1) == INI_COMMENT)
		section->start--;
	if (section->start == 0)
		section->start = section->line;
	section->end = section->line + 1;
	for (int i = section->end; i < listing->line_count && kind_at(listing, i) != INI_SECTION;
	     i++)
		if (kind_at(listing, i) == INI_KEY)
			section->end = i + 1;
	int end = section->end;
	while (kind_at(listing, end) == INI_COMMENT)
		end++;
	if (kind_at(listing, end) != INI_SECTION)
		section->end = end;
}

static void read_heading(struct ini_listing *listing, int index, int *scene)
{
	struct listing_section *section = &listing->sections[index];
	g_autofree char *text = listing_text(listing, section->line);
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
	struct listing_section *twin = g_hash_table_lookup(listing->names, folded);
	if (twin && twin->is_read) {
		twin->has_twin = true;
		section->is_read = false;
		g_free(folded);
		return;
	}
	section->is_read = *scene < 0 || listing->sections[*scene].is_read;
	g_hash_table_insert(listing->names, folded, section);
}

void listing_init(struct ini_listing *listing, const GString *file)
{
	*listing = (struct ini_listing){
		g_string_new_len(file->str, (gssize)file->len),
		.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	find_lines(listing);
	listing->sections = g_new0(struct listing_section, listing->section_count);
	for (int line = 0, index = 0, scene = -1; line < listing->line_count; line++) {
		if (listing->lines[line].kind != INI_SECTION)
			continue;
		listing->sections[index].line = line;
		find_bounds(listing, &listing->sections[index]);
		read_heading(listing, index++, &scene);
	}
}

void listing_finish(struct ini_listing *listing)
{
	for (int i = 0; i <= listing->line_count; i++)
		if (listing->lines[i].before)
			g_string_free(listing->lines[i].before, true);
	for (int i = 0; i < listing->section_count; i++)
		g_free(listing->sections[i].name);
	g_free(listing->sections);
	g_free(listing->lines);
	g_hash_table_unref(listing->names);
	g_string_free(listing->bytes, true);
}

void listing_write(const struct ini_listing *listing, GString *file)
{
	g_string_truncate(file, 0);
	g_string_append_len(file, listing->bytes->str,
			    listing->lines[0].text - listing->bytes->str);
	size_t first = file->len;
	for (int i = 0; i <= listing->line_count; i++) {
		const struct listing_line *line = &listing->lines[i];
		if (line->before)
			text_append_lines(file, line->before->str, line->before->len);
		if (!line->dropped)
			text_append_lines(file, line->text, line->length + line->ending);
	}
	size_t length = file->len - (g_str_has_suffix(file->str, "\r\n") ? 2 : 1);
	if (listing->is_unended && file->len > first && length > first &&
	    !strchr("\r\n", file->str[length - 1]))
		g_string_truncate(file, length);
}

void listing_settle(struct ini_listing *listing)
{
	g_autoptr(GString) file = g_string_new(NULL);
	bool is_unended = listing->is_unended;
	listing->is_unended = false;
	listing_write(listing, file);
	listing_finish(listing);
	listing_init(listing, file);
	listing->is_unended = is_unended;
}

int listing_find(const struct ini_listing *listing, const char *name)
{
	g_autofree char *folded = text_fold(name);
	const struct listing_section *section = g_hash_table_lookup(listing->names, folded);
	return section && section->is_read ? (int)(section - listing->sections) : -1;
}

static void key_finish(void *data)
{
	struct listing_key *key = data;
	ini_line_finish(&key->read);
	g_free(key->text);
	g_free(key->key);
}

static void add_keys(const struct ini_listing *listing, const struct listing_section *section,
		     GArray *keys)
{
	struct error ignored;
	for (int line = section->line + 1; line < section->end; line++) {
		if (listing->lines[line].kind != INI_KEY)
			continue;
		struct listing_key key = {line, listing_text(listing, line)};
		if (ini_read_key(key.text, &key.read, &ignored) && key.read.name) {
			key.key = language_split_key(key.read.name, &key.language);
			g_array_append_val(keys, key);
		} else {
			key_finish(&key);
		}
	}
}

GArray *listing_keys(const struct ini_listing *listing, int section)
{
	GArray *keys = g_array_new(false, false, sizeof(struct listing_key));
	g_array_set_clear_func(keys, key_finish);
	if (listing->sections[section].kind != HEADING_SHOW)
		add_keys(listing, &listing->sections[section], keys);
	else
		for (int i = 0; i < listing->section_count; i++)
			if (listing->sections[i].kind == HEADING_SHOW)
				add_keys(listing, &listing->sections[i], keys);
	return keys;
}

void listing_append(const struct ini_listing *listing, GString *lines, const char *text, int like)
{
	const struct listing_line *line =
		&listing->lines[MAX(MIN(like, listing->line_count - 1), 0)];
	g_string_append(lines, text);
	if (line->ending)
		text_append_lines(lines, line->text + line->length, line->ending);
	else
		g_string_append_c(lines, '\n');
}

void listing_copy(const struct ini_listing *listing, GString *lines, int start, int end)
{
	text_append_lines(lines, listing->lines[start].text,
			  listing->lines[end].text - listing->lines[start].text);
}

GString *listing_before(struct ini_listing *listing, int line)
{
	return listing->lines[line].before ?: (listing->lines[line].before = g_string_new(NULL));
}

static bool is_spaced(const struct ini_listing *listing)
{
	for (int i = 1; i < listing->section_count; i++)
		if (kind_at(listing, listing->sections[i].start - 1) == INI_BLANK)
			return true;
	return listing->section_count < 2;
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
void listing_insert(struct ini_listing *listing, int line, const GString *lines)
{
	GString *before = listing_before(listing, line);
	enum ini_line_kind above = kind_at(listing, line - 1);
	bool spaced = is_spaced(listing);
	if (above == INI_COMMENT || (spaced && above != INI_BLANK))
		listing_append(listing, before, "", line - 1);
	text_append_lines(before, lines->str, lines->len);
	if (kind_at(listing, line) != INI_BLANK && (spaced || ends_in_comment(lines)))
		listing_append(listing, before, "", line - 1);
}

void listing_cut(struct ini_listing *listing, int start, int end)
{
	int next = end;
	while (next < listing->line_count && kind_at(listing, next) == INI_BLANK)
		next++;
	if (next == listing->line_count)
		while (start > 0 && kind_at(listing, start - 1) == INI_BLANK)
			start--;
	else if (kind_at(listing, start - 1) == INI_BLANK)
		end = next;
	while (start < end)
		listing->lines[start++].dropped = true;
}
