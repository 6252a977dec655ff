#include "gfx/mesh.h"

#include <EGL/egl.h>

#include "gfx/count.h"
#include "gfx/state.h"
#include "gfx/variant.h"

#include <GLES2/gl2ext.h>

enum { VERTICES, INDICES };

void mesh_init(struct mesh *mesh, struct gfx *gfx, const struct mesh_data *data)
{
	mesh_finish(mesh, gfx);
	mesh->data = data;
	gfx->object_count++;
	gfx->counts.upload_bytes += (int64_t)mesh_data_size(data);
	glGenBuffers(2, mesh->buffers);
	glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[VERTICES]);
	glBufferData(GL_ARRAY_BUFFER, mesh_data_vertex_bytes(data), data->vertices, GL_STATIC_DRAW);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[INDICES]);
	glBufferData(GL_ELEMENT_ARRAY_BUFFER, data->index_count * sizeof(uint16_t),
		     mesh_data_indices(data), GL_STATIC_DRAW);
}

void mesh_finish(struct mesh *mesh, struct gfx *gfx)
{
	if (!mesh->data)
		return;
	gfx->object_count--;
	glDeleteBuffers(2, mesh->buffers);
	*mesh = (struct mesh){0};
}

struct point mesh_project(const struct mesh_pose *pose, const float at[3])
{
	float seen[3];
	for (int axis = 0; axis < 3; axis++)
		seen[axis] = pose->turn[0][axis] * at[0] + pose->turn[1][axis] * at[1] +
			     pose->turn[2][axis] * at[2];
	float size = pose->focal_length / (MESH_DISTANCE - seen[2]);
	return (struct point){pose->middle.x + seen[0] * size, pose->middle.y - seen[1] * size};
}

static void point_attribute(int attribute, size_t offset)
{
	glVertexAttribPointer(attribute, 3, GL_FLOAT, false, sizeof(struct mesh_vertex),
			      (const void *)offset);
	glEnableVertexAttribArray(attribute);
}

static void point_at_paints(const struct mesh_data *data, size_t first)
{
	size_t start =
		data->vertex_count * sizeof *data->vertices + first * sizeof(struct mesh_paint);
	glVertexAttribPointer(ATTRIBUTE_UV, 2, GL_FLOAT, false, sizeof(struct mesh_paint),
			      (const void *)(start + offsetof(struct mesh_paint, uv)));
	glVertexAttribPointer(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, true, sizeof(struct mesh_paint),
			      (const void *)(start + offsetof(struct mesh_paint, color)));
	glEnableVertexAttribArray(ATTRIBUTE_UV);
	glEnableVertexAttribArray(ATTRIBUTE_COLOR);
}

/* A tiled GPU would otherwise store it, which is as many bytes again as the picture. */
void mesh_spend_depth(struct gfx *gfx)
{
	static PFNGLDISCARDFRAMEBUFFEREXTPROC discard;
	if (!discard && gfx->caps.discards)
		discard = (void *)eglGetProcAddress("glDiscardFramebufferEXT");
	if (!discard)
		return;
	discard(GL_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH_ATTACHMENT});
	count_depth_unstored(gfx);
}

static void draw_parts(const struct mesh_data *data, struct gfx *gfx, const struct mesh_pose *pose,
		       uint32_t material, enum mesh_faces faces)
{
	size_t first_vertex = 0, first_index = 0;
	for (const struct mesh_part *part = data->parts; part < data->parts + data->part_count;
	     first_vertex += part->vertex_count, first_index += part->index_count, part++) {
		if (part->material != material)
			continue;
		size_t start = first_vertex * sizeof(struct mesh_vertex);
		point_attribute(ATTRIBUTE_POSITION, start + offsetof(struct mesh_vertex, at));
		point_attribute(ATTRIBUTE_DATA, start + offsetof(struct mesh_vertex, normal));
		if (data->painted)
			point_at_paints(data, first_vertex);
		glDrawElements(GL_TRIANGLES, part->index_count, GL_UNSIGNED_SHORT,
			       (const void *)(first_index * sizeof(uint16_t)));
		count_mesh(gfx, pose, faces, data->vertices + first_vertex,
			   mesh_data_indices(data) + first_index, part->index_count);
		gfx->counts.target_bytes +=
			(double)mesh_data_size(data) * part->index_count / data->index_count;
	}
}

void mesh_draw_material(const struct mesh *mesh, struct gfx *gfx, const struct mesh_pose *pose,
			uint32_t material, enum mesh_faces faces)
{
	if (gfx->measured)
		damage_add(gfx->measured, gfx->to.clip);
	if (gfx->measured || !gfx->program->id || rect_empty(gfx->to.scissor))
		return;
	variant_settle_textures(gfx);
	gfx_set(gfx, "u_turn", pose->turn[0], 9);
	gfx_set4(gfx, "u_lens", pose->middle.x, pose->middle.y, pose->focal_length, MESH_DISTANCE);
	gfx->points_at_few = false;
	glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[VERTICES]);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[INDICES]);
	glDisableVertexAttribArray(ATTRIBUTE_UV);
	glEnable(GL_DEPTH_TEST);
	glFrontFace(GL_CW); /* a target's rows run downwards, which mirrors the winding */
	if (faces != FACES_BOTH) {
		glEnable(GL_CULL_FACE);
		glCullFace(faces == FACES_FRONT ? GL_BACK : GL_FRONT);
	}
	glDepthMask(gfx->blend == BLEND_NONE);
	variant_note_draw(gfx, true);
	draw_parts(mesh->data, gfx, pose, material, faces);
	glDepthMask(true);
	glDisableVertexAttribArray(ATTRIBUTE_COLOR);
	glDisable(GL_CULL_FACE);
	glDisable(GL_DEPTH_TEST);
}

void mesh_draw(const struct mesh *mesh, struct gfx *gfx, const struct mesh_pose *pose)
{
	mesh_draw_material(mesh, gfx, pose, 0, mesh->data->closed ? FACES_FRONT : FACES_BOTH);
	mesh_spend_depth(gfx);
}
