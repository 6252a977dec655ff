#include "scenes/draw/brush.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "base/clock.h"

/* In shares of the brush's size. */
#define LANDING_RADIUS 0.4f
#define TIP_RADIUS 0.3f
#define LEAST_STEP 0.25f /* under the tip's radius, so that the finger is always on paint */
#define TAPER_LENGTH 3.0f
#define LANDING_LENGTH 5.0f

#define TAPER_SLOPE 0.25f
#define TAPER_TIME (70 * MILLISECOND)
#define AT_REST_AFTER (50 * MILLISECOND)
#define PRESSING_SECONDS 0.2f
#define SPEED_SECONDS 0.06f /* over which it is averaged */
#define BRISK 1500.0f       /* pixels a second, at which a stroke is a quarter thinner */
#define CORNER_COSINE 0.35f
#define FLATNESS 0.2f     /* pixels by which a dash may stray from its curve */
enum { MOST_DASHES = 8 }; /* between two samples */

static struct node *tip_of(struct brush *brush)
{
	return &brush->nodes[brush->count - 1];
}

static float radius_of(const struct brush *brush)
{
	if (brush->erases)
		return brush->size;
	return brush->size * mixf(LANDING_RADIUS, 1, brush->pressure * (2 - brush->pressure)) *
	       (1 - 0.5f * brush->speed / (brush->speed + BRISK));
}

static void lay(const struct brush *brush, struct node from, struct node to, int64_t now)
{
	sheet_lay(brush->sheet, brush->pen,
		  &(struct dash){from.at, to.at, from.radius, to.radius, from.travel}, now);
}

static void fill_out_one(struct brush *brush, int64_t now)
{
	lay(brush, brush->nodes[0], brush->nodes[1], now);
	memmove(brush->nodes, brush->nodes + 1, --brush->count * sizeof *brush->nodes);
}

static void add_node(struct brush *brush, struct point at, float radius, int64_t time)
{
	if (brush->count == MOST_NODES)
		fill_out_one(brush, time);
	const struct node *tip = tip_of(brush);
	brush->nodes[brush->count++] =
		(struct node){at, radius, tip->travel + point_distance(tip->at, at), time};
	brush->unlaid = true;
}

static struct node tapered(struct brush *brush, int index)
{
	struct node node = brush->nodes[index];
	const struct node *tip = tip_of(brush);
	float finest = MAX(TIP_RADIUS * brush->size,
			   tip->radius - TAPER_SLOPE * (tip->travel - brush->nodes[0].travel));
	if (index > 0)
		node.radius = MIN(node.radius, finest + TAPER_SLOPE * (tip->travel - node.travel));
	return node;
}

static void fill_out(struct brush *brush, int64_t now)
{
	while (brush->count > 1 &&
	       (brush->erases || now - brush->nodes[1].time > TAPER_TIME ||
		tip_of(brush)->travel - brush->nodes[1].travel > TAPER_LENGTH * brush->size))
		fill_out_one(brush, now);
}

/* Whether one dash between two nodes of the tip stays inside the stroke that is to come. */
static bool may_cut_across(struct brush *brush, int first, int last)
{
	struct node from = tapered(brush, first), to = tapered(brush, last);
	for (const struct node *node = brush->nodes + first + 1; node < brush->nodes + last;
	     node++) {
		float share = (node->travel - from.travel) / MAX(to.travel - from.travel, FLATNESS);
		struct point on = {mixf(from.at.x, to.at.x, share),
				   mixf(from.at.y, to.at.y, share)};
		if (point_distance(on, node->at) + mixf(from.radius, to.radius, share) >
		    node->radius + FLATNESS)
			return false;
	}
	return true;
}

/* It is laid again in each frame, so until it is `final` it takes as few dashes as it can. */
static void lay_tip(struct brush *brush, bool final, int64_t now)
{
	for (int first = 0, last; first < brush->count - 1; first = last) {
		last = final ? first + 1 : brush->count - 1;
		while (!may_cut_across(brush, first, last))
			last = (first + last) / 2;
		lay(brush, tapered(brush, first), tapered(brush, last), now);
	}
	brush->unlaid = false;
}

void brush_land(struct brush *brush, struct sheet *sheet, int pen, struct pigment pigment,
		float size, struct point at, int64_t time)
{
	brush_lift(brush, time);
	*brush = (struct brush){sheet, pen, size, !pigment.rgba[3], at, .count = 1};
	/* No two strokes have their streaks in the same places. */
	float travel = fmodf(fabsf(at.x * 7 + at.y * 13), 1000);
	brush->nodes[0] = (struct node){at, radius_of(brush), travel, time};
	sheet_begin(sheet, pen, pigment);
	lay(brush, brush->nodes[0], brush->nodes[0], time);
}

static void feel(struct brush *brush, float distance, int64_t time)
{
	float seconds = (float)clock_seconds(MAX(time - tip_of(brush)->time, 0));
	brush->speed = (brush->speed * SPEED_SECONDS + distance) / (SPEED_SECONDS + seconds);
	brush->pressure += distance / (LANDING_LENGTH * brush->size) + seconds / PRESSING_SECONDS;
	brush->pressure = MIN(brush->pressure, 1);
}

static struct point unit(float x, float y)
{
	float length = hypotf(x, y);
	return (struct point){x / length, y / length};
}

static float hermite(float from, float leaving, float to, float arriving, float t)
{
	return mixf(from, to, ease(t)) + t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

/* It leaves as the curve before it arrived. How it arrives is foreseen from the last three
 * samples, since to wait for the next would leave the paint a frame behind the finger. */
static void curve_to(struct brush *brush, struct point at, int64_t time)
{
	struct node from = *tip_of(brush);
	float length = point_distance(from.at, at);
	struct point chord = unit(at.x - from.at.x, at.y - from.at.y), before = brush->chord;
	struct point leaving = chord, arriving = chord;
	if (chord.x * before.x + chord.y * before.y > CORNER_COSINE) {
		float share = length / (length + brush->chord_length);
		leaving = brush->heading;
		arriving = unit(chord.x + (chord.x - before.x) * share,
				chord.y + (chord.y - before.y) * share);
	}
	float bulge =
		length * (point_distance(leaving, chord) + point_distance(arriving, chord)) / 8;
	int dashes = CLAMP((int)ceilf(sqrtf(bulge / FLATNESS)), 1, MOST_DASHES);
	feel(brush, length, time);
	for (int i = 1; i <= dashes; i++) {
		float t = (float)i / dashes;
		struct point on = {
			hermite(from.at.x, leaving.x * length, at.x, arriving.x * length, t),
			hermite(from.at.y, leaving.y * length, at.y, arriving.y * length, t)};
		add_node(brush, on, mixf(from.radius, radius_of(brush), t), time);
	}
	brush->chord = chord;
	brush->chord_length = length;
	brush->heading = arriving;
	brush->moved = true;
}

void brush_move(struct brush *brush, struct point at, int64_t time)
{
	if (!brush->sheet)
		return;
	brush->finger = at;
	/* A fast mouse reports many times a frame; short steps are left to add up. */
	if (point_distance(tip_of(brush)->at, at) >= MAX(LEAST_STEP * brush->size, 1))
		curve_to(brush, at, time);
}

void brush_lift(struct brush *brush, int64_t time)
{
	if (!brush->sheet)
		return;
	if (!brush->moved) {
		struct node dab = *tip_of(brush);
		dab.radius = brush->size;
		lay(brush, dab, dab, time);
	} else if (point_distance(tip_of(brush)->at, brush->finger) > 0.5f) {
		curve_to(brush, brush->finger, time);
	}
	fill_out(brush, time);
	lay_tip(brush, true, time);
	sheet_end(brush->sheet, brush->pen);
	brush->sheet = NULL;
}

bool brush_update(struct brush *brush, int64_t now)
{
	if (!brush->sheet)
		return false;
	/* Under a finger that rests, the paint spreads to the brush's size. */
	bool thin = tip_of(brush)->radius < brush->size - FLATNESS;
	if (thin && now - tip_of(brush)->time > AT_REST_AFTER) {
		feel(brush, 0, now);
		add_node(brush, tip_of(brush)->at, radius_of(brush), now);
	}
	fill_out(brush, now);
	if (brush->unlaid)
		lay_tip(brush, false, now);
	return thin || brush->count > 1;
}
