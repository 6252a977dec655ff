/* Numbers and counted strings, in order: the colours, the references, the blocks, the anchors. A
 * block names an earlier one as its owner, so there can be no loop, and nothing is read twice. */
#include "text/flat.h"

#include <string.h>

/* An element makes up to four levels of blocks: a callout, its table, a row and a cell. */
enum { MAX_DEPTH = 5 * MAX_PAGE_NESTING, FIXED_BLOCKS = 2, LONGEST_NAME = 64 };
enum { WHOLE = 1 << 16 }; /* for fractions */

static void put_numbers(GByteArray *flat, const int32_t *numbers, size_t size)
{
	g_byte_array_append(flat, (const guint8 *)numbers, size);
}

#define PUT(flat, ...) put_numbers(flat, (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))

static void put_string(GByteArray *flat, const char *text)
{
	PUT(flat, strlen(text));
	g_byte_array_append(flat, (const guint8 *)text, strlen(text));
}

static void put_block(GByteArray *flat, const struct block *block, const struct block *owner)
{
	PUT(flat, owner->index, owner->label == block, block->kind, block->direction,
	    block->alignment, block->style, block->breadth, block->in_card, block->gallery,
	    block->asked_width, block->columns, block->rows, block->link, block->media,
	    block->callout, block->wash, block->asked_height);
	put_string(flat, block->language ? block->language : "");
	if (!block->text)
		return;
	put_string(flat, block->text->str);
	PUT(flat, block->spans->len);
	for (unsigned i = 0; i < block->spans->len; i++) {
		const struct span *span = &g_array_index(block->spans, struct span, i);
		PUT(flat, span->start, span->marks, span->link, span->ink, span->wash,
		    span->picture);
	}
}

GByteArray *flat_write(const struct document *document)
{
	GByteArray *flat = g_byte_array_new();
	PUT(flat, document->colors->len);
	for (unsigned i = 1; i < document->colors->len; i++)
		put_string(flat, document->colors->pdata[i]);
	put_string(flat, document->attachments->str);
	PUT(flat, document->references->len);
	for (int i = 0; i < (int)document->references->len; i++) {
		const struct reference *reference = document_reference(document, i);
		PUT(flat, reference->kind, reference->muted, reference->line);
		put_string(flat, reference->written);
		struct box crop = reference->crop;
		PUT(flat, reference->embedded_at, reference->attached, crop.x * WHOLE,
		    crop.y * WHOLE, crop.width * WHOLE, crop.height * WHOLE);
	}

	g_autofree const struct block **owners = g_new(const struct block *, document->blocks->len);
	PUT(flat, document->blocks->len);
	for (unsigned i = 0; i < document->blocks->len; i++) {
		const struct block *block = document->blocks->pdata[i];
		if (i >= FIXED_BLOCKS)
			put_block(flat, block, owners[i]);
		if (block->label)
			owners[block->label->index] = block;
		for (const struct block *child = block->first; child; child = child->next)
			owners[child->index] = block;
	}

	GHashTableIter anchors;
	PUT(flat, g_hash_table_size(document->anchors));
	g_hash_table_iter_init(&anchors, document->anchors);
	for (void *name, *index; g_hash_table_iter_next(&anchors, &name, &index);) {
		PUT(flat, GPOINTER_TO_INT(index));
		put_string(flat, name);
	}
	PUT(flat, document->styling);
	return flat;
}

/* Once it is not `sound`, all that is taken is the least allowed, so callers need not look. */
struct input {
	const char *at;
	size_t left;
	bool sound;
	struct document *document;
	int last_reference, text_left;
};

static int take(struct input *input, int least, int most)
{
	int32_t number;
	if (!(input->sound &= input->left >= sizeof number))
		return least;
	memcpy(&number, input->at, sizeof number);
	input->at += sizeof number;
	input->left -= sizeof number;
	input->sound = number >= least && number <= most;
	return input->sound ? number : least;
}

static char *take_string(struct input *input, int longest)
{
	size_t length = take(input, 0, longest);
	if (!(input->sound &=
	      length <= input->left && g_utf8_validate_len(input->at, length, NULL)))
		return g_strdup("");
	input->at += length;
	input->left -= length;
	return g_strndup(input->at - length, length);
}

static float take_fraction(struct input *input)
{
	return (float)take(input, 0, WHOLE) / WHOLE;
}

static int take_color(struct input *input)
{
	return take(input, 0, (int)input->document->colors->len - 1);
}

static void take_reference(struct input *input)
{
	enum reference_kind kind = take(input, 0, REFERENCE_CLIP);
	bool muted = take(input, 0, 1);
	int line = take(input, 0, INT_MAX);
	g_autofree char *written = take_string(input, MAX_FLAT_BYTES);
	/* What kind of link it is, is worked out again. */
	input->last_reference = document_add_reference(
		input->document, kind < REFERENCE_PICTURE ? REFERENCE_PAGE : kind, written);
	struct reference *reference = document_reference(input->document, input->last_reference);
	reference->muted = muted;
	reference->line = line;
	reference->embedded_at = take(input, 0, MAX_PAGE_FILE_BYTES);
	reference->attached = take(input, 0, 1);
	reference->crop.x = take_fraction(input);
	reference->crop.y = take_fraction(input);
	reference->crop.width = take_fraction(input);
	reference->crop.height = take_fraction(input);
}

static void take_text(struct input *input, struct block *block)
{
	g_autofree char *text = take_string(input, input->text_left);
	int length = (int)g_string_append(block->text, text)->len;
	input->text_left -= length;

	/* The last spans may lie in white space that was trimmed. */
	struct span span = {-1};
	for (int count = take(input, 1, INT_MAX); count > 0 && input->sound; count--) {
		span.start = take(input, span.start + 1, span.start < 0 ? 0 : MAX_FLAT_BYTES);
		span.marks = take(input, 0, 2 * MARK_HIGHLIGHT - 1);
		span.link = take(input, NO_REFERENCE, input->last_reference);
		span.ink = take_color(input);
		span.wash = take_color(input);
		span.picture = take(input, 0, MAX_PAGE_BLOCKS);
		input->sound &= span.start >= length || (text[span.start] & 0xc0) != 0x80;
		g_array_append_val(block->spans, span);
	}
}

static bool may_own(const struct document *document, const struct block *owner, bool as_label,
		    enum block_kind kind)
{
	if (as_label)
		return kind == BLOCK_TEXT && !owner->label &&
		       (owner->kind == BLOCK_MEDIA || owner->kind == BLOCK_ITEM);
	if (owner->kind == BLOCK_TEXT)
		return kind == BLOCK_MEDIA;
	if (owner == document->header)
		return kind == BLOCK_TEXT || kind == BLOCK_MEDIA;
	return owner->kind == BLOCK_BUTTONS ? kind == BLOCK_TEXT : owner->kind >= BLOCK_FLOW;
}

static void take_block(struct input *input, int *depths)
{
	struct document *document = input->document;
	struct block *owner =
		document->blocks->pdata[take(input, 0, (int)document->blocks->len - 1)];
	bool as_label = take(input, 0, 1);
	enum block_kind kind = take(input, 0, BLOCK_BOARD);
	input->sound &=
		may_own(document, owner, as_label, kind) && depths[owner->index] < MAX_DEPTH;

	struct block *block = document_add_block(document, as_label ? NULL : owner, kind);
	depths[block->index] = depths[owner->index] + 1;
	if (as_label)
		owner->label = block;
	block->direction = take(input, 0, DIRECTION_RTL);
	block->alignment = take(input, 0, ALIGN_RIGHT);
	block->style = take(input, 0, STYLE_FOOTNOTE);
	block->breadth = take(input, 0, BREADTH_FULL);
	block->in_card = take(input, 0, 1);
	block->gallery = take(input, 0, 1);
	block->asked_width = take(input, 0, MAX_ASKED_WIDTH);
	block->columns = take(input, 1, MAX_CELL_SPAN);
	block->rows = take(input, 1, MAX_CELL_SPAN);
	block->link = take(input, NO_REFERENCE, input->last_reference);
	block->media = kind == BLOCK_MEDIA ? take(input, 0, input->last_reference)
					   : take(input, NO_REFERENCE, NO_REFERENCE);
	block->callout = take(input, 0, 1);
	block->wash = take_color(input);
	block->asked_height = take(input, 0, MAX_ASKED_WIDTH);
	g_autofree char *language = take_string(input, LONGEST_NAME);
	block->language = *language ? g_intern_string(language) : NULL;
	if (kind == BLOCK_TEXT)
		take_text(input, block);
}

struct document *flat_read(const void *bytes, size_t size, const char *name)
{
	struct document *document = document_create(name);
	struct input input = {bytes, size, true, document, NO_REFERENCE, MAX_PAGE_BYTES};

	for (int count = take(&input, 1, MAX_PAGE_COLORS); count > 1; count--)
		g_ptr_array_add(document->colors, take_string(&input, LONGEST_NAME));
	g_autofree char *attachments = take_string(&input, MAX_FLAT_BYTES);
	g_string_assign(document->attachments, attachments);
	for (int count = take(&input, 0, INT_MAX); count > 0 && input.sound; count--)
		take_reference(&input);
	int blocks = take(&input, FIXED_BLOCKS, MAX_PAGE_BLOCKS);
	g_autofree int *depths = g_new0(int, blocks);
	while ((int)document->blocks->len < blocks && input.sound)
		take_block(&input, depths);
	for (int count = take(&input, 0, INT_MAX); count > 0 && input.sound; count--) {
		int index = take(&input, 0, blocks);
		g_hash_table_insert(document->anchors, take_string(&input, MAX_FLAT_BYTES),
				    GINT_TO_POINTER(index));
	}
	document->styling = take(&input, STYLING_NONE, STYLING_LAID_OUT);
	if (!input.sound || input.left > 0) {
		document_destroy(document);
		return NULL;
	}
	document_finish(document);
	return document;
}
