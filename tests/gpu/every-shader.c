#include <GLES2/gl2.h>
#include <glib.h>
#include <stdio.h>

#include "backend/backend.h"
#include "base/embedded.h"
#include "gfx/context.h"
#include "gfx/mesh.h"
#include "jobs.h"
#include "witness.h"

enum { SIDE = 64, SAMPLERS = 8 };

/* A vertex shader is compiled for the attributes that it is given. */
static void draw(struct gfx *gfx, const struct mesh *mesh)
{
	GLint program;
	glGetIntegerv(GL_CURRENT_PROGRAM, &program);
	if (glGetUniformLocation(program, "u_turn") < 0)
		gfx_quad(gfx, BOX_UNIT, BOX_UNIT);
	else
		mesh_draw_material(mesh, gfx, &(struct mesh_pose){0}, 0, FACES_BOTH);
}

int draw_shaders(const char *pattern, bool listed)
{
	sd_event *loop = NULL;
	struct error error;
	sd_event_new(&loop);
	struct backend_config config = {.width = SIDE, .height = SIDE};
	struct backend *backend =
		headless_backend.create(loop, &config, &(struct backend_listener){0}, &error);
	struct gfx *gfx = backend ? gfx_create(NULL) : NULL;
	struct texture source = {0}, target = {0};
	if (!gfx || !texture_init(&source, gfx, &(struct texture_spec){SIDE, SIDE}, &error) ||
	    !texture_init(&target, gfx, &(struct texture_spec){SIDE, SIDE, .target = true}, &error))
		return fprintf(stderr, "%s\n", error.text), 1;
	for (int unit = 0; unit < SAMPLERS; unit++) {
		glActiveTexture(GL_TEXTURE0 + unit);
		glBindTexture(GL_TEXTURE_2D, source.id);
	}
	g_autofree struct mesh_data *triangle = mesh_data_create(
		(struct mesh_vertex[3]){0}, (struct mesh_paint[3]){0}, 3, (uint32_t[]){0, 1, 2}, 3);
	struct mesh mesh = {0};
	mesh_init(&mesh, gfx, triangle);

	for (const struct embedded_file *file = embedded_shaders; file->name; file++) {
		if (!g_pattern_match_simple(pattern, file->name))
			continue;
		g_autofree char *name = g_strndup(file->name, strlen(file->name) - strlen(".frag"));
		struct program *program = program_get(gfx, name);
		gfx_target(gfx, &target, BOX_UNIT);
		for (enum blend blend = BLEND_NONE; blend <= BLEND_OVER; blend++) {
			gfx_use(gfx, program, blend);
			draw(gfx, &mesh);
		}
		gfx_finish(gfx);
		if (listed)
			printf("%s %d %d %d %d\n", file->name,
			       witness_instructions(file->name, false),
			       witness_instructions(file->name, true),
			       witness_vertex_instructions(file->name, false),
			       witness_vertex_instructions(file->name, true));
	}
	mesh_finish(&mesh, gfx);
	texture_finish(&source, gfx);
	texture_finish(&target, gfx);
	gfx_destroy(gfx);
	headless_backend.destroy(backend);
	sd_event_unref(loop);
	return 0;
}
