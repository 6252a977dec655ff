/* The player trusts nothing in the page helper's answer. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "text/flat.h"

struct sample {
	struct document *document;
	struct block *text, *picture, *buttons;
};

static struct sample make_sample(void)
{
	struct document *document = document_create("");
	int link = document_add_reference(document, REFERENCE_PAGE, "scene:film");
	struct sample sample = {document};

	sample.text = document_add_text(document, document->body, STYLE_H1, "Café", link);
	sample.picture = document_add_block(document, document->body, BLOCK_MEDIA);
	sample.picture->media = document_add_reference(document, REFERENCE_PICTURE, "a%20b.png");
	sample.picture->label = document_add_text(document, NULL, STYLE_CAPTION, "Alt", link);
	sample.buttons = document_add_block(document, document->body, BLOCK_BUTTONS);
	g_hash_table_insert(document->anchors, g_strdup("end"), GINT_TO_POINTER(5));
	return sample;
}

static void a_document_arrives_whole_or_not_at_all(void **state G_GNUC_UNUSED)
{
	struct sample sample = make_sample();
	g_autoptr(GByteArray) flat = flat_write(sample.document);
	struct document *copy = flat_read(flat->data, flat->len, "a.md");

	assert_string_equal(copy->body->first->text->str, "Café");
	assert_string_equal(copy->body->first->next->label->text->str, "Alt");
	assert_int_equal(document_reference(copy, 0)->kind, REFERENCE_SCENE);
	assert_string_equal(document_reference(copy, 1)->address, "a b.png");
	assert_int_equal(document_find_anchor(copy, "end"), 5);
	for (unsigned size = 0; size < flat->len; size++)
		assert_null(flat_read(flat->data, size, "a.md"));
	g_byte_array_append(flat, (const guint8 *)"", 1);
	assert_null(flat_read(flat->data, flat->len, "a.md"));
	document_destroy(copy);
	document_destroy(sample.document);
}

/* Returns false past the last way. */
static bool spoil(struct sample *sample, int way)
{
	struct document *document = sample->document;

	switch (way) {
	case 0:
		return (sample->text->link = 2);
	case 1:
		return (sample->picture->media = NO_REFERENCE);
	case 2:
		return (sample->text->style = STYLE_FOOTNOTE + 1);
	case 3:
		return (sample->text->text->str[4] = 'x');
	case 4:
		return g_array_set_size(sample->text->spans, 0);
	case 5: /* within a character */
		return g_array_append_vals(sample->text->spans, &(struct span){4, 0, 0}, 1);
	case 6:
		return document_add_block(document, sample->buttons, BLOCK_RULE);
	case 7:
		return document_add_block(document, document->header, BLOCK_TABLE);
	case 8:
		return document_add_block(document, sample->text, BLOCK_FLOW);
	case 9:
		return (sample->buttons->columns = -1);
	case 10:
		for (struct block *block = document->body; block->index < 2000;)
			block = document_add_block(document, block, BLOCK_QUOTE);
		return true;
	case 11:
		return g_hash_table_insert(document->anchors, g_strdup("x"), GINT_TO_POINTER(7));
	default:
		return false;
	}
}

static void what_a_layout_could_trip_on_is_refused(void **state G_GNUC_UNUSED)
{
	for (int way = 0, spoiled = true; spoiled; way++) {
		struct sample sample = make_sample();

		spoiled = spoil(&sample, way);

		g_autoptr(GByteArray) flat = flat_write(sample.document);
		struct document *copy = flat_read(flat->data, flat->len, "a.md");

		assert_int_equal(copy == NULL, way < 12);
		document_destroy(copy);
		document_destroy(sample.document);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_document_arrives_whole_or_not_at_all),
		cmocka_unit_test(what_a_layout_could_trip_on_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
