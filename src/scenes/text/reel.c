#include "scenes/text/reel.h"

/* At the usual speed, in a second: a ribbon's travel, and what is read of a page. */
static const double EMS = 3.5, MOST_WIDTHS = 0.2, EMS_READ = 5;
static const double LEAST_PAGE_SECONDS = 3, FORESEEN_SECONDS = 1;

enum { USUAL_RATE = 60 };

/* A whole number in each frame at the usual rate. */
static double pixels_a_second(const struct galley *galley, double speed)
{
	double usual = MIN(EMS * galley->size, MOST_WIDTHS * galley->style.area.width);
	return MAX(round(usual * speed / USUAL_RATE), 1) * USUAL_RATE;
}

static int64_t end_of_piece(const struct galley *galley, guint index)
{
	return index + 1 < galley->pieces->len ? galley_piece(galley, index + 1)->start
					       : galley->length;
}

int64_t reel_due(struct reel reel, const struct galley *galley, int64_t now, double speed)
{
	if (galley->style.form == FORM_RIBBON)
		return galley->length ? now : NEVER;
	if (galley->pieces->len < 2)
		return NEVER;
	guint page = galley_piece_at(galley, reel.distance);
	double ems = (double)(end_of_piece(galley, page) - galley_piece(galley, page)->start) /
		     galley->size;
	return reel.moved + clock_from_seconds(MAX(ems / EMS_READ, LEAST_PAGE_SECONDS) / speed);
}

struct reel reel_advance(struct reel reel, const struct galley *galley, int64_t now, double speed)
{
	if (now < reel_due(reel, galley, now, speed))
		return reel;
	if (galley->style.form == FORM_PAGES)
		return (struct reel){end_of_piece(galley, galley_piece_at(galley, reel.distance)) %
					     galley->length,
				     now};
	/* Each step is rounded by itself, and what is left over is dropped. So at any refresh rate
	 * all steps are equal and whole: nothing judders, and no edge is resampled. */
	int64_t step = llround(clock_seconds(now - reel.moved) * pixels_a_second(galley, speed));
	return step > 0 ? (struct reel){(reel.distance + step) % galley->length, now} : reel;
}

/* Goes along a ribbon, and round its end. */
struct walk {
	guint piece;
	int offset; /* from the edge of the view at which reading begins */
};

/* The reel's distance lies a third of the way in, so that the first words can be read. */
static struct walk walk_begin(struct reel reel, const struct galley *galley)
{
	int64_t edge = (reel.distance - galley->style.area.width / 3) % galley->length;
	edge += edge < 0 ? galley->length : 0;
	guint piece = galley_piece_at(galley, edge);
	return (struct walk){piece, (int)(galley_piece(galley, piece)->start - edge)};
}

static struct walk walk_on(struct walk walk, const struct galley *galley)
{
	return (struct walk){(walk.piece + 1) % galley->pieces->len,
			     walk.offset + galley_piece(galley, walk.piece)->rect.width};
}

bool reel_fetch(struct reel reel, struct edition *edition, double speed)
{
	const struct galley *galley = edition_galley(edition);
	if (!galley->pieces->len)
		return true;
	if (galley->style.form != FORM_RIBBON) {
		guint page = galley_piece_at(galley, reel.distance);
		bool ready = edition_fetch(edition, page);
		edition_foresee(edition, (page + 1) % galley->pieces->len);
		return ready;
	}
	int width = galley->style.area.width;
	double horizon = width + FORESEEN_SECONDS * pixels_a_second(galley, speed);
	bool ready = true;
	for (struct walk walk = walk_begin(reel, galley); walk.offset < horizon;
	     walk = walk_on(walk, galley))
		ready &= edition_fetch(edition, walk.piece) || walk.offset >= width;
	return ready;
}

struct rect reel_extent(struct reel reel, const struct galley *galley)
{
	if (!galley->pieces->len)
		return (struct rect){0};
	struct rect rect = galley_piece(galley, galley_piece_at(galley, reel.distance))->rect;
	struct rect area = galley->style.area;
	return galley->style.form == FORM_RIBBON
		       ? (struct rect){area.x, rect.y, area.width, rect.height}
		       : rect;
}

/* As much of it as lies within `extent`. */
static void draw_piece(const struct texture *texture, struct rect place, struct rect extent,
		       struct gfx *gfx)
{
	struct box whole = box_of(place), part = box_of(rect_intersect(place, extent));
	if (texture)
		gfx_copy(gfx, texture, part,
			 (struct box){(part.x - whole.x) / whole.width, 0, part.width / whole.width,
				      1},
			 BLEND_OVER);
}

void reel_draw(struct reel reel, const struct edition *edition, struct gfx *gfx)
{
	const struct galley *galley = edition_galley(edition);
	struct rect extent = reel_extent(reel, galley);
	if (rect_empty(extent))
		return;
	if (galley->style.form != FORM_RIBBON) {
		draw_piece(edition_texture(edition, galley_piece_at(galley, reel.distance)), extent,
			   extent, gfx);
		return;
	}
	for (struct walk walk = walk_begin(reel, galley); walk.offset < extent.width;
	     walk = walk_on(walk, galley)) {
		struct rect place = galley_piece(galley, walk.piece)->rect;
		place.x = extent.x + (galley->leftward ? extent.width - walk.offset - place.width
						       : walk.offset);
		draw_piece(edition_texture(edition, walk.piece), place, extent, gfx);
	}
}
