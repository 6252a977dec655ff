#include "gfx/count.h"

#include <math.h>

#include "gfx/state.h"

/* The tile of a Pi's GPU. A triangle cut by four edges has at most seven corners. */
enum { TILE = 64, MAX_CORNERS = 8 };

void gfx_start_counting(struct gfx *gfx, const struct board *board)
{
	GArray *passes = gfx->counts.passes ?: g_array_new(false, true, sizeof(struct pass));
	gfx->counts = (struct counts){g_array_set_size(passes, 0), board};
}

const struct counts *gfx_counts(const struct gfx *gfx)
{
	return &gfx->counts;
}

void gfx_only_count(struct gfx *gfx)
{
	gfx->only_counting = true;
}

static int in_whole_tiles(int start, int length, int limit)
{
	return MIN((start + length + TILE - 1) / TILE * TILE, limit) - start / TILE * TILE;
}

static double pixels_in_tiles(const struct destination *to)
{
	return (double)in_whole_tiles(to->scissor.x, to->scissor.width, to->width) *
	       in_whole_tiles(to->scissor.y, to->scissor.height, to->height);
}

void count_depth_unstored(struct gfx *gfx)
{
	gfx->counts.target_bytes -= pixels_in_tiles(&gfx->to) * 4 * gfx->to.has_depth;
}

void count_tiles(struct gfx *gfx, bool loaded)
{
	struct destination *to = &gfx->to;
	if (to->touched)
		return;
	to->touched = true;
	gfx->counts.jobs++;
	gfx->counts.target_bytes +=
		pixels_in_tiles(to) * (to->pixel_bytes + 4 * to->has_depth) * (1 + loaded);
}

static bool is_built_in(const struct program *program)
{
	g_autofree char *stem = g_strndup(program->name, strcspn(program->name, "."));
	return g_hash_table_lookup(program->gfx->programs, stem) == program;
}

/* As the driver was given it. */
static char *fragment_source(const struct program *program)
{
	GLuint shaders[2];
	GLsizei count = 0;
	glGetAttachedShaders(program->id, G_N_ELEMENTS(shaders), &count, shaders);
	while (count-- > 0) {
		GLint stage, size;
		glGetShaderiv(shaders[count], GL_SHADER_TYPE, &stage);
		glGetShaderiv(shaders[count], GL_SHADER_SOURCE_LENGTH, &size);
		if (stage != GL_FRAGMENT_SHADER)
			continue;
		char *source = g_malloc0(size + 1);
		glGetShaderSource(shaders[count], size, NULL, source);
		return source;
	}
	return g_strdup("");
}

static void find_instructions(const struct gfx *gfx, struct pass *pass)
{
	const struct board *board = gfx->counts.board;
	if (!board)
		return;
	/* A user's shader has the vertex shader of a plain copy. */
	const char *shader = pass->users ? "copy.frag" : pass->shader;
	pass->vertex_instructions = board_recall(board, shader, SHADED_VERTEX);
	pass->culled_instructions = board_recall(board, shader, SHADED_CULLED_VERTEX);
	if (!pass->users)
		pass->instructions = board_recall(
			board, pass->shader, pass->blend ? SHADED_BLENDED_PIXEL : SHADED_PIXEL);
	if (pass->instructions)
		return;
	g_autofree char *source = fragment_source(gfx->program);
	pass->instructions = board_estimate(board, source);
}

/* Gives the pass that the draw belongs to, or NULL unless counting. */
static struct pass *count_draw(struct gfx *gfx, size_t vertices)
{
	GArray *passes = gfx->counts.passes;
	count_tiles(gfx, true);
	if (!passes)
		return NULL;
	gfx->counts.vertices += (int64_t)vertices;
	struct pass wanted = {.blend = gfx->blend != 0, .users = !is_built_in(gfx->program)};
	g_strlcpy(wanted.shader, gfx->program->name, sizeof wanted.shader);
	for (unsigned i = 0;; i++) {
		if (i == passes->len) {
			find_instructions(gfx, &wanted);
			g_array_append_val(passes, wanted);
		}
		struct pass *pass = &g_array_index(passes, struct pass, i);
		if (pass->blend == wanted.blend && pass->users == wanted.users &&
		    g_str_equal(pass->shader, wanted.shader)) {
			pass->draws++;
			pass->vertices += (int64_t)vertices;
			return pass;
		}
	}
}

/* Keeps the part of a convex polygon where x * across + y * down + offset is not negative. */
static int cut(struct point *corners, int count, float across, float down, float offset)
{
	struct point kept[MAX_CORNERS];
	int kept_count = 0;
	for (int i = 0; i < count; i++) {
		struct point a = corners[i], b = corners[(i + 1) % count];
		float from = a.x * across + a.y * down + offset,
		      to = b.x * across + b.y * down + offset;
		if (from >= 0 && kept_count < MAX_CORNERS)
			kept[kept_count++] = a;
		if ((from < 0) != (to < 0) && kept_count < MAX_CORNERS)
			kept[kept_count++] = (struct point){mixf(a.x, b.x, from / (from - to)),
							    mixf(a.y, b.y, from / (from - to))};
	}
	memcpy(corners, kept, kept_count * sizeof *kept);
	return kept_count;
}

static double area(const struct point *corners, int count)
{
	double twice = 0;
	for (int i = 0; i < count; i++) {
		struct point a = corners[i], b = corners[(i + 1) % count];
		twice += (double)a.x * b.y - (double)b.x * a.y;
	}
	return isfinite(twice) ? fabs(twice) / 2 : 0;
}

static double area_in_scissor(const struct destination *to, const struct point pixels[3])
{
	struct point shape[MAX_CORNERS] = {pixels[0], pixels[1], pixels[2]};
	int count = cut(shape, 3, 1, 0, -to->scissor.x);
	count = cut(shape, count, -1, 0, to->scissor.x + to->scissor.width);
	count = cut(shape, count, 0, 1, -to->scissor.y);
	count = cut(shape, count, 0, -1, to->scissor.y + to->scissor.height);
	return area(shape, count);
}

/* An estimate of the bytes read for a triangle, from the share of a texture that lies under one
 * pixel by each set of coordinates. A pixel reads one texel; from a smooth texture fewer if that
 * is stretched, and up to four if it is shrunk. Which of several textures is read by which set is
 * not known, so each is charged for the denser. No triangle reads more than half of a texture. */
static double texel_bytes(const struct gfx *gfx, double pixels, double by_uv, double by_data)
{
	double bytes = 0, most = gfx->bound[1].texels ? 1 : 4;
	double by_target = 1 / ((double)gfx->to.width * gfx->to.height);
	for (const struct sampled *texture = gfx->bound; texture < gfx->bound + MAX_SAMPLERS;
	     texture++) {
		double each = 1;
		if (texture->smooth && by_uv + by_data > 0)
			each = fmax(fmin(by_uv * texture->texels, most),
				    fmin(fmax(by_data, by_target) * texture->texels, 1));
		bytes += fmin(pixels * each, texture->texels / 2) * texture->pixel_bytes;
	}
	return bytes;
}

void count_triangles(struct gfx *gfx, const struct vertex *vertices, int count)
{
	struct pass *pass = count_draw(gfx, count);
	if (!pass)
		return;
	gfx->counts.upload_bytes += count * (int64_t)sizeof *vertices;
	for (const struct vertex *first = vertices; first + 2 < vertices + count; first += 3) {
		struct point at[3], uv[3], data[3];
		for (int i = 0; i < 3; i++) {
			at[i] = destination_pixel(&gfx->to, first[i].at);
			uv[i] = first[i].uv;
			data[i] = (struct point){first[i].data[0], first[i].data[1]};
		}
		double pixels = area_in_scissor(&gfx->to, at), whole = area(at, 3);
		if (pixels <= 0 || whole <= 0)
			continue;
		pass->pixels += pixels;
		pass->texel_bytes +=
			texel_bytes(gfx, pixels, area(uv, 3) / whole, area(data, 3) / whole);
	}
}

/* Hidden triangles count too: only those that face away are sure not to be shaded. */
void count_mesh(struct gfx *gfx, const struct mesh_pose *pose, enum mesh_faces faces,
		const struct mesh_vertex *vertices, const uint16_t *indices, size_t count)
{
	struct pass *pass = count_draw(gfx, count);
	for (size_t i = 0; pass && i < count; i += 3) {
		struct point a = mesh_project(pose, vertices[indices[i]].at);
		struct point b = mesh_project(pose, vertices[indices[i + 1]].at);
		struct point c = mesh_project(pose, vertices[indices[i + 2]].at);
		bool is_back = (b.x - a.x) * (c.y - a.y) >= (b.y - a.y) * (c.x - a.x);
		if (faces == (is_back ? FACES_FRONT : FACES_BACK)) {
			pass->culled += 3;
			continue;
		}
		const struct destination *to = &gfx->to;
		double pixels = area_in_scissor(to, (struct point[]){destination_pixel(to, a),
								     destination_pixel(to, b),
								     destination_pixel(to, c)});
		pass->pixels += pixels;
		pass->texel_bytes += texel_bytes(gfx, pixels, 0, 0);
	}
}
