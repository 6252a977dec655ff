#include "programs/vitrine-admin/metrics.h"

#include <glib.h>

#include "control/verbs.h"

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
	{"touches_today", "touches_today", "Touches since midnight."},
	{"touch_devices", "touch_devices", "Touchscreens plugged in."},
	{"touch_missing", "touch_missing", "Whether a touchscreen that should be there is not."},
	{"problems", "problems", "Problems listed in the status."},
	{"temperature", "temperature_celsius", "The temperature of the processor."},
	{"undervoltage", "undervoltage", "Whether the power supply is too weak."},
	{"undervoltage_since_boot", "undervoltage_since_boot", "Whether it has been too weak."},
};

static void begin_metric(GString *text, const char *name, const char *help)
{
	g_string_append_printf(text, "# HELP vitrine_%s %s\n# TYPE vitrine_%s %s\nvitrine_%s", name,
			       help, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge",
			       name);
}

static void append_label(GString *text, char separator, const char *name, const char *value)
{
	g_autoptr(GString) escaped = g_string_new(value);
	g_string_replace(escaped, "\\", "\\\\", 0);
	g_string_replace(escaped, "\"", "\\\"", 0);
	g_string_replace(escaped, "\n", "\\n", 0);
	g_string_append_printf(text, "%c%s=\"%s\"", separator, name, escaped->str);
}

char *metrics_format(const char *unit, const json_t *status)
{
	GString *text = g_string_new(NULL);
	begin_metric(text, "up", "Whether the player answers.");
	g_string_append_printf(text, " %d\n", status != NULL);

	begin_metric(text, "info", "The unit, and what it is doing.");
	append_label(text, '{', "name", unit);
	append_label(text, ',', "version", VITRINE_VERSION);
	for (const char *const *key = (const char *[]){"scene", "state", "quality", NULL}; *key;
	     key++)
		append_label(text, ',', *key, message_text(status, *key));
	g_string_append(text, "} 1\n");

	for (const struct metric *each = metrics; each < metrics + G_N_ELEMENTS(metrics); each++) {
		const json_t *value = json_object_get(status, each->key);
		if (!value || json_is_null(value))
			continue;
		begin_metric(text, each->name, each->help);
		g_string_append_printf(text, " %.15g\n",
				       json_is_array(value)     ? json_array_size(value)
				       : json_is_boolean(value) ? json_is_true(value)
								: json_number_value(value));
	}
	return g_string_free(text, false);
}
