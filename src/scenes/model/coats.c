#include "scenes/model/coats.h"

#include "gfx/pen.h"
#include "gfx/warmth.h"

#define LAMP_SIZE 0.06f /* as in shaders/model.frag */
#define DARKEST_WHITE 0.15f

static bool glows(const struct coat *coat)
{
	const struct look_material *material = coat->material;
	return material->glow[0] + material->glow[1] + material->glow[2] > 0 &&
	       (material->maps[MAP_GLOW].image == LOOK_NO_IMAGE || coat->found[MAP_GLOW]);
}

static bool is_lost(const struct coat *coat, enum look_map map)
{
	return coat->material->maps[map].image != LOOK_NO_IMAGE && !coat->found[map];
}

static const char *shader_of(const struct coat *coat, enum lighting lighting)
{
	if (lighting == LIGHTING_PEN)
		return "surface-painted";
	bool sheer = coat->material->alpha != ALPHA_OPAQUE;
	bool unlit = lighting == LIGHTING_AUTO ? coat->material->unlit : lighting == LIGHTING_NONE;
	/* With neither its light nor its texture it would be a blank shape. */
	if (unlit && !is_lost(coat, MAP_COLOR))
		return sheer ? "model-unlit-sheer" : "model-unlit";
	if (sheer)
		return "model-sheer";
	return glows(coat) || coat->material->maps[MAP_FINISH].image != LOOK_NO_IMAGE
		       ? "model-mapped"
		       : "model";
}

static bool make_plain(struct texture *texture, struct gfx *gfx, const uint8_t rgba[4],
		       struct error *error)
{
	return texture->id ||
	       texture_init(texture, gfx,
			    &(struct texture_spec){1, 1, .repeat = true, .pixels = rgba}, error);
}

static void add_coats(struct coats *coats, struct gfx *gfx, const struct model *model,
		      enum lighting lighting, bool blended)
{
	const struct model_look *look = model_look(model);
	bool has_inside = !look_mesh(look)->closed;
	for (uint32_t i = 0; i < look->material_count; i++)
		has_inside |= look->materials[i].alpha != ALPHA_OPAQUE;
	for (uint32_t i = 0; i < look->material_count; i++) {
		const struct look_material *material = &look->materials[i];
		if ((material->alpha == ALPHA_BLEND) != blended)
			continue;
		struct coat *coat = &coats->coats[coats->count++];
		*coat = (struct coat){i, material, .shows_back = material->two_sided && has_inside};
		for (int map = 0; map < MAP_COUNT; map++)
			coat->found[map] = model_texture(model, material->maps[map].image);
		coat->program = program_get(gfx, shader_of(coat, lighting));
	}
}

bool coats_init(struct coats *coats, struct gfx *gfx, const struct model *model,
		enum lighting lighting, struct error *error)
{
	coats->count = 0;
	coats->in_pen = lighting == LIGHTING_PEN;
	coats->pen_gain = coats->in_pen ? 1 / fmaxf(model_white(model), DARKEST_WHITE) : 1;
	add_coats(coats, gfx, model, lighting, false);
	coats->solid_count = coats->count;
	add_coats(coats, gfx, model, lighting, true);
	return make_plain(&coats->white, gfx, (uint8_t[]){255, 255, 255, 255}, error) &&
	       make_plain(&coats->satin, gfx, (uint8_t[]){0, 160, 0, 255}, error);
}

void coats_finish(struct coats *coats, struct gfx *gfx)
{
	texture_finish(&coats->white, gfx);
	texture_finish(&coats->satin, gfx);
}

static void set_pen(const struct coats *coats, const struct look_material *material,
		    const float tint[3], struct gfx *gfx)
{
	float gain = coats->pen_gain;
	gfx_set3(gfx, "u_tint", color_luma((struct color){.r = gain * tint[0]}),
		 color_luma((struct color){.g = gain * tint[1]}),
		 color_luma((struct color){.b = gain * tint[2]}));
	/* An unlit scan has its shadows in its colours, and needs only a hint of its form. */
	gfx_set2(gfx, "u_shade", material->unlit ? 0.4f : 1, material->unlit ? 0.78f : PEN_GRAZED);
}

static void use(const struct coats *coats, const struct coat *coat, struct gfx *gfx)
{
	static const char *const samplers[MAP_COUNT] = {"u_texture", "u_finish_map", "u_glow_map"};
	const struct look_material *material = coat->material;
	gfx_use(gfx, coat->program,
		material->alpha == ALPHA_BLEND && !coats->in_pen ? BLEND_OVER : BLEND_NONE);
	for (int map = 0; map < MAP_COUNT; map++) {
		const struct texture *plain =
			map == MAP_FINISH && is_lost(coat, map) ? &coats->satin : &coats->white;
		if (coat->found[map])
			texture_set_reading(coat->found[map], READ_MIPMAP, material->maps[map].wrap,
					    material->maps[map].blocky);
		gfx_bind(gfx, samplers[map], coat->found[map] ?: plain);
	}
	const float *tint = is_lost(coat, MAP_COLOR) ? material->plain : (float[]){1, 1, 1};
	if (coats->in_pen) {
		set_pen(coats, material, tint, gfx);
		return;
	}
	bool matte = material->matte || material->unlit;
	float spread = material->roughness * material->roughness + LAMP_SIZE;
	gfx_set(gfx, "u_tint", tint, 3);
	gfx_set(gfx, "u_glow", glows(coat) && !material->unlit ? material->glow : (float[3]){0}, 3);
	gfx_set3(gfx, "u_finish", material->metal, material->roughness, !matte);
	gfx_set2(gfx, "u_lobe", 2 * spread, 2 / spread);
	gfx_set1(gfx, "u_polish", 0.5f * (1 - material->roughness));
	gfx_set2(gfx, "u_cut", material->cutoff, material->alpha == ALPHA_MASK);
}

static bool are_warm(const struct coats *coats)
{
	for (int i = 0; i < coats->count; i++)
		if (!program_is_warm(coats->coats[i].program))
			return false;
	return true;
}

bool coats_warm(const struct coats *coats, struct gfx *gfx)
{
	if (!are_warm(coats))
		return false;
	for (int i = 0; i < coats->count; i++) {
		use(coats, &coats->coats[i], gfx);
		warmth_expect_mesh(gfx);
	}
	return are_warm(coats);
}

static float nearness(const struct coat *coat, const struct mesh_pose *pose)
{
	const float *at = coat->material->middle;
	return pose->turn[0][2] * at[0] + pose->turn[1][2] * at[1] + pose->turn[2][2] * at[2];
}

/* They are nearly in order from the frame before. */
static void sort_blended(struct coats *coats, const struct mesh_pose *pose)
{
	struct coat *first = coats->coats + coats->solid_count;
	for (struct coat *next = first; next < coats->coats + coats->count; next++) {
		struct coat moved = *next, *place = next;
		for (; place > first && nearness(place - 1, pose) > nearness(&moved, pose); place--)
			*place = place[-1];
		*place = moved;
	}
}

void coats_draw(struct coats *coats, struct gfx *gfx, const struct mesh *mesh,
		const struct mesh_pose *pose)
{
	sort_blended(coats, pose);
	for (const struct coat *coat = coats->coats; coat < coats->coats + coats->count; coat++) {
		use(coats, coat, gfx);
		/* What is solid hides its back, which is then not shaded; what is blended lies over
		 * it. */
		bool back_first = coat->material->alpha == ALPHA_BLEND;
		for (int pass = 0; pass < 2; pass++) {
			bool back = (pass == 0) == back_first;
			if (back && !coat->shows_back)
				continue;
			gfx_set1(gfx, "u_side", back ? -1 : 1);
			mesh_draw_material(mesh, gfx, pose, coat->index,
					   back ? FACES_BACK : FACES_FRONT);
		}
	}
	mesh_spend_depth(gfx);
}
