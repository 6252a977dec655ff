#include "programs/vitrine-load/sketch-hatch.h"

/* In pitches. */
static const float STEP = 1, NEAREST = 0.68f, SEED_ROOM = 0.92f, WIDEST = 1.7f, MARGIN = 2;
enum { FEWEST_KNOTS = 3, MOST_IDLE = 8, MOST_KNOTS = 2000, NONE = -1 };

struct hatching {
	struct hatch_spec spec;
	struct point turn;
	GArray *strokes;
	/* Each square of a pitch lists the knots in it. */
	int columns, rows, *first_in;
	GArray *next;
};

static int square_of(const struct hatching *hatching, float at, int count)
{
	return (int)clampf(at / hatching->spec.pitch + MARGIN, 0, count - 1);
}

static struct rect squares_about(const struct hatching *hatching, struct point at, float reach)
{
	int x = square_of(hatching, at.x - reach, hatching->columns);
	int y = square_of(hatching, at.y - reach, hatching->rows);
	return (struct rect){x, y, square_of(hatching, at.x + reach, hatching->columns) - x + 1,
			     square_of(hatching, at.y + reach, hatching->rows) - y + 1};
}

static int *list_at(const struct hatching *hatching, struct point at)
{
	struct rect square = squares_about(hatching, at, 0);
	return &hatching->first_in[square.y * hatching->columns + square.x];
}

static void enlist(struct hatching *hatching, int first)
{
	g_array_set_size(hatching->next, hatching->strokes->len);
	for (int i = first; i < (int)hatching->strokes->len; i++) {
		int *list = list_at(hatching, knots_of(hatching->strokes)[i].at);
		g_array_index(hatching->next, int, i) = *list;
		*list = i;
	}
}

static bool is_free(const struct hatching *hatching, struct point at, float room)
{
	const struct plane *tone = hatching->spec.tone;
	float pitch = hatching->spec.pitch;
	if (!box_holds(box_grow((struct box){0, 0, tone->width, tone->height}, MARGIN * pitch), at))
		return false;
	room *= pitch;
	struct rect squares = squares_about(hatching, at, room);
	for (int y = squares.y; y < squares.y + squares.height; y++) {
		for (int x = squares.x; x < squares.x + squares.width; x++) {
			for (int i = hatching->first_in[y * hatching->columns + x]; i != NONE;
			     i = g_array_index(hatching->next, int, i)) {
				struct point gap =
					point_between(at, knots_of(hatching->strokes)[i].at);
				if (point_dot(gap, gap) < room * room)
					return false;
			}
		}
	}
	return true;
}

static struct point way_at(const struct hatching *hatching, struct point at, struct point sense)
{
	struct point flow = flow_at(hatching->spec.flow, at), turn = hatching->turn;
	struct point way = {flow.x * turn.x - flow.y * turn.y, flow.x * turn.y + flow.y * turn.x};
	return point_dot(way, sense) < 0 ? (struct point){-way.x, -way.y} : way;
}

static bool is_wanted(const struct hatching *hatching, struct point at)
{
	return plane_at(hatching->spec.tone, at) >= hatching->spec.least_tone;
}

static bool is_ruled(const struct hatching *hatching, struct point at)
{
	return hatching->spec.turn == 0 && flow_is_level(hatching->spec.flow, at);
}

/* Level strokes keep to these, or a sky would show bands of other spacings. */
static float nearest_rule(const struct hatching *hatching, float y)
{
	return roundf(y / hatching->spec.pitch) * hatching->spec.pitch;
}

/* A burin neither turns a corner nor comes back on itself. */
static void extend(struct hatching *hatching, struct knot knot, struct point way)
{
	float step = STEP * hatching->spec.pitch;
	struct point start = way;
	for (int i = 0, idle = 0; i < MOST_KNOTS && idle < MOST_IDLE; i++) {
		struct point on = way_at(hatching, point_along(knot.at, way, step / 2), way);
		knot.at = point_along(knot.at, on, step);
		if (is_ruled(hatching, knot.at))
			knot.at.y = mixf(knot.at.y, nearest_rule(hatching, knot.at.y), 0.1f);
		if (point_dot(on, way) < 0.93f || point_dot(on, start) < -0.5f ||
		    !is_free(hatching, knot.at, NEAREST))
			return;
		g_array_append_val(hatching->strokes, knot);
		way = on;
		idle = is_wanted(hatching, knot.at) ? 0 : idle + 1;
	}
}

static void try_seed(struct hatching *hatching, struct point at)
{
	if (!is_wanted(hatching, at) || !is_free(hatching, at, SEED_ROOM))
		return;
	GArray *strokes = hatching->strokes;
	int first = (int)strokes->len;
	struct knot seed = {at, .stroke = first};
	struct point way = way_at(hatching, at, (struct point){1, 0});
	g_array_append_val(strokes, seed);
	extend(hatching, seed, (struct point){-way.x, -way.y});
	stroke_reverse(knots_of(strokes) + first, (int)strokes->len - first);
	extend(hatching, seed, way);
	if (strokes->len - first < FEWEST_KNOTS)
		g_array_set_size(strokes, first);
	enlist(hatching, first);
}

/* Each stroke from `first` on gets neighbours, and those theirs. */
static void fill_out(struct hatching *hatching, unsigned first)
{
	for (int count; (count = stroke_count(hatching->strokes, first)); first += count) {
		for (int i = 0; i < count; i += 2) {
			const struct knot *knots = knots_of(hatching->strokes) + first;
			int index = (i + count / 2) % count;
			struct point at = knots[index].at;
			struct point aside = point_normal(stroke_way(knots, count, index));
			try_seed(hatching, point_along(at, aside, hatching->spec.pitch));
			try_seed(hatching, point_along(at, aside, -hatching->spec.pitch));
		}
	}
}

/* The level strokes go first, and the rest keep their distance from those. */
static void sow(struct hatching *hatching)
{
	const struct plane *tone = hatching->spec.tone;
	float pitch = hatching->spec.pitch;
	for (int y = 0; y * pitch < tone->height; y++)
		for (int x = 0; x * pitch < tone->width; x++)
			if (is_ruled(hatching, (struct point){x * pitch, y * pitch}))
				try_seed(hatching, (struct point){x * pitch, y * pitch});
	fill_out(hatching, 0);
	for (int y = 0; y * pitch < tone->height; y++) {
		for (int x = 0; x * pitch < tone->width; x++) {
			unsigned first = hatching->strokes->len;
			try_seed(hatching, (struct point){x * pitch, y * pitch});
			fill_out(hatching, first);
		}
	}
}

/* To the next stroke on each side: x against its normal, and y along it. */
static struct point gaps_beside(const struct hatching *hatching, struct knot knot, struct point way)
{
	float pitch = hatching->spec.pitch;
	struct point gaps = {WIDEST * pitch, WIDEST * pitch}, aside = point_normal(way);
	struct rect squares = squares_about(hatching, knot.at, WIDEST * pitch);
	for (int y = squares.y; y < squares.y + squares.height; y++) {
		for (int x = squares.x; x < squares.x + squares.width; x++) {
			for (int i = hatching->first_in[y * hatching->columns + x]; i != NONE;
			     i = g_array_index(hatching->next, int, i)) {
				const struct knot *other = &knots_of(hatching->strokes)[i];
				struct point gap = point_between(knot.at, other->at);
				if (fabsf(point_dot(gap, way)) > 0.55f * STEP * pitch ||
				    other->stroke == knot.stroke)
					continue;
				float across = point_dot(gap, aside);
				float *side = across < 0 ? &gaps.x : &gaps.y;
				*side = MIN(*side, fabsf(across));
			}
		}
	}
	return gaps;
}

/* Moves each stroke towards the middle of its room, and gives it that room's width. */
static void even_out(struct hatching *hatching)
{
	for (int first = 0, count; (count = stroke_count(hatching->strokes, first));
	     first += count) {
		struct knot *knots = knots_of(hatching->strokes) + first;
		g_autofree struct knot *shifts = g_new(struct knot, count);
		for (int i = 0; i < count; i++) {
			struct point way = stroke_way(knots, count, i);
			struct point gaps = gaps_beside(hatching, knots[i], way);
			shifts[i].at = point_along((struct point){0}, point_normal(way),
						   (gaps.y - gaps.x) / 2);
			shifts[i].width = (gaps.x + gaps.y) / 2;
		}
		shifts[0].at = shifts[1].at;
		shifts[count - 1].at = shifts[count - 2].at;
		stroke_smooth(shifts, count, 5, 2);
		for (int i = 0; i < count; i++) {
			knots[i].at = point_along(knots[i].at, shifts[i].at, 0.7f);
			knots[i].width = shifts[i].width;
		}
	}
}

/* Each stroke runs on to a point, into the gap that its end would leave. */
static GArray *with_points(const GArray *strokes, float step)
{
	GArray *pointed = g_array_sized_new(false, false, sizeof(struct knot), strokes->len);
	for (int first = 0, count; (count = stroke_count(strokes, first)); first += count) {
		const struct knot *knots = knots_of(strokes) + first;
		struct knot head = knots[0], tail = knots[count - 1];
		head.at = point_along(head.at, stroke_way(knots, count, 0), -step);
		tail.at = point_along(tail.at, stroke_way(knots, count, count - 1), step);
		head.width *= 0.3f;
		tail.width *= 0.3f;
		g_array_append_val(pointed, head);
		g_array_append_vals(pointed, knots, count);
		g_array_append_val(pointed, tail);
	}
	return pointed;
}

GArray *hatch_lay(const struct hatch_spec *spec)
{
	const struct plane *tone = spec->tone;
	struct hatching hatching = {*spec,
				    {cosf(spec->turn), sinf(spec->turn)},
				    g_array_new(false, false, sizeof(struct knot)),
				    (int)(tone->width / spec->pitch + 2 * MARGIN) + 1,
				    (int)(tone->height / spec->pitch + 2 * MARGIN) + 1,
				    .next = g_array_new(false, false, sizeof(int))};
	int squares = hatching.columns * hatching.rows;
	hatching.first_in = g_new(int, squares);
	for (int i = 0; i < squares; i++)
		hatching.first_in[i] = NONE;
	sow(&hatching);
	even_out(&hatching);
	/* Crossing strokes are thin, and lie in the dark. */
	if (spec->turn == 0)
		even_out(&hatching);
	GArray *strokes = with_points(hatching.strokes, 1.5f * spec->pitch);
	g_array_unref(hatching.strokes);
	g_free(hatching.first_in);
	g_array_unref(hatching.next);
	return strokes;
}
