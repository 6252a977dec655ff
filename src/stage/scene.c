#include "stage/scene.h"

#include "base/problems.h"
#include "layer/common.h"
#include "ui/overlays.h"

enum { MOST_WARNINGS = 1000 };

static void host_go_to(void *host, const char *name)
{
	const struct scene *scene = host;
	scene->host->go_to(scene->host->data, name);
}

static void host_wake(void *host)
{
	const struct scene *scene = host;
	scene->host->wake(scene->host->data);
}

static bool host_has_scene(void *host, const char *name)
{
	const struct scene *scene = host;
	return show_is_direction(name) || show_find(scene->show, name, NULL) >= 0;
}

static void key_changed(struct scene *scene, const struct settings *group)
{
	int index = (int)(group - scene->settings.groups);
	for (int i = 0; i < scene->layer_count; i++)
		if (index == GROUP_COMMON || i == index - GROUP_SCENE ||
		    scene->layers[i].role == ROLE_WIDGET)
			scene->unconfigured |= 1u << i;
	host_wake(scene);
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
	if (scene->warnings->len < MOST_WARNINGS && problems_note(scene->warnings, problem))
		scene->host->warned(scene->host->data, scene);
}

static const struct layer_host host_calls = {host_go_to, host_has_scene, host_set, host_warn,
					     host_wake};

static void add_layer(struct scene *scene, const struct layer_type *type, int group)
{
	struct layer *layer = &scene->layers[scene->layer_count++];
	layer_init(layer, type,
		   group == GROUP_COMMON  ? ROLE_WIDGET
		   : group == GROUP_SCENE ? ROLE_SCENE
					  : ROLE_EFFECT,
		   (struct layer_env){
			   .gfx = scene->host->gfx,
			   .media = scene->host->media,
			   .worker = scene->host->worker,
			   .folder = scene->folder,
			   .title = scene->title,
			   .scene = scene->name,
			   .house = &scene->house,
			   .settings = &scene->settings.groups[group],
			   .groups = scene->settings.groups,
			   .group_count = scene->settings.count,
			   .offline = scene->host->offline,
			   .calls = &host_calls,
			   .host = scene,
		   });
	layer->deaf = true;
}

/* With its settings, and no layers yet. */
static struct scene *scene_new(const struct scene_host *host, const struct show *show, int index)
{
	struct scene *scene = g_new(struct scene, 1);
	*scene = (struct scene){.host = host,
				.show = show_ref(show),
				.index = index,
				.folder = g_strdup(show->folder),
				.title = g_strdup(show->settings.values[SHOW_TITLE].text),
				.name = g_strdup(show_scene(show, index)->name),
				.warnings = problems_create(),
				.unconfigured = ~0u,
				.state = LAYER_LOADING};
	const struct value *values = show->settings.values;
	scene->house = (struct house_style){g_intern_string(values[SHOW_LANGUAGE].text),
					    g_intern_string(values[SHOW_FONT].text),
					    values[SHOW_TEXT].color, values[SHOW_ACCENT].color};
	g_autoptr(GPtrArray) errors = problems_create();
	if (!scene_settings_init(&scene->settings, show, show_scene(show, index), errors, NULL)) {
		scene->state = LAYER_FAILED;
		error_set(&scene->problem, "%s", (char *)errors->pdata[errors->len - 1]);
	}
	return scene;
}

struct scene *scene_create(const struct scene_host *host, const struct show *show, int index)
{
	struct scene *scene = scene_new(host, show, index);
	if (scene->state == LAYER_FAILED)
		return scene;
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
	g_ptr_array_unref(scene->warnings);
	g_free(scene->name);
	show_unref(scene->show);
	g_free(scene->folder);
	g_free(scene->title);
	g_free(scene);
}

void scene_foresee_effects(const struct scene_host *host, const struct show *show, int index,
			   struct view view)
{
	struct scene *scene = scene_new(host, show, index);
	for (int group = GROUP_EFFECTS;
	     scene->state != LAYER_FAILED && group < scene->settings.count; group++)
		add_layer(scene, scene->settings.types[group], group);
	scene_configure(scene, view);
	scene_destroy(scene);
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

struct color scene_background(const struct scene *scene)
{
	return scene->settings.groups[GROUP_COMMON].values[COMMON_BACKGROUND].color;
}

int64_t scene_duration(const struct scene *scene)
{
	return clock_from_seconds(
		scene->settings.groups[GROUP_COMMON].values[COMMON_DURATION].number);
}

static void add_status(struct scene *scene, const struct layer_status *status)
{
	scene->wake = MIN(scene->wake, status->wake);
	scene->waiting |= status->waiting || status->state == LAYER_LOADING;
	scene->busy |= status->busy;
	scene->wants_pause &= status->state != LAYER_LOADING || status->wants_pause;
	if (status->keep_clear.width > 0)
		scene->keep_clear = status->keep_clear;
	if (status->covers.width > 0)
		scene->covered = status->covers;
	if (status->state == LAYER_FAILED)
		error_set(&scene->problem, "%s", status->problem);
	if (status->state == LAYER_FAILED || status->state == LAYER_LOADING ||
	    scene->state == LAYER_READY)
		scene->state = status->state;
}

void scene_configure(struct scene *scene, struct view view)
{
	if (scene->state == LAYER_FAILED)
		return;
	view.background = scene_background(scene);
	view.reach = (int)((1 - scene->show->settings.values[SHOW_REACH].number) * view.height);
	uint32_t unconfigured = scene->unconfigured;
	scene->unconfigured = 0;
	for (int i = 0; i < scene->layer_count; i++)
		if (unconfigured & 1u << i)
			layer_configure(&scene->layers[i], &view);
}

void scene_hold(struct scene *scene)
{
	if (scene->state != LAYER_FAILED)
		scene->state = LAYER_LOADING;
	scene->wake = NEVER;
	scene->wants_pause = false;
}

void scene_advance(struct scene *scene, struct tick tick)
{
	if (scene->state == LAYER_FAILED)
		return;
	tick.keep_clear = scene->keep_clear;
	tick.covered = scene->covered;
	scene->state = LAYER_READY;
	scene->wake = NEVER;
	scene->waiting = scene->busy = false;
	scene->wants_pause = true;
	scene->keep_clear = scene->covered = (struct box){0};
	for (int i = 0; i < scene->layer_count && scene->state != LAYER_FAILED; i++) {
		layer_advance(&scene->layers[i], &tick);
		add_status(scene, &scene->layers[i].status);
		tick.over_scene = !scene->layers[0].status.see_through;
		tick.scene = &scene->layers[0].status;
		tick.stirred |= scene->layers[i].status.damage.count > 0;
	}
	scene->wants_pause &= scene->state == LAYER_LOADING;
	for (int i = 0; i < scene->layer_count; i++)
		scene->layers[i].deaf = !scene_is_drawable(scene);
}

void scene_stack(struct scene *scene, GPtrArray *layers)
{
	bool see_through = scene->layers[0].status.see_through;
	for (int behind = 1; behind >= 0; behind--)
		for (int i = 0; i < scene->layer_count; i++)
			if ((see_through && scene->layers[i].type->backdrop) == behind)
				g_ptr_array_add(layers, &scene->layers[i]);
}

bool scene_set_live(struct scene *scene, const char *key, const char *text, bool by_visitor)
{
	int index;
	struct settings *group = scene_settings_find(&scene->settings, key, &index);
	if (!group || !(group->params[index].flags & (PARAM_LIVE | PARAM_PANEL)) ||
	    !settings_parse(group, index, text, scene->folder, 0, &(struct error){0}))
		return false;
	uint64_t *keys = &scene->visitor_keys[group - scene->settings.groups];
	*keys = (*keys & ~(UINT64_C(1) << index)) | (uint64_t)by_visitor << index;
	key_changed(scene, group);
	return true;
}

void scene_forget_visitors(struct scene *scene)
{
	memset(scene->visitor_keys, 0, sizeof scene->visitor_keys);
}

void scene_follow(struct scene *scene, const struct show *show)
{
	if (!scene || scene->show->edition != show->edition)
		return;
	show_replace(&scene->show, show_ref(show));
	struct scene_settings fresh;
	g_autoptr(GPtrArray) errors = problems_create();
	if (scene_settings_init(&fresh, show, show_scene(show, scene->index), errors, NULL) &&
	    scene->layer_count > 0)
		scene->settings.groups[GROUP_COMMON].values[COMMON_DURATION].number =
			fresh.groups[GROUP_COMMON].values[COMMON_DURATION].number;
	scene_settings_finish(&fresh);
}

void scene_each_changed_key(const struct scene *scene, bool overrides, key_function *each,
			    void *data)
{
	const struct show_scene *written = show_scene(scene->show, scene->index);
	for (int group = 0; group < scene->settings.count; group++) {
		const struct settings *settings = &scene->settings.groups[group];
		for (int i = 0; i < settings->count; i++) {
			bool by_visitor = scene->visitor_keys[group] & UINT64_C(1) << i;
			if (!by_visitor && !(overrides && settings->params[i].flags & PARAM_PANEL))
				continue;
			char key[64], text[64];
			scene_settings_key(settings, i, key, sizeof key);
			settings_format(settings, i, text, sizeof text);
			if (by_visitor || show_scene_entry(written, key, true))
				each(data, key, text);
		}
	}
}
