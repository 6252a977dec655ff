#include "gfx/context.h"

#include <stdio.h>
#include <string.h>

#include "gfx/state.h"
#include "gfx/warmth.h"

static int fragment_precision(GLenum precision)
{
	GLint range[2], bits = 0;
	glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, precision, range, &bits);
	return bits;
}

static bool has_extension(const char *name)
{
	g_autofree char *all = g_strconcat((const char *)glGetString(GL_EXTENSIONS), " ", NULL);
	g_autofree char *word = g_strconcat(name, " ", NULL);
	return strstr(all, word);
}

static void find_language_and_targets(struct gfx_caps *caps)
{
	int major = 2, minor = 0;
	sscanf((const char *)glGetString(GL_VERSION), "OpenGL ES %d.%d", &major, &minor);
	caps->glsl = major < 3 ? 100 : 100 * major + 10 * minor;
	caps->derivatives = major >= 3 || has_extension("GL_OES_standard_derivatives");
	caps->target_bits = major < 3                                         ? 8
			    : has_extension("GL_EXT_color_buffer_float")      ? 32
			    : has_extension("GL_EXT_color_buffer_half_float") ? 16
									      : 8;
	caps->smooth_target_bits =
		MIN(caps->target_bits, has_extension("GL_OES_texture_float_linear") ? 32 : 16);
}

static void free_program(void *program)
{
	program_destroy(program);
}

struct gfx *gfx_create(const struct gpu_profile *like)
{
	struct gfx *gfx = g_new0(struct gfx, 1);
	const char *renderer = (const char *)glGetString(GL_RENDERER);
	enum gpu_family family = gpu_family_of(renderer);
	/* lima claims highp, and computes in fp16. */
	bool lima = family == GPU_LIMA;
	gfx->mediump_only =
		lima || (like && like->mediump_only) || !fragment_precision(GL_HIGH_FLOAT);
	bool vc4 = family == GPU_VC4;
	gfx->one_box_tiler = lima || vc4;
	gfx->counts_scissors = family == GPU_V3D;
	gfx->caps = (struct gfx_caps){
		.renderer = renderer,
		.precision_bits = lima ? 10
				       : fragment_precision(gfx->mediump_only ? GL_MEDIUM_FLOAT
									      : GL_HIGH_FLOAT),
		.small = like || lima || vc4 || family == GPU_V3D,
		.software = family == GPU_SOFTWARE,
	};
	find_language_and_targets(&gfx->caps);
	gfx->caps.discards = has_extension("GL_EXT_discard_framebuffer");
	gfx->caps.tiled = like || !gfx->caps.software;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gfx->caps.max_texture);
	if (like)
		gfx->caps.max_texture = MIN(gfx->caps.max_texture, like->max_texture);

	glDisable(GL_DITHER);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
	struct texture plain = {0};
	if (vc4)
		texture_init(&plain, gfx, &(struct texture_spec){1, 1}, &(struct error){0});
	gfx->plain_texture = plain.id;
	gfx->screen_format = TEXTURE_BGRA; /* a clip on a plane may play before anything is drawn */
	gfx->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_program);
	gfx->fill = program_get(gfx, "fill");
	gfx->copy = program_get(gfx, "copy");
	gfx->fade = program_get(gfx, "fade");
	return gfx;
}

void gfx_destroy(struct gfx *gfx)
{
	if (!gfx)
		return;
	warmth_end(gfx);
	glDeleteTextures(1, &gfx->plain_texture);
	g_hash_table_destroy(gfx->programs);
	if (gfx->counts.passes)
		g_array_unref(gfx->counts.passes);
	g_free(gfx);
}

int gfx_object_count(const struct gfx *gfx)
{
	return gfx->object_count;
}

static struct destination screen_destination(const struct screen *screen)
{
	struct point origin = point_turn((struct point){0, 0}, screen->quarter_turns);
	struct point right = point_turn((struct point){1, 0}, screen->quarter_turns);
	struct point down = point_turn((struct point){0, 1}, screen->quarter_turns);
	return (struct destination){
		.framebuffer = screen->framebuffer,
		.width = screen->width,
		.height = screen->height,
		.pixel_bytes = 4,
		.is_screen = true,
		.to_pixels = {{right.x - origin.x, down.x - origin.x, origin.x * screen->width},
			      {origin.y - right.y, origin.y - down.y,
			       (1 - origin.y) * screen->height}},
	};
}

void gfx_screen(struct gfx *gfx, const struct screen *screen)
{
	destination_set(gfx, screen_destination(screen));
}

void gfx_screen_corner(struct gfx *gfx, const struct screen *screen, int width, int height)
{
	struct destination to = screen_destination(screen);
	for (int i = 0; i < 3; i++) {
		to.to_pixels[0][i] *= (float)width / screen->width;
		to.to_pixels[1][i] *= (float)height / screen->height;
	}
	destination_set(gfx, to);
}

struct rect screen_rect(const struct screen *screen, struct rect rect)
{
	struct destination to = screen_destination(screen);
	rect = destination_rect(&to, rect);
	rect.y = screen->height - rect.y - rect.height;
	return rect;
}

void gfx_read_screen(struct gfx *gfx, const struct screen *screen, struct image *image)
{
	size_t stride = (size_t)screen->width * 4;
	*image = (struct image){screen->width, screen->height, g_malloc(stride * screen->height)};
	gfx_screen(gfx, screen);
	glReadPixels(0, 0, screen->width, screen->height, GL_RGBA, GL_UNSIGNED_BYTE, image->rgba);
	g_autofree uint8_t *row = g_malloc(stride);
	uint8_t *top = image->rgba, *bottom = top + stride * (screen->height - 1);
	for (; top < bottom; top += stride, bottom -= stride) {
		memcpy(row, top, stride);
		memcpy(top, bottom, stride);
		memcpy(bottom, row, stride);
	}
}

void gfx_erase(struct gfx *gfx, struct rect place)
{
	gfx_use(gfx, gfx->fill, BLEND_NONE);
	gfx_set_color(gfx, "u_color", (struct color){0});
	gfx_quad(gfx, box_of(place), BOX_UNIT);
}

/* The scissor narrows within one job, whose tiles are those of the outer one. */
void gfx_enter(struct gfx *gfx, struct rect place)
{
	struct destination *to = &gfx->to;
	count_tiles(gfx, true);
	gfx->outer = *to;
	to->scissor = rect_intersect(to->scissor, destination_rect(to, place));
	to->clip = rect_moved(rect_intersect(to->clip, place), -place.x, -place.y);
	struct point corner = destination_pixel(to, (struct point){place.x, place.y});
	to->to_pixels[0][2] = corner.x;
	to->to_pixels[1][2] = corner.y;
	gfx->place_serial++;
	destination_apply_scissor(to);
}

void gfx_leave(struct gfx *gfx)
{
	gfx->to = gfx->outer;
	gfx->place_serial++;
	destination_apply_scissor(&gfx->to);
}

void gfx_begin_measuring(struct gfx *gfx, struct rect bounds, struct damage *seen)
{
	gfx->measured = seen;
	gfx->clip_meanwhile = gfx->to.clip;
	gfx->to.clip = bounds;
}

void gfx_end_measuring(struct gfx *gfx)
{
	gfx->measured = NULL;
	gfx->to.clip = gfx->clip_meanwhile;
}

void gfx_finish(struct gfx *gfx)
{
	gfx->to.touched = false;
	glFinish();
}

void gfx_discard(struct gfx *gfx)
{
	if (!destination_unscissored(&gfx->to))
		return;
	if (gfx->caps.software)
		count_tiles(gfx, false);
	else
		gfx_clear(gfx, (struct color){0, 0, 0, 1});
}
