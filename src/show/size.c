#include "show/size.h"

#include "base/problems.h"
#include "show/unit.h"

bool size_parse(const char *text, int *width, int *height)
{
	int across, down, hz;
	if (!text || !unit_parse_mode(text, &across, &down, &hz, &(struct error){0}) ||
	    MIN(across, down) < SMALLEST_SIDE || MAX(across, down) > LARGEST_SIDE)
		return false;
	*width = across;
	*height = down;
	return true;
}

bool size_check(const char *text, struct error *error)
{
	return !*text || size_parse(text, &(int){0}, &(int){0}) ||
	       error_set(error,
			 "size must be such as 1080x1920, each side from %d to %d, not \"%.80s\"",
			 SMALLEST_SIDE, LARGEST_SIDE, text);
}

void size_scale(int *width, int *height, int longer)
{
	int before = MAX(*width, *height);
	*width = MAX(*width * longer / before, SMALLEST_SIDE);
	*height = MAX(*height * longer / before, SMALLEST_SIDE);
}

bool show_size(const struct show *show, int *width, int *height)
{
	return size_parse(show->settings.values[SHOW_SIZE].text, width, height);
}

void show_judge_screen(const struct show *show, struct rect screen, GPtrArray *warnings)
{
	int width, height;
	if (!show_size(show, &width, &height) ||
	    (width - height) * (screen.width - screen.height) >= 0)
		return;
	struct error error;
	settings_blame(
		&show->settings, SHOW_SIZE, &error,
		"the show is designed for %s screen, and this one is %s; if its picture lies on its side, change rotate under [display] in unit.ini",
		height > width ? "an upright" : "a wide", height > width ? "wide" : "upright");
	problems_note(warnings, error.text);
}
