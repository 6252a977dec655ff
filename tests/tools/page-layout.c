/* page-layout WIDTH HEIGHT FILE...: lays out each page with no GL, and prints it as a line of JSON.
 * The environment may hold FIT, HOUSE_LANGUAGE and TIME_ONLY. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media/media.h"
#include "scenes/site/source.h"
#include "text/fonts.h"
#include "text/layout.h"
#include "ui/tap.h"

static bool is_inked(const struct layout *layout, struct rect rect)
{
	rect.width = (rect.width + 3) & ~3;
	g_autofree uint8_t *coverage = g_malloc0(rect_area(rect) + 1);
	layout_raster(layout, rect, coverage);
	for (int64_t i = 0; i < rect_area(rect); i++)
		if (coverage[i])
			return true;
	return false;
}

static json_t *describe_run(const struct layout *layout, const struct piece *piece,
			    const struct run *run)
{
	json_t *glyphs = json_array();
	for (int i = 0; i < run->glyphs->num_glyphs; i++) {
		PangoGlyph glyph = run->glyphs->glyphs[i].glyph;
		json_array_append_new(glyphs, glyph & PANGO_GLYPH_UNKNOWN_FLAG
						      ? json_null()
						      : json_integer(glyph));
	}
	g_autoptr(PangoFontDescription) font = pango_font_describe_with_absolute_size(run->font);
	g_autofree char *font_name = pango_font_description_to_string(font);
	return json_pack(
		"{ss# sI sf sf sf sb ss so si ss?}", "text", run->text, run->length, "address",
		(json_int_t)(intptr_t)run->text, "x", (double)piece->rect.x + run->origin.x,
		"baseline", (double)piece->rect.y + run->origin.y, "width",
		(double)pango_glyph_string_get_width(run->glyphs) / PANGO_SCALE, "rtl",
		run->right_to_left, "font", font_name, "glyphs", glyphs, "tint", (int)piece->tint,
		"link",
		piece->link < 0 ? NULL
				: document_reference(layout->document, piece->link)->written);
}

/* A run's `address` tells its order within its block, whichever way the line runs. */
static json_t *describe_texts(const struct layout *layout)
{
	json_t *texts = json_array();
	for (unsigned i = 0; i < layout->pieces->len; i++) {
		const struct piece *piece = LAYOUT_ITEM(layout, piece, i);
		if (piece->kind != PIECE_TEXT)
			continue;
		json_t *runs = json_array();
		for (int run = piece->first; run < piece->first + piece->count; run++)
			json_array_append_new(
				runs, describe_run(layout, piece, LAYOUT_ITEM(layout, run, run)));
		json_array_append_new(
			texts, json_pack("{s[iiii] sb so}", "rect", piece->rect.x, piece->rect.y,
					 piece->rect.width, piece->rect.height, "inked",
					 is_inked(layout, piece->rect), "runs", runs));
	}
	return texts;
}

static json_t *describe_pieces(const struct layout *layout, enum piece_kind kind)
{
	json_t *pieces = json_array();
	for (unsigned i = 0; i < layout->pieces->len; i++) {
		const struct piece *piece = LAYOUT_ITEM(layout, piece, i);
		if (piece->kind != kind)
			continue;
		const struct frame *frame =
			kind == PIECE_MEDIA ? LAYOUT_ITEM(layout, frame, piece->first) : NULL;
		json_array_append_new(
			pieces,
			json_pack(
				"{s[iiii] si ss*}", "rect", piece->rect.x, piece->rect.y,
				piece->rect.width, piece->rect.height, "tint", (int)piece->tint,
				"path",
				frame ? document_reference(layout->document, frame->reference)->path
				      : NULL));
	}
	return pieces;
}

static json_t *describe_problems(const GPtrArray *problems)
{
	json_t *texts = json_array();
	for (unsigned i = 0; i < problems->len; i++)
		json_array_append_new(texts, json_string(problems->pdata[i]));
	return texts;
}

static json_t *describe_page(const struct source *source, const struct layout_spec *spec,
			     bool with_texts)
{
	int64_t began = clock_read(CLOCK_THREAD_CPUTIME_ID);
	struct document *document = source_document(source);
	if (!document)
		return json_pack("{ss}", "refused", source_problems(source)->pdata[0]);

	struct layout *header = layout_header(document, spec, NULL, false);
	struct layout *body = layout_page(document, spec);
	double seconds = clock_seconds(clock_read(CLOCK_THREAD_CPUTIME_ID) - began);
	json_t *page = json_pack("{si sf sb sf so* so*}", "height", body->height, "em",
				 (double)body->em, "fitted", body->fitted, "cpu_seconds", seconds,
				 "header", with_texts ? describe_texts(header) : NULL, "body",
				 with_texts ? describe_texts(body) : NULL);
	json_object_set_new(page, "fills", describe_pieces(body, PIECE_FILL));
	json_object_set_new(page, "pictures", describe_pieces(body, PIECE_MEDIA));
	json_object_set_new(page, "problems", describe_problems(source_problems(source)));
	layout_destroy(header);
	layout_destroy(body);
	return page;
}

static bool has_scene(void *host G_GNUC_UNUSED, const char *scene G_GNUC_UNUSED)
{
	return true;
}

static void wake(void *host G_GNUC_UNUSED)
{
}

int main(int argc, char **argv)
{
	sd_event *loop = NULL;
	if (argc < 4 || sd_event_new(&loop) < 0)
		return 2;
	struct media *media = media_create(loop, NULL, NULL, NULL);
	struct worker *worker = worker_create(loop);
	struct layer_host calls = {.has_scene = has_scene, .wake = wake};
	struct fonts *fonts = fonts_create(NULL);
	struct layout_spec spec = {fonts_context(fonts), NULL, atoi(argv[1]), atoi(argv[2]), 1};
	spec.unit = design_unit(spec.width, spec.height);
	spec.fit = getenv("FIT");
	spec.language = getenv("HOUSE_LANGUAGE");
	struct file {
		struct layer_env env;
		struct source *source;
	} *files = g_new(struct file, argc);

	for (int i = 3; i < argc; i++) {
		g_autofree char *path = realpath(argv[i], NULL);
		files[i].env = (struct layer_env){
			.media = media, .folder = g_path_get_dirname(path), .calls = &calls};
		files[i].source = source_load(&files[i].env, worker, path, DOCUMENT_PAGE);
	}
	for (int i = 3; i < argc; i++) {
		while (!source_advance(files[i].source))
			sd_event_run(loop, UINT64_MAX);
		json_t *page = describe_page(files[i].source, &spec, !getenv("TIME_ONLY"));
		json_dumpf(page, stdout, JSON_COMPACT);
		putchar('\n');
		json_decref(page);
		source_destroy(files[i].source);
		g_free((char *)files[i].env.folder);
	}
	worker_destroy(worker);
	media_destroy(media);
	sd_event_unref(loop);
	fonts_destroy(fonts);
	g_free(files);
	return 0;
}
