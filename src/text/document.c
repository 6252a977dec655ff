#include "text/document.h"

#include <string.h>

#include "base/text.h"

static void free_block(void *data)
{
	struct block *block = data;
	if (block->text) {
		g_string_free(block->text, TRUE);
		g_array_unref(block->spans);
	}
	g_free(block);
}

static void clear_reference(void *data)
{
	struct reference *reference = data;
	g_free(reference->written);
	g_free(reference->address);
	g_free(reference->anchor);
	g_free(reference->path);
}

struct document *document_create(const char *name)
{
	struct document *document = g_new0(struct document, 1);
	document->name = g_strdup(name);
	document->blocks = g_ptr_array_new_with_free_func(free_block);
	document->references = g_array_new(FALSE, FALSE, sizeof(struct reference));
	g_array_set_clear_func(document->references, clear_reference);
	document->anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	document->colors = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(document->colors, g_strdup(""));
	document->attachments = g_string_new(NULL);
	document->header = document_add_block(document, NULL, BLOCK_FLOW);
	document->body = document_add_block(document, NULL, BLOCK_FLOW);
	return document;
}

void document_destroy(struct document *document)
{
	if (!document)
		return;
	g_hash_table_unref(document->anchors);
	g_ptr_array_unref(document->colors);
	g_string_free(document->attachments, TRUE);
	g_array_unref(document->references);
	g_ptr_array_unref(document->blocks);
	g_free(document->name);
	g_free(document);
}

struct block *document_add_block(struct document *document, struct block *parent,
				 enum block_kind kind)
{
	struct block *block = g_new(struct block, 1);
	*block = (struct block){kind,
				(int)document->blocks->len,
				.link = NO_REFERENCE,
				.media = NO_REFERENCE,
				.columns = 1,
				.rows = 1};
	if (kind == BLOCK_TEXT) {
		block->text = g_string_new(NULL);
		block->spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	}
	g_ptr_array_add(document->blocks, block);
	if (parent) {
		*(parent->last ? &parent->last->next : &parent->first) = block;
		parent->last = block;
	}
	return block;
}

/* Text with a stray "%", or that is not UTF-8 once unescaped, was never meant as escaped. */
static char *unescape(const char *text, size_t length)
{
	g_autofree char *plain = g_uri_unescape_segment(text, text + length, NULL);
	return plain && g_utf8_validate(plain, -1, NULL) ? g_steal_pointer(&plain)
							 : g_strndup(text, length);
}

static void classify_link(struct reference *link, const char *scheme)
{
	if (g_strcmp0(scheme, "scene") == 0) {
		const char *name = link->written + strlen("scene:");
		link->kind = REFERENCE_SCENE;
		g_free(link->address);
		link->address = unescape(name, strlen(name));
	} else if (g_ascii_strcasecmp(link->written, "site:back") == 0) {
		link->kind = REFERENCE_BACK;
	} else if (g_ascii_strcasecmp(link->written, "site:home") == 0) {
		link->kind = REFERENCE_HOME;
	} else if (link->outside && g_strcmp0(scheme, "site") != 0 &&
		   g_strcmp0(scheme, "file") != 0) {
		link->kind = REFERENCE_OUTSIDE;
	}
}

int document_add_reference(struct document *document, enum reference_kind kind, const char *written)
{
	struct reference reference = {kind, g_strstrip(g_strdup(written))};
	const char *text = reference.written, *hash = strchr(text, '#');
	const char *scheme = g_uri_peek_scheme(text);

	reference.by_name = g_strcmp0(scheme, "wiki") == 0;
	if (reference.by_name)
		text += strlen("wiki:");
	else /* a scheme of one letter is a Windows drive */
		reference.outside = (scheme && scheme[1]) || g_str_has_prefix(text, "//");
	reference.address = unescape(text, strcspn(text, "?#"));
	reference.anchor = hash && hash[1] ? unescape(hash + 1, strlen(hash + 1)) : NULL;
	if (kind == REFERENCE_PAGE)
		classify_link(&reference, scheme);
	g_array_append_val(document->references, reference);
	return (int)document->references->len - 1;
}

int document_find_anchor(const struct document *document, const char *anchor)
{
	g_autofree char *name = text_fold(anchor);
	void *index;
	if (g_hash_table_lookup_extended(document->anchors, name, NULL, &index))
		return GPOINTER_TO_INT(index);
	return strcmp(name, "top") == 0 ? 0 : -1;
}

const struct block *block_board(const struct document *document, const struct block *block)
{
	if (block->kind == BLOCK_MEDIA && document_reference(document, block->media)->board)
		block = document_reference(document, block->media)->board->body->first;
	return block && block->kind == BLOCK_BOARD ? block : NULL;
}

static bool runs_right_to_left(gunichar letter)
{
	GUnicodeScript script = g_unichar_get_script(letter);
	return script == G_UNICODE_SCRIPT_ARABIC || script == G_UNICODE_SCRIPT_HEBREW ||
	       script == G_UNICODE_SCRIPT_SYRIAC || script == G_UNICODE_SCRIPT_THAANA ||
	       script == G_UNICODE_SCRIPT_NKO || script == G_UNICODE_SCRIPT_ADLAM;
}

/* Returns how many more of its words run right to left than left to right. Counting words keeps
 * an Arabic sentence that opens with a long Latin name on the right. */
static int count_text(struct block *block)
{
	enum { END_OF_ALPHABETS = 0x530, VIETNAMESE = 0x1e00, SYMBOLS_END = 0x2e00 };
	int leaning = 0, word = 0;
	bool in_letters = false;
	for (const char *at = block->text->str; *at; at = g_utf8_next_char(at)) {
		/* The commonest by far, which need no look-up. */
		if (g_ascii_isalpha(*at) || *at == ' ') {
			leaning -= *at != ' ' && !in_letters;
			in_letters = *at != ' ';
			word = in_letters ? word + 1 : 0;
			block->longest_word = MAX(block->longest_word, word);
			block->length++;
			continue;
		}
		gunichar c = g_utf8_get_char(at);
		bool letter = g_unichar_isalpha(c);
		if (letter && !in_letters)
			leaning += runs_right_to_left(c) ? 1 : -1;
		in_letters = letter || (in_letters && g_unichar_ismark(c));
		block->tall_script |=
			letter && c >= END_OF_ALPHABETS && (c < VIETNAMESE || c >= SYMBOLS_END);
		bool wide = g_unichar_iswide(c);
		word = g_unichar_isspace(c) || c == '-' || wide ? 0 : word + 1;
		block->longest_word = MAX(block->longest_word, word);
		block->length += wide ? 2 : 1;
	}
	return block->style == STYLE_CODE ? 0 : leaning;
}

static int count(struct block *block)
{
	block->length = block->longest_word = 0;
	int leaning = block->text ? count_text(block) : 0;
	if (block->label)
		count(block->label);
	for (struct block *child = block->first; child; child = child->next) {
		leaning += count(child);
		block->length += child->length;
		block->longest_word = MAX(block->longest_word, child->longest_word);
	}
	if (block->style == STYLE_CODE)
		block->direction = DIRECTION_LTR;
	else if (block->direction == DIRECTION_AUTO && leaning != 0)
		block->direction = leaning > 0 ? DIRECTION_RTL : DIRECTION_LTR;
	return leaning;
}

static void inherit_direction(struct block *block, enum direction fallback)
{
	if (block->direction == DIRECTION_AUTO)
		block->direction = fallback;
	if (block->label)
		inherit_direction(block->label, block->direction);
	for (struct block *child = block->first; child; child = child->next)
		inherit_direction(child, block->direction);
}

static void finish(struct block *block, enum direction fallback)
{
	count(block);
	inherit_direction(block, fallback);
}

void document_finish(struct document *document)
{
	finish(document->body, DIRECTION_LTR);
	finish(document->header, document->body->direction);
}

struct block *document_add_text(struct document *document, struct block *parent,
				enum text_style style, const char *text, int link)
{
	struct block *block = document_add_block(document, parent, BLOCK_TEXT);
	struct span whole = {.link = link};
	block->style = style;
	block->link = link;
	g_string_append(block->text, text);
	g_array_append_val(block->spans, whole);
	finish(block, DIRECTION_LTR);
	return block;
}
