#include "stage/stacking.h"

#include "stage/transition.h"
#include "ui/overlays.h"

void stacking_init(struct stacking *stacking)
{
	*stacking = (struct stacking){.drawn = g_ptr_array_new(), .targets = g_ptr_array_new()};
}

void stacking_finish(struct stacking *stacking)
{
	for (int role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		layer_finish(&stacking->overlays[role]);
	g_ptr_array_unref(stacking->drawn);
	g_ptr_array_unref(stacking->targets);
}

void stacking_open(struct stacking *stacking, struct layer_env env, bool with_cursor)
{
	static const struct layer_type *const types[ROLE_COUNT] = {
		[ROLE_TRANSITION] = &transition_layer, [ROLE_PHANTOM] = &phantom_layer,
		[ROLE_NOTICE] = &notice_layer,         [ROLE_SERVICE] = &service_layer,
		[ROLE_CURSOR] = &cursor_layer,
	};
	for (enum role role = FIRST_OVERLAY; role < ROLE_COUNT; role++)
		if (role != ROLE_CURSOR || with_cursor)
			layer_init(&stacking->overlays[role], types[role], role, env);
	stacking_list(stacking, NULL);
}

static void add_overlays(struct stacking *stacking, enum role first, enum role end,
			 GPtrArray *layers)
{
	for (enum role role = first; role < end; role++)
		if (stacking->overlays[role].type)
			g_ptr_array_add(layers, &stacking->overlays[role]);
}

void stacking_list(struct stacking *stacking, const struct scene *scene)
{
	GPtrArray *drawn = stacking->drawn, *targets = stacking->targets;
	g_ptr_array_set_size(drawn, 0);
	g_ptr_array_set_size(targets, 0);
	if (scene) {
		scene_list(scene, stacking->parted ? SCENE_BUT_SHARED : SCENE_ALL, drawn);
		scene_list(scene, SCENE_FOR_INPUT, targets);
	}
	add_overlays(stacking, ROLE_TRANSITION, ROLE_TRANSITION + 1, drawn);
	if (scene && stacking->parted)
		scene_list(scene, SCENE_SHARED, drawn);
	add_overlays(stacking, ROLE_TRANSITION + 1, ROLE_COUNT, drawn);
	add_overlays(stacking, FIRST_OVERLAY, ROLE_COUNT, targets);
	for (void **low = targets->pdata, **high = low + targets->len - 1; low < high;
	     low++, high--) {
		void *layer = *low;
		*low = *high;
		*high = layer;
	}
}

void stacking_list_opening(struct stacking *stacking, const struct scene *coming)
{
	g_ptr_array_set_size(stacking->drawn, 0);
	if (coming && scene_own(coming)->layers[SLOT_CAPTION])
		g_ptr_array_add(stacking->drawn, scene_own(coming)->layers[SLOT_CAPTION]);
	add_overlays(stacking, FIRST_OVERLAY, ROLE_COUNT, stacking->drawn);
}

bool stacking_follow(struct stacking *stacking, struct scene *scene)
{
	bool restacked = scene->restacked;
	bool parted = scene->show->head->zone_count > 0 &&
		      transition_is_running(stacking->overlays[ROLE_TRANSITION].self);
	if (!restacked && !scene->reordered && parted == stacking->parted)
		return false;
	if (parted != stacking->parted) {
		g_ptr_array_set_size(stacking->drawn, 0);
		scene_list(scene, SCENE_SHARED, stacking->drawn);
		for (unsigned i = 0; i < stacking->drawn->len; i++) {
			struct layer *layer = stacking->drawn->pdata[i];
			damage_add(&layer->damage, layer->drawn);
		}
	}
	stacking->parted = parted;
	stacking_list(stacking, scene);
	scene->restacked = scene->reordered = false;
	return restacked;
}
