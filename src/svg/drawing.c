#include "svg/drawing.h"

#include <librsvg/rsvg.h>
#include <math.h>
#include <string.h>

#include "svg/typefaces.h"

static bool blame(struct error *error, const char *cause)
{
	return error_set(error, "the SVG cannot be drawn (%.*s)", (int)strcspn(cause, "\n"), cause);
}

/* With no size, it takes that of its viewBox, and with none of that, of what it holds. */
static bool measure(struct drawing *drawing)
{
	gboolean has_box;
	RsvgLength width, height;
	RsvgRectangle box, ink;
	if (rsvg_handle_get_intrinsic_size_in_pixels(drawing->handle, &drawing->width,
						     &drawing->height))
		return true;
	rsvg_handle_get_intrinsic_dimensions(drawing->handle, NULL, &width, NULL, &height, &has_box,
					     &box);
	const RsvgRectangle usual = {0, 0, 300, 150};
	if (!has_box &&
	    !rsvg_handle_get_geometry_for_layer(drawing->handle, NULL, &usual, &ink, &box, NULL))
		return false;
	drawing->width = has_box ? box.width : ink.x + ink.width;
	drawing->height = has_box ? box.height : ink.y + ink.height;
	return true;
}

GBytes *drawing_map(int file)
{
	g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, NULL);
	return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new("", 0);
}

bool drawing_init(struct drawing *drawing, int file, GBytes *mended, struct error *error)
{
	g_autoptr(GVariant) whole = g_variant_ref_sink(
		g_variant_new_from_bytes(G_VARIANT_TYPE(DRAWING_TYPE), mended, false));
	g_autoptr(GVariant) faces = g_variant_get_child_value(whole, 0);
	g_autoptr(GVariant) text = g_variant_get_child_value(whole, 1);
	g_autoptr(GBytes) bytes =
		g_variant_get_size(text) ? g_variant_get_data_as_bytes(text) : drawing_map(file);
	g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
	g_autoptr(GError) failure = NULL;
	typefaces_install(faces);
	*drawing = (struct drawing){rsvg_handle_new_from_stream_sync(
		stream, NULL, RSVG_HANDLE_FLAG_UNLIMITED, NULL, &failure)};
	if (!drawing->handle)
		return blame(error, failure->message);
	rsvg_handle_set_dpi(drawing->handle, 96);
	return (measure(drawing) && drawing->width > 0 && drawing->height > 0 &&
		isfinite(drawing->width + drawing->height)) ||
	       error_set(error, "the SVG has no size; give it a viewBox");
}

void drawing_finish(struct drawing *drawing)
{
	g_clear_object(&drawing->handle);
}

bool drawing_paint(const struct drawing *drawing, cairo_t *cairo, struct error *error)
{
	g_autoptr(GError) failure = NULL;
	const RsvgRectangle all = {0, 0, drawing->width, drawing->height};
	return rsvg_handle_render_document(drawing->handle, cairo, &all, &failure) ||
	       blame(error, failure->message);
}
