#include "gfx/warmth.h"

#include "gfx/linker.h"
#include "gfx/mesh.h"
#include "gfx/variant.h"

void warmth_begin(struct gfx *gfx, sd_event *loop, void (*wake)(void *data), void *data)
{
	if (gfx->linker)
		return;
	gfx->linker = linker_create(loop, wake, data);
	for (GList *link = gfx->cold.head; link; link = link->next)
		program_link_soon(link->data);
}

void warmth_end(struct gfx *gfx)
{
	linker_destroy(gfx->linker);
	programs_trim_shelf(gfx, 0);
	g_queue_clear(&gfx->cold);
	json_decref(gfx->misses);
}

bool warmth_is_compiling_for_user(const struct gfx *gfx)
{
	return gfx->linker && linker_jobs_done(gfx->linker) < gfx->last_users_job;
}

void warmth_expect_mesh(struct gfx *gfx)
{
	struct program *program = gfx->program;
	struct variant variant = variant_in_use(gfx, TEXTURE_RGBA, true, true);
	if (!variants_add(program->named, &variant) || !program->warm)
		return;
	program->warm = false;
	g_queue_push_tail(&gfx->cold, program);
}

void warmth_allow_compiling(struct gfx *gfx, bool allowed)
{
	gfx->may_compile = allowed;
}

json_t *warmth_list_misses(const struct gfx *gfx)
{
	return gfx->misses ? json_copy(gfx->misses) : json_array();
}

static void rehearse(struct gfx *gfx, enum texture_format format, bool depth,
		     void (*draw)(void *data, struct gfx *gfx), void *data)
{
	struct texture target = {0};
	struct texture_spec spec = {1, 1, format, .target = true, .depth = depth};
	if (!texture_init(&target, gfx, &spec, &(struct error){0}))
		return;
	gfx_target(gfx, &target, BOX_UNIT);
	gfx_clear(gfx, (struct color){0});
	draw(data, gfx);
	texture_finish(&target, gfx);
	glFlush();
}

void gfx_rehearse(struct gfx *gfx, bool on_screen, void (*draw)(void *data, struct gfx *gfx),
		  void *data)
{
	rehearse(gfx, on_screen ? gfx->screen_format : TEXTURE_RGBA, false, draw, data);
}

static void draw_mesh(struct gfx *gfx)
{
	static const struct mesh_vertex corners[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
	g_autofree struct mesh_data *data =
		mesh_data_create(corners, (struct mesh_paint[3]){0}, 3, (uint32_t[]){0, 1, 2}, 3);
	struct mesh mesh = {0};
	mesh_init(&mesh, gfx, data);
	mesh_draw(&mesh, gfx, &(struct mesh_pose){0});
	mesh_finish(&mesh, gfx);
}

struct rehearsal {
	struct program *program;
	struct variant variant;
};

static void draw_variant(void *data, struct gfx *gfx)
{
	const struct rehearsal *rehearsal = data;
	const struct program *program = rehearsal->program;
	struct texture textures[MAX_SAMPLERS] = {0};
	gfx_use(gfx, rehearsal->program, rehearsal->variant.blend);
	for (int i = 0; i < program->uniform_count; i++) {
		const struct uniform *uniform = &program->uniforms[i];
		struct sampler_kind kind = rehearsal->variant.samplers[uniform->unit];
		struct texture_spec spec = {1, 1, kind.format};
		if (uniform->type != GL_SAMPLER_2D ||
		    !texture_init(&textures[uniform->unit], gfx, &spec, &(struct error){0}))
			continue;
		texture_set_reading(&textures[uniform->unit], READ_NEAREST, kind.wrap, false);
		gfx_bind(gfx, uniform->name, &textures[uniform->unit]);
	}
	if (rehearsal->variant.depth)
		glEnable(GL_DEPTH_TEST);
	if (rehearsal->variant.mesh)
		draw_mesh(gfx);
	else
		gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
	glDisable(GL_DEPTH_TEST);
	for (int unit = 0; unit < MAX_SAMPLERS; unit++)
		texture_finish(&textures[unit], gfx);
}

/* Returns whether it drew. A software renderer keys its code on far more, and so would gain
 * nothing; the books are kept all the same, so that tests see what a GPU would have missed. */
static bool compile_next(struct gfx *gfx, struct program *program)
{
	for (unsigned i = 0; program->id && i < program->named->len; i++) {
		struct variant variant = g_array_index(program->named, struct variant, i);
		if (!variant_meet(program, &variant) || gfx->caps.software)
			continue;
		rehearse(gfx, variant.target, variant.depth, draw_variant,
			 &(struct rehearsal){program, variant});
		return true;
	}
	return false;
}

void warmth_look_ahead(struct gfx *gfx, bool ahead)
{
	gfx->looking_ahead = ahead;
}

static struct program *first_cold(const struct gfx *gfx, bool needed_or_not)
{
	for (GList *link = gfx->linker ? gfx->cold.head : NULL; link; link = link->next)
		if (needed_or_not || ((struct program *)link->data)->needed)
			return link->data;
	return NULL;
}

bool warmth_step(struct gfx *gfx, bool at_rest)
{
	GQueue *cold = &gfx->cold;
	unsigned before = cold->length;
	programs_trim_shelf(gfx, USERS_PROGRAMS_KEPT);
	for (struct program *program;
	     (program = first_cold(gfx, false) ?: first_cold(gfx, at_rest)) && program->linked;) {
		if (compile_next(gfx, program))
			return true;
		program->warm = true;
		g_queue_remove(cold, program);
	}
	return cold->length != before;
}

bool warmth_is_complete(const struct gfx *gfx)
{
	return !first_cold(gfx, false);
}

bool warmth_is_complete_ahead(const struct gfx *gfx)
{
	return !first_cold(gfx, true);
}
