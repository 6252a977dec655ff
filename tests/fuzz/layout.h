/* Lays out and draws a document as the site scene does, and frees it. */
#pragma once

#include "fuzz.h"
#include "text/flat.h"
#include "text/fonts.h"
#include "text/layout.h"

/* In place of finding files: most pictures get a size, some of them absurd. */
static void size_pictures(struct document *document)
{
	static const int sides[] = {1200, 800, 0, 1, 10000000, 48, 3000};

	for (int i = 0; i < (int)document->references->len; i++) {
		struct reference *reference = document_reference(document, i);
		guint hash = g_str_hash(reference->written);

		if (reference->kind != REFERENCE_PICTURE && reference->kind != REFERENCE_CLIP)
			continue;
		reference->width = sides[hash % G_N_ELEMENTS(sides)];
		reference->height =
			reference->width ? MAX(sides[hash / 8 % G_N_ELEMENTS(sides)], 1) : 0;
	}
}

static void check_layout(struct layout *layout)
{
	static uint8_t coverage[256 * 64];

	assert(layout->height >= 0);
	for (int row = 0; row <= MIN(layout_row_of(layout->height), 50); row++) {
		int count;
		const int *pieces = layout_row(layout, row, &count);

		for (int i = 0; i < count; i++)
			assert(pieces[i] >= 0 && pieces[i] < (int)layout->pieces->len);
	}
	for (int i = 0; i < (int)layout->targets->len; i++) {
		int link = LAYOUT_ITEM(layout, target, i)->link;

		assert(link >= 0 && link < (int)layout->document->references->len);
	}
	layout_target_at(layout, (struct point){100, 100}, 40);
	layout_raster(layout, (struct rect){40, 40, 256, 64}, coverage);
	layout_destroy(layout);
}

static void fuzz_lay_out(struct document *document, size_t choice)
{
	static const int screens[][2] = {{1920, 1080}, {480, 800}, {3840, 2160}, {64, 64}};
	static struct fonts *fonts;

	if (!fonts)
		fonts = fonts_create(NULL);
	size_pictures(document);

	const int *screen = screens[choice % G_N_ELEMENTS(screens)];
	struct layout_spec spec = {fonts_context(fonts),
				   NULL,
				   screen[0],
				   screen[1],
				   1,
				   .unit = 1,
				   .fit = choice / G_N_ELEMENTS(screens) % 4 == 3};
	struct layout *header = layout_header(document, &spec, "Title", true);

	spec.header_height = header->height;
	check_layout(header);
	check_layout(layout_page(document, &spec));
	document_destroy(document);
}
