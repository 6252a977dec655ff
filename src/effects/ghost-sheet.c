#include "effects/ghost-sheet.h"

#include <math.h>

#define TURN (2 * (float)M_PI)

#define HEAD 0.7f
#define FLARE 0.14f
#define TIP 0.05f
/* What ghost-sheet.frag adds to the outline: a halo, ripples at the sides, scallops at the hem. */
#define HALO 0.16f
#define RIPPLE 0.03f
#define SCALLOPS 0.06f

#define SHORTEST 1.14f
#define SAG_SHARE 0.5f /* of the dots' drop, which would make it too tall */
#define SHORTEST_TAIL 1.7f
#define TRAIL_SHARE 0.76f
#define LONGEST_TAIL 7.0f

/* Rates are per step. */
#define FULL_FLIGHT_SPEED 0.11f
#define DIVING_SPEED 0.08f
#define TAKING_OFF 0.2f
#define SETTLING 0.09f
#define STRETCHING 0.3f
#define SWINGING 0.4f
#define FASTEST_SWING 0.2f
/* Its own weight: as much as a drop of the dots by this. Most of it is near the head, so that the
 * body stays upright for longer than the tail. */
#define WEIGHT 1.3f
#define SWAY 0.16f
#define FLUTTER 0.45f
/* No bend is tighter than this many of its half widths. */
#define STIFFNESS 1.5f
/* In radians: between two links, and from the head to the hem. */
#define MOST_BEND 0.3f
#define MOST_CURL 2.1f

/* `along` is 0 at the head and 1 at the hem. A tail is widest a little behind the head. */
static float half_width(const struct ghost_sheet *sheet, float along)
{
	float hanging = HEAD + FLARE * along * (0.4f + 0.6f * along);
	float flying = mixf(HEAD, TIP, along * along * (2.2f - 1.2f * along));
	return mixf(hanging, flying, sheet->flight);
}

/* Near enough to a sine of so many turns, and far cheaper. */
static float to_and_fro(float turns)
{
	float phase = turns - roundf(turns);
	return 8 * phase * (1 - 2 * fabsf(phase));
}

/* Likewise atan2f(), to half a degree. */
static float angle_of(float across, float down)
{
	float sum = fabsf(across) + fabsf(down);
	float ratio = sum > 0 ? (fabsf(across) - fabsf(down)) / sum : -1;
	float acute = TURN / 8 + ratio * (0.9754f - 0.19f * ratio * ratio);
	return copysignf(down < 0 ? TURN / 2 - acute : acute, across);
}

static float wanted_lean(const struct ghost_sheet *sheet, const struct sheet_pull *pull, int link)
{
	float along = (float)link / SHEET_LINKS;
	float weight = WEIGHT / SHEET_LINKS * pull->slack * (1.7f - 1.4f * along);
	/* The air bears half of it in flight, and all in a dive, or the tail would lead the way. */
	weight *= (1 - sheet->flight / 2) * (1 - ease(pull->glide.y / DIVING_SPEED));
	struct point from = pull->trail[link], to = pull->trail[link + 1];
	float swing = mixf(SWAY * to_and_fro(pull->sway - 0.35f * along),
			   FLUTTER * to_and_fro(5 * pull->sway - along), sheet->flight);
	return angle_of(to.x - from.x, to.y - from.y + weight) + (pull->breeze ? swing * along : 0);
}

static void swing(struct ghost_sheet *sheet, const struct sheet_pull *pull)
{
	float *leans = sheet->leans;
	for (int i = 0; i < SHEET_LINKS; i++) {
		/* Each link goes round the way that the one above it has gone. */
		float above = leans[i ? i - 1 : 0];
		float wanted = wanted_lean(sheet, pull, i);
		wanted -= TURN * roundf((wanted - above) / TURN);
		leans[i] += clampf(SWINGING * (wanted - leans[i]), -FASTEST_SWING, FASTEST_SWING);
		if (i == 0)
			continue;
		float width = half_width(sheet, (float)i / SHEET_LINKS) + HALO;
		float bend = fminf(sheet->length / SHEET_LINKS / (STIFFNESS * width), MOST_BEND);
		leans[i] = clampf(clampf(leans[i], above - bend, above + bend),
				  leans[0] - MOST_CURL, leans[0] + MOST_CURL);
	}
	float turns = TURN * roundf(leans[0] / TURN);
	for (int i = 0; i < SHEET_LINKS; i++)
		leans[i] -= turns;
}

static struct point stride(struct point from, struct point way, float distance)
{
	return (struct point){from.x + way.x * distance, from.y + way.y * distance};
}

static struct sheet_rib rib_at(struct point middle, struct point way, float down, float reach,
			       float half_width)
{
	return (struct sheet_rib){middle, {way.y * reach, -way.x * reach}, down, reach, half_width};
}

static void lay_ribs(struct ghost_sheet *sheet)
{
	struct sheet_rib *ribs = sheet->ribs;
	struct point at = {0}, way = {sinf(sheet->leans[0]), cosf(sheet->leans[0])};
	for (int i = 0; i < CROWN_RIBS; i++) {
		float angle = TURN / 4 * (float)i / CROWN_RIBS, radius = HEAD + HALO + RIPPLE / 2;
		float down = -radius * cosf(angle);
		*ribs++ = rib_at(stride(at, way, down), way, down, radius * sinf(angle), HEAD);
	}
	for (int i = 0; i <= SHEET_LINKS; i++) {
		float along = (float)i / SHEET_LINKS, width = half_width(sheet, along);
		*ribs++ = rib_at(at, way, along * sheet->length, width + HALO + RIPPLE, width);
		if (i == SHEET_LINKS)
			break;
		way = (struct point){sinf(sheet->leans[i]), cosf(sheet->leans[i])};
		at = stride(at, way, sheet->length / SHEET_LINKS);
	}
	*ribs = rib_at(stride(at, way, SCALLOPS + HALO), way, sheet->length + SCALLOPS + HALO,
		       ribs[-1].reach, ribs[-1].half_width);
}

float ghost_sheet_step(struct ghost_sheet *sheet, const struct sheet_pull *pull)
{
	const struct ghost_sheet before = *sheet;
	float flight = ease(hypotf(pull->glide.x, pull->glide.y) / FULL_FLIGHT_SPEED);
	sheet->flight = mixf(sheet->flight, flight, flight > sheet->flight ? TAKING_OFF : SETTLING);

	float trail = 0;
	for (int i = 0; i < SHEET_LINKS; i++)
		trail += point_distance(pull->trail[i], pull->trail[i + 1]);
	float length = mixf(hypotf(SHORTEST, SAG_SHARE * trail),
			    hypotf(SHORTEST_TAIL, TRAIL_SHARE * trail), sheet->flight);
	length = mixf(sheet->length, fminf(length, LONGEST_TAIL), STRETCHING);
	sheet->length = fmaxf(length, SHORTEST);

	swing(sheet, pull);
	lay_ribs(sheet);
	return fabsf(sheet->length - before.length) + fabsf(sheet->flight - before.flight) +
	       fabsf(sheet->leans[SHEET_LINKS - 1] - before.leans[SHEET_LINKS - 1]);
}
