#include "effects/drops.h"

#include <math.h>

/* Between a stroke's drops, in radii. Any closer only costs more; any wider shows as beads. */
#define SPACING 0.45f
/* The area under a dab's profile, in radii. */
#define DAB_SECTION (32 / 35.0f)
/* A tap takes most of the brush's range, and leaves the rest for drops that overlap it. */
#define TAP_WEIGHT 0.8f

static void add(struct drops *drops, struct drop drop, struct rect *area)
{
	if (drops->count == MOST_DROPS) {
		drops->oldest = (drops->oldest + 1) % MOST_DROPS;
		drops->count--;
	}
	drops->ring[(drops->oldest + drops->count++) % MOST_DROPS] = drop;
	*area = rect_union(*area, rect_around(box_about(drop.at, drop.radius)));
}

static void add_stroke(struct drops *drops, const struct drop_style *style,
		       const struct finger *finger, int pointer, int64_t step, struct rect *area)
{
	float length = point_distance(finger->from, finger->at);
	float *speed = &drops->strokes[pointer].speed, *travel = &drops->strokes[pointer].travel;
	*speed = mixf(*speed, length, 0.3f);
	if (length == 0)
		return;

	float pace = fminf(*speed / style->brisk, 1);
	struct drop drop = {.radius = style->radius * (1 - style->swell * (1 - pace)),
			    .weight = style->line * SPACING / DAB_SECTION,
			    .born = step};
	float spacing = SPACING * drop.radius;
	*travel = fminf(*travel, spacing) + length;
	while (*travel >= spacing) {
		*travel -= spacing;
		float along = 1 - *travel / length;
		drop.at = (struct point){mixf(finger->from.x, finger->at.x, along),
					 mixf(finger->from.y, finger->at.y, along)};
		add(drops, drop, area);
	}

	/* A steady push that travels more slowly than its waves makes none. */
	if (pace < 1 && step >= drops->strokes[pointer].next_drip) {
		drops->strokes[pointer].next_drip = step + style->drip_steps;
		add(drops,
		    (struct drop){finger->at, style->radius, style->drips * (1 - pace), step},
		    area);
	}
}

struct rect drops_add(struct drops *drops, const struct drop_style *style,
		      const struct fingers *fingers, int64_t step)
{
	struct rect area = {0};
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++) {
		const struct finger *finger = &fingers->of[pointer];
		int64_t *next_drip = &drops->strokes[pointer].next_drip;
		if (finger->landed) {
			drops->strokes[pointer].travel = drops->strokes[pointer].speed = 0;
			*next_drip = step + style->drip_steps;
			add(drops, (struct drop){finger->from, style->radius, 1, step}, &area);
		}
		add_stroke(drops, style, finger, pointer, step, &area);
		if (finger->lifted && style->lift != 0 && step >= *next_drip)
			add(drops, (struct drop){finger->at, style->radius, style->lift, step},
			    &area);
	}
	return area;
}

int drops_brush(struct drops *drops, const struct drop_style *style, int64_t step,
		struct vertex brush[MOST_DROPS * DAB_VERTICES])
{
	while (drops->count > 0 && step - drops->ring[drops->oldest].born >= style->life) {
		drops->oldest = (drops->oldest + 1) % MOST_DROPS;
		drops->count--;
	}
	int vertices = 0;
	for (int i = 0; i < drops->count; i++) {
		const struct drop *drop = &drops->ring[(drops->oldest + i) % MOST_DROPS];
		if (drop->born > step)
			break;
		float age = (float)(step - drop->born) + 0.5f;
		float push = cosf(2 * (float)M_PI * age / style->period) * (1 - age / style->life);
		waves_dab(brush + vertices, drop->at, drop->radius,
			  TAP_WEIGHT * drop->weight * push);
		vertices += DAB_VERTICES;
	}
	return vertices;
}
