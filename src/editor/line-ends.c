#include "editor/line-ends.h"

#include <stdbool.h>
#include <string.h>

#include "base/text.h"

struct line {
	const char *bytes;
	unsigned length, ending;
	struct line *pair; /* the same line in the other text */
	const char *shown; /* as it was given to be edited; equal texts have one address */
};

/* How many lines with no pair have one text. */
struct tally {
	struct line *old; /* the last that has it */
	int old_count, fresh_count;
};

char *line_ends_unify(const char *text)
{
	if (!text)
		return NULL;
	/* text_unify() takes off one BOM, and one in the text itself is meant. */
	char *unified = g_strconcat(TEXT_BOM, text, NULL);
	text_unify(unified, strlen(unified));
	return unified;
}

/* Between two that have no text, and stand for the start and the end. */
static GArray *split(const char *at, const char *end, GStringChunk *texts)
{
	GArray *lines = g_array_new(true, true, sizeof(struct line));
	g_array_set_size(lines, 1);
	for (size_t length, ending; at < end; at += length + ending) {
		length = text_line_length(at, end, &ending);
		g_autofree char *shown = g_utf8_make_valid(at, (gssize)length);
		struct line line = {at, length, ending, NULL,
				    g_string_chunk_insert_const(texts, shown)};
		g_array_append_val(lines, line);
	}
	return g_array_set_size(lines, lines->len + 1);
}

static bool pair_up(struct line *a, struct line *b)
{
	if (a->pair || b->pair || a->shown != b->shown)
		return false;
	a->pair = b;
	b->pair = a;
	return true;
}

/* Neighbours of a pair are a pair too, if they are alike. */
static void spread(struct line *first, struct line *last)
{
	for (struct line *line = first; line < last; line++)
		if (line->pair)
			pair_up(line + 1, line->pair + 1);
	for (struct line *line = last; line > first; line--)
		if (line->pair)
			pair_up(line - 1, line->pair - 1);
}

static struct tally *tally_of(GHashTable *tallies, const struct line *line)
{
	struct tally *tally = g_hash_table_lookup(tallies, line->shown);
	if (!tally)
		g_hash_table_insert(tallies, (void *)line->shown, tally = g_new0(struct tally, 1));
	return tally;
}

/* Heckel's way, in linear time: from both ends, and from the lines that each text has once. */
static void match(struct line *old, struct line *old_end, struct line *fresh,
		  struct line *fresh_end)
{
	pair_up(fresh, old);
	pair_up(fresh_end, old_end);
	spread(fresh, fresh_end);
	g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (struct line *line = old; line < old_end; line++)
		if (!line->pair) {
			tally_of(tallies, line)->old = line;
			tally_of(tallies, line)->old_count++;
		}
	for (struct line *line = fresh; line < fresh_end; line++)
		tally_of(tallies, line)->fresh_count += !line->pair;
	for (int sure = 1; sure >= 0; sure--) {
		for (struct line *line = fresh; line < fresh_end; line++) {
			const struct tally *tally = tally_of(tallies, line);
			if (tally->old &&
			    (!sure || (tally->old_count == 1 && tally->fresh_count == 1)))
				pair_up(line, tally->old);
		}
		spread(fresh, fresh_end);
	}
}

char *line_ends_restore(const char *given, const GString *old)
{
	g_autofree char *text = line_ends_unify(given);
	if (!text)
		return NULL;
	size_t first = g_str_has_prefix(old->str, TEXT_BOM) ? strlen(TEXT_BOM) : 0;
	g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
	g_autoptr(GArray) before = split(old->str + first, old->str + old->len, texts);
	g_autoptr(GArray) after = split(text, strchr(text, '\0'), texts);
	struct line *top = &g_array_index(before, struct line, 0),
		    *start = &g_array_index(after, struct line, 0), *end = start + after->len - 1;
	match(top, top + before->len - 1, start, end);

	GString *result = g_string_new(first || g_str_has_prefix(text, TEXT_BOM) ? TEXT_BOM : "");
	const struct line *place = top, *like = top + 1;
	for (const struct line *line = start + 1; line < end; line++) {
		place = line->pair ?: place + !place[1].pair;
		like = place->ending ? place : like;
		const struct line *source = line->pair ?: line;
		g_string_append_len(result, source->bytes, source->length);
		if (line->ending)
			text_append_lines(result, like->ending ? like->bytes + like->length : "\n",
					  MAX(like->ending, 1));
	}
	return g_string_free(result, false);
}
