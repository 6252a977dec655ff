#include "compose/focus.h"

#include <xkbcommon/xkbcommon-keysyms.h>

/* One stop, on a walk through all of them from the lowest layer up. */
struct walk {
	const GPtrArray *layers;
	int depth, index;
	struct focus_stop stop; /* its box is on the screen */
};

static struct walk walk_start(const GPtrArray *layers)
{
	return (struct walk){layers, (int)layers->len - 1, -1};
}

static struct layer *layer_of(const struct walk *walk)
{
	return walk->layers->pdata[walk->depth];
}

static bool walk_on(struct walk *walk)
{
	for (; walk->depth >= 0; walk->depth--, walk->index = -1) {
		const struct layer *layer = layer_of(walk);
		if (!layer->deaf && layer->type->stop &&
		    layer->type->stop(layer->self, ++walk->index, &walk->stop)) {
			walk->stop.box.x += layer->place.x;
			walk->stop.box.y += layer->place.y;
			return true;
		}
	}
	return false;
}

static struct walk find_focused(const GPtrArray *layers)
{
	struct walk walk = walk_start(layers);
	while (walk_on(&walk) && !walk.stop.focused)
		continue;
	return walk;
}

int focus_holder(const GPtrArray *layers)
{
	return find_focused(layers).depth;
}

static void set_focus(const struct walk *walk, bool on)
{
	struct layer *layer = layer_of(walk);
	layer->type->focus(layer->self, on ? walk->index : -1);
	if (layer->due)
		*layer->due = true;
}

/* The box as it would lie if the key were Right. */
static struct box facing(struct box box, uint32_t key)
{
	if (key == XKB_KEY_Up || key == XKB_KEY_Down)
		box = (struct box){box.y, box.x, box.height, box.width};
	if (key == XKB_KEY_Up || key == XKB_KEY_Left)
		box.x = -box.x - box.width;
	return box;
}

/* Of going right. A gap to the side counts for more than one ahead, so rows are followed; and
 * what reaches back past the middle of `from` comes last of all. */
static float effort(struct box from, struct box to)
{
	enum { LAST_RESORT = 100000 };
	struct point here = box_centre(from), there = box_centre(to);
	float ahead = there.x - here.x, aside = fabsf(there.y - here.y);
	if (ahead < 1)
		return INFINITY;
	return fmaxf(ahead - (from.width + to.width) / 2, 0) +
	       3 * fmaxf(aside - (from.height + to.height) / 2, 0) + (ahead + 2 * aside) / 10 +
	       (to.x < here.x ? LAST_RESORT : 0);
}

static void move_from(const struct walk *from, uint32_t key)
{
	struct walk best = *from;
	float least = INFINITY;
	for (struct walk walk = walk_start(from->layers); walk_on(&walk);) {
		float needed = effort(facing(from->stop.box, key), facing(walk.stop.box, key));
		if (needed < least) {
			least = needed;
			best = walk;
		}
	}
	set_focus(from, false);
	set_focus(&best, true);
}

static bool enter_menu(const GPtrArray *layers)
{
	struct walk first = {0};
	for (struct walk walk = walk_start(layers); walk_on(&walk);) {
		if (!walk.stop.tile)
			continue;
		if (first.layers) {
			set_focus(&first, true);
			return true;
		}
		first = walk;
	}
	return false;
}

bool focus_steer(const GPtrArray *layers, uint32_t key)
{
	if (key != XKB_KEY_Left && key != XKB_KEY_Right && key != XKB_KEY_Up && key != XKB_KEY_Down)
		return false;
	struct walk from = find_focused(layers);
	if (from.depth < 0)
		return enter_menu(layers);
	if (!from.stop.keeps_arrows)
		move_from(&from, key);
	return !from.stop.keeps_arrows;
}

void focus_summon(const GPtrArray *layers, uint32_t key)
{
	struct walk first = walk_start(layers);
	if ((key == XKB_KEY_Up || key == XKB_KEY_Down) && walk_on(&first))
		set_focus(&first, true);
}
