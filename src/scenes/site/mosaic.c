#include "scenes/site/mosaic.h"

#include "media/scan.h"

enum { UPLOADS_A_FRAME = 4, TEXTURES_A_FRAME = 12, MOST_SCREENS = 6 };

struct patch {
	struct texture texture;
	int facet;          /* or -1 */
	uint64_t wanted_in; /* the round */
};

struct mosaic {
	const struct layer_env *env;
	const struct facsimile *facsimile;
	struct scan *scan; /* NULL if no tile has a picture */
	struct program *program;
	struct error problem;

	struct patch *patches, **by_facet;
	int patch_count, furnished;
	struct patch *arrivals[TILE_BUFFERS]; /* where the scan's oldest go; NULL for nowhere */
	int arrival_count;

	int scroll;
	uint64_t round;
	bool downward, had_all;
};

struct mosaic *mosaic_create(const struct layer_env *env, const struct facsimile *facsimile,
			     const char *path)
{
	const struct leaf *body = facsimile_body(facsimile);
	int screen = body->columns *
		     (int)((float)facsimile->window_height / facsimile_step(facsimile) + 2);
	struct mosaic *mosaic = g_new(struct mosaic, 1);
	*mosaic = (struct mosaic){env, facsimile, .downward = true,
				  .patch_count = MIN(facsimile->most_tiles, MOST_SCREENS * screen),
				  .by_facet = g_new0(struct patch *, facsimile->facet_count)};
	mosaic->patches = g_new0(struct patch, mosaic->patch_count);
	mosaic->program = program_get(env->gfx, "page-tile");
	if (mosaic->patch_count > 0)
		mosaic->scan = scan_open_baked(env->media, path, env->calls->wake, env->host);
	return mosaic;
}

void mosaic_destroy(struct mosaic *mosaic)
{
	if (!mosaic)
		return;
	for (int i = 0; i < mosaic->furnished; i++)
		texture_finish(&mosaic->patches[i].texture, mosaic->env->gfx);
	g_clear_pointer(&mosaic->scan, scan_close);
	g_free(mosaic->patches);
	g_free(mosaic->by_facet);
	g_free(mosaic);
}

const char *mosaic_problem(const struct mosaic *mosaic)
{
	if (mosaic->scan && scan_state(mosaic->scan) == SCAN_FAILED)
		return scan_problem(mosaic->scan);
	return *mosaic->problem.text ? mosaic->problem.text : NULL;
}

size_t mosaic_bytes(const struct mosaic *mosaic)
{
	return (size_t)mosaic->furnished * TILE_BYTES;
}

/* What is wanted. */

struct wants {
	int missing; /* of those that are pictured */
	int room;    /* patches that are not spoken for in this round */
};

static void want_row(struct mosaic *mosaic, const struct leaf *leaf, int row, struct wants *wants)
{
	for (int column = 0; column < leaf->columns; column++) {
		int facet = leaf->first_facet + row * leaf->columns + column;
		struct patch *patch = mosaic->by_facet[facet];
		if (!mosaic->facsimile->facets[facet].pictured || wants->room == 0 ||
		    (patch && patch->wanted_in == mosaic->round))
			continue;
		wants->room--;
		if (patch) {
			patch->wanted_in = mosaic->round;
			continue;
		}
		struct tile_key key = baked_key(leaf->layer, mosaic->facsimile->level, column, row);
		wants->missing++;
		if (scan_can_ask(mosaic->scan) && !scan_has_asked(mosaic->scan, key))
			scan_ask(mosaic->scan, key);
	}
}

/* What is in sight; or with a `reach` what is not, beginning with where the page is going. */
static void want(struct mosaic *mosaic, int reach, struct wants *wants)
{
	const struct facsimile *facsimile = mosaic->facsimile;
	for (int i = facsimile->leaf_count; i-- > 0;) {
		const struct leaf *leaf = &facsimile->leaves[i];
		struct interval rows = facsimile_rows(facsimile, leaf, mosaic->scroll, reach);
		struct interval seen = facsimile_rows(facsimile, leaf, mosaic->scroll, 0);
		if (reach == 0 || seen.from == seen.to)
			seen = (struct interval){rows.from, rows.from};
		for (int side = 0; side < 2; side++) {
			for (int row = seen.to; side != mosaic->downward && row < rows.to; row++)
				want_row(mosaic, leaf, row, wants);
			for (int row = seen.from; side == mosaic->downward && row-- > rows.from;)
				want_row(mosaic, leaf, row, wants);
		}
	}
}

/* Takes the patch that has been unwanted for longest. Nothing that is in sight gives way. */
static struct patch *claim(struct mosaic *mosaic, struct tile_key key)
{
	const struct facsimile *facsimile = mosaic->facsimile;
	const struct leaf *leaf =
		&facsimile->leaves[key.level / BAKED_LEVELS - facsimile->state->first_layer];
	struct patch *oldest = NULL;
	for (struct patch *patch = mosaic->patches; patch < mosaic->patches + mosaic->furnished;
	     patch++)
		if (patch->wanted_in < (oldest ? oldest->wanted_in : mosaic->round))
			oldest = patch;
	if (!oldest)
		return NULL;
	if (oldest->facet >= 0)
		mosaic->by_facet[oldest->facet] = NULL;
	oldest->facet = leaf->first_facet + key.row * leaf->columns + key.column;
	oldest->wanted_in = mosaic->round;
	return mosaic->by_facet[oldest->facet] = oldest;
}

/* Returns how many tiles that are in sight have yet to come. */
static int take_round(struct mosaic *mosaic, bool shown)
{
	struct wants wants = {.room = mosaic->patch_count};
	mosaic->round++;
	want(mosaic, 0, &wants);
	int missing = wants.missing;
	if (shown)
		want(mosaic, facsimile_reach(mosaic->facsimile), &wants);
	return missing;
}

bool mosaic_update(struct mosaic *mosaic, int scroll, bool shown, struct layer_status *status)
{
	if (scroll != mosaic->scroll)
		mosaic->downward = scroll > mosaic->scroll;
	mosaic->scroll = scroll;
	if (!mosaic->scan || mosaic_problem(mosaic))
		return !mosaic->scan;

	bool furnished = mosaic->furnished == mosaic->patch_count;
	int missing = take_round(mosaic, shown);
	struct tile_key key;
	while (furnished && mosaic->arrival_count < (shown ? UPLOADS_A_FRAME : TILE_BUFFERS) &&
	       scan_peek(mosaic->scan, mosaic->arrival_count, &key))
		mosaic->arrivals[mosaic->arrival_count++] = claim(mosaic, key);
	if (missing > 0 && mosaic->arrival_count > 0)
		missing = take_round(mosaic, shown);

	if (shown && !mosaic->had_all && mosaic->arrival_count > 0)
		damage_add_all(&status->damage);
	/* The buffers that this frame frees are then to be filled again. */
	if (!furnished || mosaic->arrival_count > 0)
		mosaic->env->calls->wake(mosaic->env->host);
	return mosaic->had_all = furnished && missing == 0 && program_is_warm(mosaic->program);
}

void mosaic_prepare(struct mosaic *mosaic, bool stretched)
{
	struct gfx *gfx = mosaic->env->gfx;
	for (int i = 0; i < mosaic->arrival_count; i++) {
		const uint8_t *pixels = scan_peek(mosaic->scan, 0, &(struct tile_key){0});
		if (mosaic->arrivals[i])
			texture_upload(&mosaic->arrivals[i]->texture, gfx,
				       (struct rect){0, 0, TILE_SIDE, TILE_SIDE}, pixels);
		scan_release(mosaic->scan);
	}
	mosaic->arrival_count = 0;

	bool smooth = stretched || facsimile_step(mosaic->facsimile) != TILE_STEP;
	const struct texture_spec spec = {TILE_SIDE, TILE_SIDE, TEXTURE_BGRA, .smooth = smooth};
	for (int made = 0; made < TEXTURES_A_FRAME && mosaic->furnished < mosaic->patch_count &&
			   texture_init(&mosaic->patches[mosaic->furnished].texture, gfx, &spec,
					&mosaic->problem);
	     made++)
		mosaic->patches[mosaic->furnished++].facet = -1;
	for (int i = 0; i < mosaic->furnished; i++)
		if (mosaic->patches[i].texture.smooth != smooth)
			texture_set_smooth(&mosaic->patches[i].texture, smooth);
}

/* Drawing. */

struct interval mosaic_gaps(const struct mosaic *mosaic)
{
	const struct facsimile *facsimile = mosaic->facsimile;
	const struct leaf *body = facsimile_body(facsimile);
	struct interval rows = facsimile_rows(facsimile, body, mosaic->scroll, 0), gaps = {0};
	float step = facsimile_step(facsimile);
	for (int i = rows.from * body->columns; i < rows.to * body->columns; i++) {
		int row = i / body->columns;
		if (facsimile->facets[body->first_facet + i].mean[3] == 255)
			continue;
		gaps.from = gaps.to > 0 ? gaps.from : (int)floorf((float)row * step);
		gaps.to = (int)ceilf((float)(row + 1) * step);
	}
	return gaps;
}

/* So many facets side by side, on whole pixels, so that neighbours get the very same edge. */
static struct box place_of(const struct leaf *leaf, float step, int column, int row, int count)
{
	float left = roundf(leaf->area.x + (float)column * step);
	float top = roundf(leaf->area.y + (float)row * step);
	float right =
		roundf(leaf->area.x + fminf((float)(column + count) * step, leaf->area.width));
	float bottom = roundf(leaf->area.y + fminf((float)(row + 1) * step, leaf->area.height));
	return (struct box){left, top, right - left, bottom - top};
}

static void draw_facets(const struct mosaic *mosaic, const struct leaf *leaf, struct rect facets,
			int offset, struct quads *quads)
{
	int index = leaf->first_facet + facets.y * leaf->columns + facets.x;
	const struct facet *facet = &mosaic->facsimile->facets[index];
	const struct patch *patch = mosaic->by_facet[index];
	float step = facsimile_step(mosaic->facsimile), texel = step / TILE_STEP;
	struct box place = place_of(leaf, step, facets.x, facets.y, facets.width);
	struct box whole = {leaf->area.x + (float)facets.x * step - texel,
			    leaf->area.y + (float)facets.y * step - texel, TILE_SIDE * texel,
			    TILE_SIDE * texel};
	/* With a texel to spare for the filter. */
	const uint8_t *clear = facet->clear;
	struct box inked = {whole.x + clear[0] * texel, whole.y + clear[1] * texel,
			    whole.width - (clear[0] + clear[2]) * texel,
			    whole.height - (clear[1] + clear[3]) * texel};
	if (patch)
		place = box_of(
			rect_intersect(rect_nearest(place), rect_around(box_grow(inked, texel))));
	if (!rect_empty(leaf->through))
		place = box_of(
			rect_intersect(rect_nearest(place),
				       (struct rect){leaf->through.x, (int)place.y,
						     leaf->through.width, (int)place.height}));
	struct box uv = box_within(whole, place);
	struct gfx *gfx = quads->gfx;

	place.y += (float)offset;
	if (place.height <= 0 || place.y >= quads->bottom || place.y + place.height <= quads->top ||
	    (!patch && facet->mean[3] == 0) ||
	    (quads->warp.longer == 0 && !rect_meets(rect_around(place), gfx_clip(gfx))))
		return;
	gfx_use(gfx, patch ? mosaic->program : program_get(gfx, "fill"),
		facet->mean[3] == 255 ? BLEND_NONE : BLEND_OVER);
	if (patch)
		gfx_bind(gfx, "u_texture", &patch->texture);
	else
		gfx_set_color(gfx, "u_color", facet_color(facet));
	quads_add(quads, place, uv, (struct color){0});
	quads_flush(quads);
}

void mosaic_draw(const struct mosaic *mosaic, const struct leaf *leaf, int offset,
		 struct quads *quads)
{
	/* A stretch brings other rows behind what stands still. */
	int reach = rect_empty(leaf->through) ? 0 : facsimile_reach(mosaic->facsimile);
	struct interval rows = facsimile_rows(mosaic->facsimile, leaf, mosaic->scroll, reach);
	for (int row = rows.from; row < rows.to; row++) {
		const struct facet *facets =
			&mosaic->facsimile->facets[leaf->first_facet + row * leaf->columns];
		for (int column = 0, count; column < leaf->columns; column += count) {
			count = 1;
			while (!facets[column].pictured && column + count < leaf->columns &&
			       memcmp(&facets[column], &facets[column + count], sizeof *facets) ==
				       0)
				count++;
			draw_facets(mosaic, leaf, (struct rect){column, row, count, 1}, offset,
				    quads);
		}
	}
}
