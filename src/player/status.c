#include "player/status.h"

#include "base/member.h"
#include "base/param-json.h"
#include "base/problems.h"
#include "control/verbs.h"
#include "media/media.h"
#include "media/saver.h"
#include "player/health.h"
#include "player/outlook.h"
#include "show/size.h"

static const char *state_name(const struct status_parts *parts)
{
	const struct timebase *time = frames_time(parts->frames);
	if (hours_why_dark(parts->hours))
		return hours_why_dark(parts->hours);
	if (!stage_is_open(parts->stage) || !display_output(parts->display)->active)
		return "waiting";
	if (!time->begun || frames_presented(parts->frames) == 0)
		return "starting";
	return playlist_is_empty(parts->playlist)      ? "empty"
	       : idle_audience(parts->idle).attracting ? "attract"
						       : "playing";
}

json_t *status_describe(const struct status_parts *parts)
{
	const struct timebase *time = frames_time(parts->frames);
	const char *title = playlist_show(parts->playlist)->settings.values[SHOW_TITLE].text;
	json_t *status =
		json_pack("{so ss ss so so sI sf}", "name", message_string(unit_name(parts->unit)),
			  "version", VITRINE_VERSION, "state", state_name(parts), "show",
			  message_string(supply_path(parts->supply)), "title",
			  title ? message_string(title) : json_null(), "change",
			  (json_int_t)changes_latest(parts->changes), "uptime_seconds",
			  clock_rough_seconds(timebase_present(time) - time->began));
	g_autoptr(GPtrArray) problems = problems_create();
	json_auto_t *devices = display_list_touch(parts->display);
	if (parts->unit->path)
		json_object_set_new(status, "unit", message_string(parts->unit->path));
	stage_describe(parts->stage, status);
	display_describe(parts->display, status, problems);
	frames_describe(parts->frames, status);
	problems_sample(problems, parts->unit_problems);
	supply_describe(parts->supply, status, problems);
	playlist_list_problems(parts->playlist, problems);
	show_judge_screen(playlist_show(parts->playlist), display_bounds(parts->display), problems);
	hours_list_problems(parts->hours, show_holds_back(playlist_show(parts->playlist)),
			    problems);
	g_autofree char *outlook = g_strcmp0(hours_why_dark(parts->hours), "closed") == 0 ||
						   time->virtual
					   ? NULL
					   : outlook_for_today(playlist_show(parts->playlist),
							       parts->hours);
	if (outlook)
		problems_note(problems, outlook);
	visitors_describe(parts->visitors, devices, status, problems);
	json_object_set_new(status, "screen_on", json_boolean(!hours_why_dark(parts->hours)));
	if (!time->virtual)
		json_object_set_new(status, "live_changes",
				    json_boolean(changes_are_unsaved(parts->changes)));
	if (parts->installs)
		installs_describe(parts->installs, status);
	if (saved_problem(parts->saved))
		problems_note(problems, saved_problem(parts->saved));
	if (parts->media)
		saver_list_problems(media_saver(parts->media), problems);
	if (!time->virtual)
		health_describe(status, problems);
	if (!time->virtual)
		sounding_describe(parts->sounding, status, problems);
	json_t *listed = json_array();
	for (unsigned i = 0; i < problems->len; i++)
		json_array_append_new(listed, message_string(problems->pdata[i]));
	json_object_set_new(status, "problems", listed);
	return status;
}

static json_t *describe_control(const struct zone *zone, const struct settings *group, int index)
{
	const struct param *param = &group->params[index];
	bool inset = zone_section(zone)->is_zone;
	char key[64], value[256];
	scene_settings_key(group, index, key, sizeof key);
	settings_format(group, index, value, sizeof value);
	/* Left out, such a number is not 0: the layer goes by other things. */
	if (!group->values[index].given && !param->initial && param->type != PARAM_FLAG &&
	    param->type != PARAM_COLOR)
		value[0] = '\0';
	json_t *control = param_to_json(param);
	json_object_set_new(control, "key", json_sprintf("%s.%s", zone->name, key));
	json_object_set_new(control, "value", message_string(value));
	if (inset)
		json_object_set_new(
			control, "label",
			json_sprintf("%s: %s", zone->name, member_text_or_null(control, "label")));
	return control;
}

/* Of a zone, only what is particular to it. */
static void add_controls(json_t *controls, const struct zone *zone)
{
	for (int group = zone_section(zone)->is_zone ? GROUP_SCENE : 0;
	     group < zone->settings.count; group++) {
		const struct settings *settings = &zone->settings.groups[group];
		for (int key = 0; key < settings->count; key++)
			if (settings->params[key].flags & (PARAM_LIVE | PARAM_PANEL))
				json_array_append_new(controls,
						      describe_control(zone, settings, key));
	}
}

json_t *status_scenes(const struct show *show, const struct scene *current)
{
	json_t *scenes = json_array();
	for (int i = 0; i < show_length(show); i++) {
		const struct show_scene *scene = show_scene(show, i);
		bool is_current = current && current->show == show && current->index == i;
		json_t *controls = json_array();
		for (int part = 0; is_current && part < current->part_count; part++)
			add_controls(controls, current->parts[part].zone);
		json_array_append_new(scenes,
				      json_pack("{ss ss? sb so}", "name", scene->name, "type",
						scene->type ? scene->type->name : NULL, "current",
						is_current, "controls", controls));
	}
	return scenes;
}
