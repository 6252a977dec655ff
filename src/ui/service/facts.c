#include "ui/service/facts.h"

#include <math.h>

#include "base/member.h"
#include "ui/widgets.h"

/* In design units. */
static const float TEXT_SIZE = 23, NAME_WIDTH = 190;

static int whole(const json_t *object, const char *key)
{
	return (int)lround(member_number(object, key));
}

static void add(GString *words, const char *part)
{
	if (*part)
		g_string_append_printf(words, "%s%s", words->len ? ", " : "", part);
}

static void add_each(GString *words, const json_t *strings)
{
	for (size_t i = 0; i < json_array_size(strings); i++)
		if (json_is_string(json_array_get(strings, i)))
			add(words, json_string_value(json_array_get(strings, i)));
}

static void add_count(GString *words, int count, const char *noun, const char *plural)
{
	g_autofree char *part = g_strdup_printf("%d %s", count, count == 1 ? noun : plural);

	add(words, part);
}

static void word_show(GString *words, const json_t *status)
{
	g_autofree char *scene = g_strdup_printf("scene “%s”", member_text(status, "scene"));

	add(words, member_text(status, "title"));
	add(words, *member_text(status, "scene") ? scene : "nothing is playing");
}

static void word_screen(GString *words, const json_t *status)
{
	add(words, member_text(status, "output"));
	add(words, member_text(status, "mode"));
	if (whole(status, "rotate"))
		g_string_append_printf(words, ", turned by %d°", whole(status, "rotate"));
}

static void word_graphics(GString *words, const json_t *status)
{
	g_autofree char *quality = g_strconcat(member_text(status, "quality"), " quality", NULL);

	add(words, quality);
	add(words, member_text(status, "gpu"));
}

static void word_touch(GString *words, const json_t *status)
{
	add_each(words, json_object_get(status, "touch_devices"));
	if (!words->len)
		add(words, "no touchscreen found");
	add_count(words, whole(status, "touches_today"), "touch today", "touches today");
}

static void word_board(GString *words, const json_t *status)
{
	const json_t *undervoltage = json_object_get(status, "undervoltage");

	if (json_is_number(json_object_get(status, "temperature")))
		g_string_append_printf(words, "%d °C", whole(status, "temperature"));
	if (json_is_boolean(undervoltage))
		add(words, json_is_true(undervoltage) ? "the power supply is too weak"
			   : member_is_true(status, "undervoltage_since_boot")
				   ? "the power supply has been too weak"
				   : "the power supply is good");
}

static void word_network(GString *words, const json_t *status)
{
	add_each(words, json_object_get(status, "addresses"));
}

static void word_running(GString *words, const json_t *status)
{
	int minutes = whole(status, "uptime_seconds") / 60, hours = minutes / 60;

	if (hours >= 24)
		add_count(words, hours / 24, "day", "days");
	if (hours > 0)
		add_count(words, hours % 24, "hour", "hours");
	if (hours < 24)
		add_count(words, minutes % 60, "minute", "minutes");
	add(words, "Vitrine " VITRINE_VERSION);
}

static void compose_fact(struct canvas *canvas, const char *name, const char *text, struct box line)
{
	float indent = NAME_WIDTH * canvas->unit;

	canvas_text(canvas, name, TEXT_SIZE, REGULAR, line, ALIGN_LEFT, UI_QUIET);
	line.x += indent;
	line.width -= indent;
	canvas_text(canvas, text, TEXT_SIZE, MEDIUM, line, ALIGN_LEFT, UI_LIGHT);
}

static void compose_problems(struct canvas *canvas, const json_t *problems, struct box line,
			     float bottom)
{
	size_t count = json_array_size(problems);
	float unit = canvas->unit, pitch = line.height, gap = pitch - 1.25f * TEXT_SIZE * unit;

	canvas_text(canvas, "Problems", TEXT_SIZE, REGULAR, line, ALIGN_LEFT, UI_QUIET);
	line.x += NAME_WIDTH * unit;
	line.width -= NAME_WIDTH * unit;
	if (count == 0)
		canvas_text(canvas, "None", TEXT_SIZE, MEDIUM, line, ALIGN_LEFT, UI_GOOD);
	for (size_t i = 0; i < count; i++) {
		const char *text = json_string_value(json_array_get(problems, i));
		float room = bottom - line.y - (i + 1 < count ? pitch : 0);

		if (room < pitch && i > 0) {
			g_autofree char *more = g_strdup_printf("and %zu more", count - i);

			line.height = pitch;
			canvas_text(canvas, more, TEXT_SIZE, REGULAR, line, ALIGN_LEFT, UI_QUIET);
			break;
		}

		struct label_style style = {TEXT_SIZE * unit, MEDIUM, line.width,
					    fminf(room - gap, 3 * pitch)};
		const struct label *label = canvas_label(canvas, text ? text : "", style);

		line.height = label->height + gap;
		canvas_put(canvas, label, line, ALIGN_LEFT, UI_BAD);
		line.y += line.height;
	}
}

void facts_compose(struct canvas *canvas, const json_t *status, struct box area)
{
	static const struct {
		const char *name;
		void (*word)(GString *words, const json_t *status);
	} facts[] = {
		{"Show", word_show},       {"Screen", word_screen}, {"Graphics", word_graphics},
		{"Touch", word_touch},     {"Board", word_board},   {"Network", word_network},
		{"Running", word_running},
	};
	struct box line = {area.x, area.y, area.width,
			   clampf(area.height / 12, 34 * canvas->unit, 48 * canvas->unit)};

	for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
		g_autoptr(GString) words = g_string_new(NULL);

		facts[i].word(words, status);
		if (words->len) {
			compose_fact(canvas, facts[i].name, words->str, line);
			line.y += line.height;
		}
	}
	compose_problems(canvas, json_object_get(status, "problems"), line, area.y + area.height);
}
