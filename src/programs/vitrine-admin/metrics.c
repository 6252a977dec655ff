#include "programs/vitrine-admin/metrics.h"

#include <glib.h>

#include "base/member.h"

/* A list counts its items and a flag is 0 or 1. What the status lacks is left out. */
static const struct metric {
	const char *key, *name, *help;
} metrics[] = {
	{"uptime_seconds", "uptime_seconds", "Time since the player started."},
	{"frames_shown", "frames_shown_total", "Frames shown; a still screen shows no new ones."},
	{"frames_drawn", "frames_drawn_total", "Frames drawn by GL; a clip on a plane needs none."},
	{"fps", "frames_per_second", "The recent frame rate."},
	{"frame_age_seconds", "frame_age_seconds", "Time since the last frame."},
	{"frame_overdue_seconds", "frame_overdue_seconds", "How late a frame that is due is."},
	{"screen_on", "screen_on", "Whether the screen is meant to be on."},
	{"idle_seconds", "idle_seconds", "Time since a visitor last touched the screen."},
	{"visits_today", "visits_today", "Visits since midnight."},
	{"touches_today", "touches_today", "Touches since midnight."},
	{"touch_devices", "touch_devices", "Touchscreens plugged in."},
	{"touch_missing", "touch_missing", "Whether a touchscreen that should be there is not."},
	{"problems", "problems", "Problems listed in the status."},
	{"temperature", "temperature_celsius", "The temperature of the processor."},
	{"undervoltage", "undervoltage", "Whether the power supply is too weak."},
	{"undervoltage_since_boot", "undervoltage_since_boot", "Whether it has been too weak."},
};

static const struct metric screen_counters[] =
	{
		{"visits", "visits_total", "Visits to the screen as a whole."},
		{"touches", "touches_total", "Visitors' touches, clicks and presses."},
		{"seconds", "visit_seconds_total", "Time that visits have lasted."},
},
			   scene_counters[] = {
				   {"visits", "scene_visits_total",
				    "Visits that used this scene; one may use several."},
				   {"touches", "scene_touches_total",
				    "Visitors' touches, clicks and presses in this scene."},
				   {"seconds", "scene_seconds_total",
				    "Time that visitors have spent in this scene."},
};

static void describe_metric(GString *text, const char *name, const char *help)
{
	g_string_append_printf(text, "# HELP vitrine_%s %s\n# TYPE vitrine_%s %s\n", name, help,
			       name, g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void begin_metric(GString *text, const char *name, const char *help)
{
	describe_metric(text, name, help);
	g_string_append_printf(text, "vitrine_%s", name);
}

static void append_label(GString *text, char separator, const char *name, const char *value)
{
	g_autoptr(GString) escaped = g_string_new(value);
	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	g_string_replace(escaped, "\n", "\\n", 0);
	g_string_append_printf(text, "%c%s=\"%s\"", separator, name, escaped->str);
}

static void append_value(GString *text, const json_t *value)
{
	g_string_append_printf(text, " %.15g\n",
			       json_is_array(value)     ? json_array_size(value)
			       : json_is_boolean(value) ? json_is_true(value)
							: json_number_value(value));
}

static void append_metric(GString *text, const struct metric *metric, const json_t *values)
{
	const json_t *value = json_object_get(values, metric->key);
	if (!value || json_is_null(value))
		return;
	begin_metric(text, metric->name, metric->help);
	append_value(text, value);
}

static void append_by_scene(GString *text, const struct metric *metric, json_t *scenes)
{
	const char *name;
	json_t *counts;
	if (json_object_size(scenes) > 0)
		describe_metric(text, metric->name, metric->help);
	json_object_foreach (scenes, name, counts) {
		g_string_append_printf(text, "vitrine_%s", metric->name);
		append_label(text, '{', "scene", name);
		append_value(g_string_append_c(text, '}'), json_object_get(counts, metric->key));
	}
}

char *metrics_format(const char *unit, const json_t *status, const json_t *tally)
{
	GString *text = g_string_new(NULL);
	begin_metric(text, "up", "Whether the player answers.");
	g_string_append_printf(text, " %d\n", status != NULL);

	begin_metric(text, "info", "The unit, and what it is doing.");
	append_label(text, '{', "name", unit);
	append_label(text, ',', "version", VITRINE_VERSION);
	for (const char *const *key = (const char *[]){"scene", "state", "quality", NULL}; *key;
	     key++)
		append_label(text, ',', *key, member_text_or_null(status, *key));
	g_string_append(text, "} 1\n");

	for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
		append_metric(text, &metrics[i], status);
	for (size_t i = 0; i < G_N_ELEMENTS(screen_counters); i++) {
		append_metric(text, &screen_counters[i], tally);
		append_by_scene(text, &scene_counters[i], json_object_get(tally, "scenes"));
	}
	return g_string_free(text, false);
}
