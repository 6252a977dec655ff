#include "ui/pager.h"

#include <math.h>

#include "base/text.h"

/* In design units. */
static const float DOT = 8, PITCH = 18, PADDING = 6, TRACK = 216, THICKNESS = 4;
enum { MOST_DOTS = 12, QUOTED = 30 };

void pager_put(struct canvas *canvas, int page, int pages, float strip)
{
	if (pages < 2)
		return;
	const struct palette *palette = &canvas->palette;
	float unit = canvas->unit, room = canvas->view.width / 2.0f;
	float dot = fmaxf(roundf(DOT * unit), 2), pitch = fmaxf(roundf(PITCH * unit), dot + 1);
	float padding = ceilf(PADDING * unit), dots = (pages - 1) * pitch + dot;
	bool dotted = pages <= MOST_DOTS && dots <= room;
	float width = dotted ? dots : roundf(fminf(TRACK * unit, room));
	float height = dotted ? dot : fmaxf(roundf(THICKNESS * unit), 1);
	struct box row = {roundf((canvas->view.width - width) / 2),
			  canvas->view.floor -
				  fmaxf(roundf((strip + height) / 2), height + padding),
			  width, height};
	struct color faint = color_mix(palette->plate, palette->text, 0.55f);

	canvas_plate(canvas, box_grow(row, padding), width, color_with_alpha(palette->plate, 0.6f));
	for (int i = 0; dotted && i < pages; i++)
		canvas_plate(canvas, (struct box){row.x + i * pitch, row.y, dot, dot}, dot,
			     i == page ? palette->bright : faint);
	if (dotted)
		return;
	canvas_plate(canvas, row, height, faint);
	row.width = fmaxf(width / pages, 2 * dot);
	row.x += (width - row.width) * page / (pages - 1);
	canvas_plate(canvas, box_grow(row, roundf(unit)), dot, palette->bright);
}

bool pager_warn(const struct canvas *canvas, const struct label *label, const char *text)
{
	const struct layer_env *env = canvas->env;
	if (!label->cut && !label->lacks_glyphs)
		return false;
	g_autofree char *start = text_first(text, QUOTED);
	struct error error;
	settings_blame(
		&env->groups[1], 0, &error, "the caption that begins \"%s\" %s",
		g_strdelimit(start, "\n", ' '),
		label->cut
			? "is too long for its place, and is cut short"
			: "has characters that no font has; put one in the show's fonts/ folder");
	env->calls->warn(env->host, error.text);
	return true;
}
