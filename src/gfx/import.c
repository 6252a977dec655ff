#include "gfx/import.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "gfx/state.h"

/* An image for each part, since software drivers cannot import all of NV12 as one. That also
 * leaves the colours to our own shader, whichever way a frame came. */
struct images {
	EGLDisplay display;
	EGLImage parts[BUFFER_PARTS];
	bool whole;
};

static void destroy_images(void *data)
{
	struct images *images = data;
	for (int i = 0; i < BUFFER_PARTS && images->parts[i]; i++)
		eglDestroyImage(images->display, images->parts[i]);
	g_free(images);
}

static EGLImage create_image(EGLDisplay display, const struct buffer *buffer, int index)
{
	const struct buffer_layout *layout = &buffer->layout;
	struct buffer_part part = buffer_part(layout, index);
	const EGLAttrib attributes[][2] = {
		{EGL_WIDTH, part.width},
		{EGL_HEIGHT, part.height},
		{EGL_LINUX_DRM_FOURCC_EXT, (EGLAttrib)part.format},
		{EGL_DMA_BUF_PLANE0_FD_EXT, buffer->fds[index]},
		{EGL_DMA_BUF_PLANE0_OFFSET_EXT, (EGLAttrib)layout->offsets[index]},
		{EGL_DMA_BUF_PLANE0_PITCH_EXT, (EGLAttrib)layout->pitches[index]},
		{EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, (EGLint)layout->modifier},
		{EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, (EGLint)(layout->modifier >> 32)},
		{EGL_NONE},
	};
	return eglCreateImage(display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL,
			      (const EGLAttrib *)attributes);
}

/* NULL if EGL refuses the buffer, which is then remembered. */
static const struct images *images_of(const struct gfx *gfx, struct buffer *buffer)
{
	/* A software driver takes any layout, and reads it as rows. */
	if (!buffer->on_device ||
	    (gfx->caps.software && buffer->layout.modifier != DRM_FORMAT_MOD_LINEAR))
		return NULL;
	struct images *images = g_datalist_get_data(&buffer->notes, "images");
	if (!images) {
		images = g_new(struct images, 1);
		*images = (struct images){eglGetCurrentDisplay(), .whole = true};
		for (int i = 0; i < buffer->part_count && images->whole; i++) {
			images->parts[i] = create_image(images->display, buffer, i);
			images->whole = images->parts[i] != EGL_NO_IMAGE;
		}
		g_datalist_set_data_full(&buffer->notes, "images", images, destroy_images);
	}
	return images->whole ? images : NULL;
}

bool import_possible(struct gfx *gfx, struct buffer *buffer)
{
	return buffer->bytes[0] || images_of(gfx, buffer);
}

static struct texture_spec spec_of(const struct buffer *buffer, int index)
{
	static const enum texture_format formats[] = {
		[1] = TEXTURE_LUMINANCE, [2] = TEXTURE_PAIRS, [4] = TEXTURE_RGBA};
	struct buffer_part part = buffer_part(&buffer->layout, index);
	return (struct texture_spec){part.width, part.height, formats[part.channels],
				     .smooth = true};
}

static bool upload_part(struct gfx *gfx, const struct buffer *buffer, int index,
			struct texture *texture, struct error *error)
{
	struct texture_spec spec = spec_of(buffer, index);
	bool fits = texture->width == spec.width && texture->height == spec.height &&
		    texture->format == spec.format && !texture->imported;
	if (!fits && !texture_init(texture, gfx, &spec, error))
		return false;
	for (int x = 0; x < spec.width;) {
		struct buffer_column column = buffer_column(buffer, index, x);
		texture_upload_rows(texture, gfx, (struct rect){x, 0, column.width, spec.height},
				    column.bytes, column.pitch);
		x += column.width;
	}
	return true;
}

bool import_buffer(struct gfx *gfx, struct buffer *buffer, struct texture textures[BUFFER_PARTS],
		   struct error *error)
{
	const struct images *images = images_of(gfx, buffer);
	bool done = images != NULL;
	for (int i = 0; done && i < buffer->part_count; i++) {
		struct texture_spec spec = spec_of(buffer, i);
		done = texture_adopt(&textures[i], gfx, &spec, images->parts[i]);
	}
	if (done)
		return true;
	if (!buffer->bytes[0])
		return error_set(error, "the GPU cannot read the decoder's frames");
	buffer_begin_access(buffer, false);
	done = true;
	for (int i = 0; done && i < buffer->part_count; i++)
		done = upload_part(gfx, buffer, i, &textures[i], error);
	buffer_end_access(buffer, false);
	return done;
}

void import_count_again(struct gfx *gfx, const struct buffer *buffer)
{
	for (int i = 0; gfx->caps.tiled && i < buffer->part_count; i++) {
		struct buffer_part part = buffer_part(&buffer->layout, i);
		gfx->counts.upload_bytes += (int64_t)part.width * part.height * part.channels;
	}
}
