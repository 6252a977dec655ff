#include "ui/service/report-page.h"

#include <math.h>

#include "base/member.h"
#include "ui/widgets.h"

/* In design units. */
static const float TEXT_SIZE = 22, NAME_WIDTH = 132, VERDICT_WIDTH = 130, PADDING = 6;

struct look {
	const char *verdict, *word;
	struct color color;
};

static const struct label *wrapped(struct canvas *canvas, const char *text, int weight,
				   struct box area)
{
	return canvas_label(canvas, text,
			    (struct label_style){TEXT_SIZE * canvas->unit, weight, area.width,
						 area.height * 0.45f});
}

static char *title_of(const char *name)
{
	return g_str_equal(name, "cec") || !*name
		       ? g_ascii_strup(name, -1)
		       : g_strdup_printf("%c%s", g_ascii_toupper(*name), name + 1);
}

/* At `*y`, which it moves on. False if it would overrun the area. */
static bool compose_check(struct canvas *canvas, const json_t *check, const struct look *look,
			  struct box area, float *y)
{
	float unit = canvas->unit, padding = PADDING * unit, indent = NAME_WIDTH * unit;
	float text_indent = indent + VERDICT_WIDTH * unit;
	struct box text = {area.x + text_indent, *y + padding, area.width - text_indent,
			   area.height};
	g_autofree char *title = title_of(member_text(check, "name"));
	const struct label *name = wrapped(canvas, title, REGULAR, area);
	const struct label *finding = wrapped(canvas, member_text(check, "finding"), MEDIUM, text);
	const struct label *advice =
		*member_text(check, "advice")
			? wrapped(canvas, member_text(check, "advice"), REGULAR, text)
			: NULL;
	float bottom = text.y + finding->height + (advice ? advice->height : 0) + padding;

	if (bottom > area.y + area.height && *y > area.y)
		return false;

	struct box line = {area.x, text.y, area.width, name->height};

	canvas_plate(canvas, (struct box){area.x, *y, area.width, fmaxf(unit, 1)}, 0, UI_RAISED);
	canvas_put(canvas, name, line, ALIGN_LEFT, UI_QUIET);
	line.x += indent;
	canvas_put(canvas, wrapped(canvas, look->word, SEMIBOLD, area), line, ALIGN_LEFT,
		   look->color);
	text.height = finding->height;
	canvas_put(canvas, finding, text, ALIGN_LEFT, UI_LIGHT);
	if (advice)
		canvas_put(canvas, advice,
			   (struct box){text.x, text.y + text.height, text.width, advice->height},
			   ALIGN_LEFT, look->color);
	*y = bottom;
	return true;
}

int report_page_compose(struct canvas *canvas, const json_t *report, int first, struct box area)
{
	const struct look looks[] = {{"fault", "Fault", UI_BAD},
				     {"warning", "Warning", UI_ACCENT},
				     {"unknown", "Unknown", UI_QUIET},
				     {"ok", "OK", UI_GOOD}};
	float y = area.y;
	int place = 0;

	for (const struct look *look = looks; look < looks + G_N_ELEMENTS(looks); look++) {
		size_t i;
		const json_t *check;

		json_array_foreach (json_object_get(report, "checks"), i, check) {
			if (!g_str_equal(member_text(check, "verdict"), look->verdict))
				continue;
			if (place >= first && !compose_check(canvas, check, look, area, &y))
				return place;
			place++;
		}
	}
	return 0;
}
