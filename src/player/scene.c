#include "player/scene.h"

#include "base/log.h"
#include "layer/common.h"
#include "player/state.h"
#include "ui/overlays.h"

enum { MOST_WARNINGS = 1000 };

static void host_go_to(void *host, const char *name)
{
	struct scene *scene = host;
	playlist_ask(scene->player, name);
}

static bool host_has_scene(void *host, const char *name)
{
	const struct scene *scene = host;
	return show_is_direction(name) || show_find(scene->show, name, NULL) >= 0;
}

static void key_changed(struct scene *scene, const struct settings *group)
{
	int index = (int)(group - scene->settings.groups);
	uint32_t widgets = ~0u << (scene->layer_count - scene->widget_count);
	scene->unconfigured |= index == GROUP_COMMON ? ~0u : 1u << (index - GROUP_SCENE) | widgets;
	frame_request(scene->player);
}

static void host_set(void *host, const struct settings *group, int index, const struct value *value)
{
	struct scene *scene = host;
	group->values[index].number = value->number;
	group->values[index].color = value->color;
	group->values[index].given = true;
	scene->visitor_keys[group - scene->settings.groups] |= UINT64_C(1) << index;
	key_changed(scene, group);
}

static void host_warn(void *host, const char *problem)
{
	const struct scene *scene = host;
	GPtrArray *warnings = scene->show->warnings;
	if (warnings->len >= MOST_WARNINGS ||
	    g_ptr_array_find_with_equal_func(warnings, problem, g_str_equal, NULL))
		return;
	g_ptr_array_add(warnings, g_strdup(problem));
	/* A new show's are logged if it is taken. */
	if (scene->show == scene->player->show && scene->player->options->command != COMMAND_CHECK)
		log_problem("%s", problem);
}

static void host_wake(void *host)
{
	const struct scene *scene = host;
	frame_request_from_thread(scene->player);
}

static const struct layer_host host_calls = {host_go_to, host_has_scene, host_set, host_warn,
					     host_wake};

static void add_layer(struct scene *scene, const struct layer_type *type, int group)
{
	struct player *player = scene->player;
	layer_init(&scene->layers[scene->layer_count++], type,
		   (struct layer_env){
			   .gfx = player->gfx,
			   .media = player->media,
			   .folder = scene->folder,
			   .title = scene->title,
			   .scene = scene_name(scene),
			   .settings = &scene->settings.groups[group],
			   .groups = scene->settings.groups,
			   .group_count = scene->settings.count,
			   .offline = player->offline,
			   .calls = &host_calls,
			   .host = scene,
		   });
	scene->widget_count += group == GROUP_COMMON;
}

struct scene *scene_create(struct player *player, struct show *show, int index)
{
	struct scene *scene = g_new(struct scene, 1);
	*scene = (struct scene){.player = player,
				.show = show_ref(show),
				.index = index,
				.folder = g_strdup(show->folder),
				.title = g_strdup(show->settings.values[SHOW_TITLE].text),
				.unconfigured = ~0u,
				.state = LAYER_LOADING};
	quality_meet_scene(player, scene);
	g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);
	if (!scene_settings_init(&scene->settings, show, show_scene(show, index), errors, NULL)) {
		scene->state = LAYER_FAILED;
		error_set(&scene->problem, "%s", (char *)errors->pdata[errors->len - 1]);
		return scene;
	}
	for (int group = GROUP_SCENE; group < scene->settings.count; group++)
		add_layer(scene, scene->settings.types[group], group);
	const struct value *common = scene->settings.groups[GROUP_COMMON].values;
	if (common[COMMON_CAPTION].given || common[COMMON_BUTTON].given)
		add_layer(scene, &caption_layer, GROUP_COMMON);
	if (common[COMMON_PANEL].number != 0)
		add_layer(scene, &panel_layer, GROUP_COMMON);
	return scene;
}

void scene_destroy(struct scene *scene)
{
	if (!scene)
		return;
	while (scene->layer_count > 0)
		layer_finish(&scene->layers[--scene->layer_count]);
	scene_settings_finish(&scene->settings);
	g_clear_pointer(&scene->keys_before, g_array_unref);
	show_unref(scene->show);
	g_free(scene->folder);
	g_free(scene->title);
	g_free(scene);
}

bool scene_check(struct scene *scene)
{
	return !scene->layers[0].type->check || scene->layers[0].type->check(scene->layers[0].self);
}

void scene_reconfigure(struct scene *scene)
{
	if (scene)
		scene->unconfigured = ~0u;
}

static struct color background(const struct scene *scene)
{
	return scene->settings.groups[GROUP_COMMON].values[COMMON_BACKGROUND].color;
}

static void add_status(struct scene *scene, const struct layer_status *status)
{
	scene->wake = MIN(scene->wake, status->wake);
	scene->waiting |= status->waiting || status->state == LAYER_LOADING;
	scene->busy |= status->busy;
	if (status->keep_clear.width > 0)
		scene->keep_clear = status->keep_clear;
	if (status->state == LAYER_FAILED)
		error_set(&scene->problem, "%s", status->problem);
	if (status->state == LAYER_FAILED || status->state == LAYER_LOADING ||
	    scene->state == LAYER_READY)
		scene->state = status->state;
}

void scene_advance(struct scene *scene, int64_t now, bool shown)
{
	if (scene->state == LAYER_FAILED)
		return;
	struct view view = quality_view(scene->player, scene);
	view.background = background(scene);
	uint32_t unconfigured = scene->unconfigured;
	scene->unconfigured = 0;
	struct tick tick = {.now = now, .shown = shown, .keep_clear = scene->keep_clear};
	scene->state = LAYER_READY;
	scene->wake = NEVER;
	scene->waiting = scene->busy = false;
	scene->keep_clear = (struct box){0};
	for (int i = 0; i < scene->layer_count; i++)
		if (unconfigured & 1u << i)
			layer_configure(&scene->layers[i], &view);
	for (int i = 0; i < scene->layer_count && scene->state != LAYER_FAILED; i++) {
		layer_advance(&scene->layers[i], &tick);
		add_status(scene, &scene->layers[i].status);
		tick.over_scene = !scene->layers[0].status.see_through;
	}
}

void scene_stack(struct scene *scene, struct stack *stack)
{
	stack->background = background(scene);
	bool see_through = scene->layers[0].status.see_through;
	for (int behind = 1; behind >= 0; behind--)
		for (int i = 0; i < scene->layer_count; i++)
			if ((see_through && scene->layers[i].type->backdrop) == behind)
				stack->layers[stack->count++] = &scene->layers[i];
}

bool scene_set_live(struct scene *scene, const char *key, const char *text)
{
	int index;
	struct error ignored;
	struct settings *group = scene_settings_find(&scene->settings, key, &index);
	if (!group || !(group->params[index].flags & (PARAM_LIVE | PARAM_PANEL)) ||
	    !settings_parse(group, index, text, scene->folder, 0, &ignored))
		return false;
	scene->visitor_keys[group - scene->settings.groups] &= ~(UINT64_C(1) << index);
	key_changed(scene, group);
	return true;
}

void scene_follow_show(struct scene *scene)
{
	if (!scene)
		return;
	struct scene_settings fresh;
	g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);
	if (scene_settings_init(&fresh, scene->show, show_scene(scene->show, scene->index), errors,
				NULL) &&
	    scene->layer_count > 0)
		scene->settings.groups[GROUP_COMMON].values[COMMON_DURATION].number =
			fresh.groups[GROUP_COMMON].values[COMMON_DURATION].number;
	scene_settings_finish(&fresh);
}

void scene_keep_visitor_keys(struct scene *scene)
{
	for (int group = 0; group < scene->settings.count; group++) {
		const struct settings *settings = &scene->settings.groups[group];
		for (int i = 0; i < settings->count; i++) {
			if (!(scene->visitor_keys[group] & UINT64_C(1) << i))
				continue;
			char key[64], text[64];
			scene_settings_key(settings, i, key, sizeof key);
			settings_format(settings, i, text, sizeof text);
			show_scene_put(show_scene(scene->show, scene->index), key, text,
				       ORIGIN_VISITOR);
		}
		scene->visitor_keys[group] = 0;
	}
}
