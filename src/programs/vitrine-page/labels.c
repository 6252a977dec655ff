#include "programs/vitrine-page/labels.h"

#include <string.h>

enum { LONGEST_LABEL = 60 };

/* `apart` from the page's own flow, as in a column, a heading or a sentence is a label too. */
static bool is_label(const struct block *block, bool apart)
{
	if (!block || !block->text || block->text->len == 0 || block->style == STYLE_CODE)
		return false;
	for (unsigned i = 0; i < block->spans->len; i++)
		if (g_array_index(block->spans, struct span, i).link != NO_REFERENCE)
			return false;
	if (block->style == STYLE_CAPTION)
		return true;
	const char *text = block->text->str;
	bool sentence = strchr(".:", text[block->text->len - 1]) || g_str_has_suffix(text, "。");
	return g_utf8_strlen(text, -1) <= LONGEST_LABEL &&
	       (apart || !(sentence || style_is_heading(block->style)));
}

static void link_label(const struct block *picture, struct block *label, bool apart)
{
	if (!picture || picture->kind != BLOCK_MEDIA || picture->link == NO_REFERENCE ||
	    !is_label(label, apart))
		return;
	label->link = picture->link;
	label->in_card = true;
	for (unsigned i = 0; i < label->spans->len; i++)
		g_array_index(label->spans, struct span, i).link = picture->link;
}

/* A row of pictures over a row of their names. */
static void link_rows(const struct block *above, const struct block *below)
{
	for (const struct block *cell = above->first, *under = below->first; cell && under;
	     cell = cell->next, under = under->next)
		link_label(cell->last, under->first, true);
}

void labels_link(struct document *document)
{
	for (unsigned i = 0; i < document->blocks->len; i++) {
		const struct block *parent = document->blocks->pdata[i];
		for (const struct block *block = parent == document->header ? NULL : parent->first;
		     block && block->next; block = block->next) {
			link_label(block, block->next, parent != document->body);
			if (block->kind == BLOCK_ROW && block->next->kind == BLOCK_ROW)
				link_rows(block, block->next);
		}
	}
}
