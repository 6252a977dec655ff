#include "gfx/gfx.h"

#include <string.h>

#include "gfx/count.h"
#include "gfx/lens.h"
#include "gfx/state.h"
#include "gfx/variant.h"

const struct gfx_caps *gfx_caps(const struct gfx *gfx)
{
	return &gfx->caps;
}

void gfx_target(struct gfx *gfx, const struct texture *target, struct box space)
{
	float across = target->width / space.width, down = target->height / space.height;
	destination_set(gfx, (struct destination){
				     .framebuffer = target->framebuffer,
				     .width = target->width,
				     .height = target->height,
				     .pixel_bytes = texture_pixel_bytes(target->format),
				     .format = target->format,
				     .has_depth = target->depth_buffer != 0,
				     .to_pixels = {{across, 0, -space.x * across},
						   {0, down, -space.y * down}},
			     });
}

void gfx_scissor(struct gfx *gfx, struct rect pixels)
{
	destination_set_scissor(gfx,
				gfx->to.is_screen ? destination_rect(&gfx->to, pixels) : pixels);
}

struct rect gfx_clip(const struct gfx *gfx)
{
	return gfx->to.clip;
}

bool gfx_is_halved(const struct gfx *gfx)
{
	return hypotf(gfx->to.to_pixels[0][0], gfx->to.to_pixels[1][0]) < 0.501f;
}

static void fill(struct gfx *gfx, struct box place, struct color color, enum blend blend)
{
	gfx_use(gfx, gfx->fill, blend);
	gfx_set_color(gfx, "u_color", color);
	gfx_quad(gfx, place, BOX_UNIT);
}

void gfx_clear(struct gfx *gfx, struct color color)
{
	struct destination *to = &gfx->to;
	if (destination_unscissored(to)) {
		count_tiles(gfx, false);
		glClearColor(color.r * color.a, color.g * color.a, color.b * color.a, color.a);
		glClear(GL_COLOR_BUFFER_BIT | (to->has_depth ? GL_DEPTH_BUFFER_BIT : 0));
		return;
	}
	/* Drivers draw a scissored clear as a quad; drawing it here gets it counted. */
	if (to->has_depth) {
		glEnable(GL_DEPTH_TEST);
		glDepthFunc(GL_ALWAYS);
		glDepthRangef(1, 1);
	}
	fill(gfx, box_of(to->clip), color, BLEND_NONE);
	if (to->has_depth) {
		glDepthRangef(0, 1);
		glDepthFunc(GL_LESS);
		glDisable(GL_DEPTH_TEST);
	}
}

static void set_blend(enum blend blend)
{
	if (blend == BLEND_NONE) {
		glDisable(GL_BLEND);
		return;
	}
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, blend == BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

void gfx_use(struct gfx *gfx, struct program *program, enum blend blend)
{
	if (gfx->lens)
		program = lens_pair(gfx, program);
	if (!program->linked)
		program_link_now(program);
	if (blend != gfx->blend)
		set_blend(blend);
	if (program != gfx->program)
		glUseProgram(program->id);
	gfx->blend = blend;
	gfx->program = program;
	memset(gfx->bound, 0, sizeof gfx->bound);
	if (program->placed_for == gfx->place_serial)
		return;
	program->placed_for = gfx->place_serial;
	const float *x = gfx->to.to_pixels[0], *y = gfx->to.to_pixels[1];
	float across = 2.0f / gfx->to.width, down = 2.0f / gfx->to.height;
	gfx_set3(gfx, "u_place_x", x[0] * across, x[1] * across, x[2] * across - 1);
	gfx_set3(gfx, "u_place_y", y[0] * down, y[1] * down, y[2] * down - 1);
}

void gfx_bind(struct gfx *gfx, const char *sampler, const struct texture *texture)
{
	const struct uniform *uniform = program_find(gfx->program, sampler);
	if (!uniform || uniform->type != GL_SAMPLER_2D)
		return;
	gfx->bound[uniform->unit] =
		(struct sampled){(double)texture->width * texture->height,
				 texture_pixel_bytes(texture->format),
				 texture->smooth,
				 {texture->format, {texture->wrap[0], texture->wrap[1]}}};
	glActiveTexture(GL_TEXTURE0 + uniform->unit);
	glBindTexture(GL_TEXTURE_2D, texture->id);
}

/* If not, notes the values. A call to GL costs hundreds of instructions, even to no effect. */
static bool holds_already(struct uniform *uniform, const float *values, int count)
{
	size_t size = count * sizeof *values;
	if (size == uniform->held_size && memcmp(uniform->held, values, size) == 0)
		return true;
	uniform->held_size = size <= sizeof uniform->held ? size : 0;
	memcpy(uniform->held, values, uniform->held_size);
	return false;
}

void gfx_set(struct gfx *gfx, const char *name, const float *values, int count)
{
	struct uniform *uniform = program_find(gfx->program, name);
	if (!uniform || holds_already(uniform, values, count))
		return;
	GLint at = uniform->location, most = uniform->length;
	switch (uniform->type) {
	case GL_FLOAT:
		glUniform1fv(at, MIN(count, most), values);
		break;
	case GL_FLOAT_VEC2:
		glUniform2fv(at, MIN(count / 2, most), values);
		break;
	case GL_FLOAT_VEC3:
		glUniform3fv(at, MIN(count / 3, most), values);
		break;
	case GL_FLOAT_VEC4:
		glUniform4fv(at, MIN(count / 4, most), values);
		break;
	case GL_FLOAT_MAT2:
		glUniformMatrix2fv(at, MIN(count / 4, most), GL_FALSE, values);
		break;
	case GL_FLOAT_MAT3:
		glUniformMatrix3fv(at, MIN(count / 9, most), GL_FALSE, values);
		break;
	case GL_FLOAT_MAT4:
		glUniformMatrix4fv(at, MIN(count / 16, most), GL_FALSE, values);
		break;
	case GL_INT:
	case GL_BOOL:
		glUniform1i(at, (GLint)values[0]);
		break;
	default:
		break;
	}
}

void gfx_set1(struct gfx *gfx, const char *name, float x)
{
	gfx_set(gfx, name, &x, 1);
}

void gfx_set2(struct gfx *gfx, const char *name, float x, float y)
{
	gfx_set(gfx, name, (float[]){x, y}, 2);
}

void gfx_set3(struct gfx *gfx, const char *name, float x, float y, float z)
{
	gfx_set(gfx, name, (float[]){x, y, z}, 3);
}

void gfx_set4(struct gfx *gfx, const char *name, float x, float y, float z, float w)
{
	gfx_set(gfx, name, (float[]){x, y, z, w}, 4);
}

void gfx_set_color(struct gfx *gfx, const char *name, struct color color)
{
	gfx_set4(gfx, name, color.r * color.a, color.g * color.a, color.b * color.a, color.a);
}

static void measure(struct gfx *gfx, const struct vertex *vertices, int count)
{
	struct rect covered = {0};
	for (int i = 0; i < count; i++)
		covered = rect_union(covered, rect_around(box_about(vertices[i].at, 0.5f)));
	damage_add(gfx->measured, rect_intersect(covered, gfx->to.clip));
}

void gfx_triangles(struct gfx *gfx, const struct vertex *vertices, int count)
{
	if (gfx->measured) {
		measure(gfx, vertices, count);
		return;
	}
	if (count < 3 || !gfx->program->id || rect_empty(gfx->to.scissor))
		return;
	if (gfx->counts_scissors)
		destination_note_draw(gfx);
	if (gfx->lens)
		lens_focus(gfx, vertices);
	variant_settle_textures(gfx);
	attributes_point_at(gfx, vertices, count);
	variant_note_draw(gfx, false);
	glDrawArrays(GL_TRIANGLES, 0, count);
	count_triangles(gfx, vertices, count);
}

void gfx_quad2(struct gfx *gfx, struct box place, struct box uv, struct box second)
{
	if (rect_empty(rect_intersect(rect_around(place), gfx->to.clip)))
		return;
	static const struct point corners[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
	struct vertex vertices[6];
	for (int i = 0; i < 6; i++) {
		float x = corners[i].x, y = corners[i].y;
		vertices[i] = (struct vertex){
			{place.x + x * place.width, place.y + y * place.height},
			{uv.x + x * uv.width, uv.y + y * uv.height},
			{second.x + x * second.width, second.y + y * second.height},
		};
	}
	gfx_triangles(gfx, vertices, 6);
}

void gfx_quad(struct gfx *gfx, struct box place, struct box uv)
{
	gfx_quad2(gfx, place, uv, (struct box){0});
}

void gfx_fill(struct gfx *gfx, struct box place, struct color color)
{
	fill(gfx, place, color, color.a < 1 ? BLEND_OVER : BLEND_NONE);
}

void gfx_copy(struct gfx *gfx, const struct texture *texture, struct box place, struct box uv,
	      enum blend blend)
{
	gfx_use(gfx, gfx->copy, blend);
	gfx_bind(gfx, "u_texture", texture);
	gfx_quad(gfx, place, uv);
}

void gfx_fade(struct gfx *gfx, const struct texture *texture, struct box place, struct box uv,
	      float opacity)
{
	gfx_use(gfx, opacity < 1 ? gfx->fade : gfx->copy, BLEND_OVER);
	gfx_bind(gfx, "u_texture", texture);
	gfx_set1(gfx, "u_opacity", opacity);
	gfx_quad(gfx, place, uv);
}
