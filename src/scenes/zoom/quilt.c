#include "scenes/zoom/quilt.h"

#include <math.h>

/* The fewest of the view's pixels that a texel may cover. The next level has twice as many. A Pi 3
 * has no time to read much more than a texel for each pixel of a whole frame. */
static const double FINEST = 2.0 / 3, FINEST_HURRIED = 0.95;
static const double FADE_SECONDS = 0.13, STAND_IN_SECONDS = 0.05;
/* A fade reads two textures, so in a hurry none begins while this share of the view is fading. */
static const double MOST_FADING_HURRIED = 0.3;
enum {
	STAND_INS = 3, /* the coarser levels that are kept under the view */
	UPLOADS_A_FRAME = 3,
	TEXTURES_A_FRAME = 12, /* made, while it loads */
	BUCKETS = 512,
};

struct patch {
	struct tile_key key;
	struct texture texture;
	float opacity;      /* over the coarser ones */
	uint64_t wanted_in; /* the round; 0 if it holds nothing */
	struct patch *next; /* in its bucket */
	uint64_t faded_in;  /* blocks overlap, and it must take one step a round */
};

/* Some of a level's tiles. */
struct block {
	int level;
	struct rect tiles;
};

struct quilt {
	struct gfx *gfx;
	struct program *fade;
	struct scan *scan;
	struct pyramid_shape shape;
	struct rect view;
	int top, overview_level;
	struct error problem;

	struct patch *patches, *buckets[BUCKETS];
	int patch_count, furnished;
	struct patch
		*arrivals[TILE_BUFFERS]; /* where the scan's oldest tiles go; NULL for nowhere */
	int arrival_count;

	struct placing placing;
	int level;
	uint64_t round;
	int64_t frame; /* the time of the last update */
	bool fading;
	int64_t fading_area, fade_room; /* in pixels: of this round; and for more to begin in it */
};

#define EACH_KEY(key, block) \
	for (struct tile_key(key) = {(block).level, (block).tiles.x, (block).tiles.y}; \
	     (block).tiles.width > 0 && (key).row < (block).tiles.y + (block).tiles.height; \
	     (key).column + 1 < (block).tiles.x + (block).tiles.width \
		     ? (key).column++ \
		     : ((key).column = (block).tiles.x, (key).row++))

static size_t bucket_of(struct tile_key key)
{
	return (size_t)(key.level * 157 + key.row * 23 + key.column) % BUCKETS;
}

static struct patch *find(const struct quilt *quilt, struct tile_key key)
{
	struct patch *patch = quilt->buckets[bucket_of(key)];
	while (patch && !tile_key_equal(patch->key, key))
		patch = patch->next;
	return patch;
}

/* The finest patch from this level up that lies there, and has more than that opacity. */
static const struct patch *covering(const struct quilt *quilt, struct tile_key key, int level,
				    float opacity)
{
	for (; level <= quilt->top; level++) {
		int up = level - key.level;
		const struct patch *patch =
			find(quilt, (struct tile_key){level, key.column >> up, key.row >> up});
		if (patch && patch->opacity > opacity)
			return patch;
	}
	return NULL;
}

/* Where things lie. */

static int level_for(const struct quilt *quilt, double scale, double finest)
{
	int level = 0;
	while (level < quilt->top && ldexp(scale, level) < finest)
		level++;
	return level;
}

static double tile_length(const struct placing *placing, int level)
{
	return ldexp(TILE_STEP * placing->scale, level);
}

/* The pixels whose centres lie between these two pairs of the picture's own coordinates. Neighbours
 * get the very same edge. */
static struct rect pixels_of(const struct placing *placing, struct rect part, struct rect within)
{
	double edges[] = {placing->at[ACROSS] + part.x * placing->scale,
			  placing->at[DOWN] + part.y * placing->scale,
			  placing->at[ACROSS] + (part.x + part.width) * placing->scale,
			  placing->at[DOWN] + (part.y + part.height) * placing->scale};
	int at[4];
	for (int i = 0; i < 4; i++) {
		int start = i % 2 ? within.y : within.x,
		    length = i % 2 ? within.height : within.width;
		at[i] = (int)floor(CLAMP(edges[i], start, start + length) + 0.5);
	}
	return (struct rect){at[0], at[1], at[2] - at[0], at[3] - at[1]};
}

static struct rect whole_picture(const struct quilt *quilt)
{
	return (struct rect){0, 0, quilt->shape.width, quilt->shape.height};
}

static struct rect cell_of(const struct quilt *quilt, const struct placing *placing,
			   struct tile_key key, struct rect within)
{
	int side = TILE_STEP << key.level;
	struct rect part = {key.column * side, key.row * side, side, side};
	return pixels_of(placing, rect_intersect(part, whole_picture(quilt)), within);
}

static struct block whole_level(const struct quilt *quilt, int level)
{
	return (struct block){level,
			      {0, 0, pyramid_span(quilt->shape.width, level),
			       pyramid_span(quilt->shape.height, level)}};
}

static struct block block_under(const struct quilt *quilt, const struct placing *placing, int level,
				struct rect pixels, int margin)
{
	double length = tile_length(placing, level);
	int left = (int)floor((pixels.x - placing->at[ACROSS]) / length);
	int top = (int)floor((pixels.y - placing->at[DOWN]) / length);
	struct rect tiles = {
		left, top,
		(int)ceil((pixels.x + pixels.width - placing->at[ACROSS]) / length) - left,
		(int)ceil((pixels.y + pixels.height - placing->at[DOWN]) / length) - top};
	return (struct block){
		level, rect_intersect(rect_grow(tiles, margin), whole_level(quilt, level).tiles)};
}

/* The set of textures. */

static int most_under(struct rect view, double tile_length)
{
	return ((int)ceil(view.width / tile_length) + 1) *
	       ((int)ceil(view.height / tile_length) + 1);
}

struct quilt *quilt_create(const struct layer_env *env, struct scan *scan, const struct view *view,
			   double overview)
{
	struct quilt *quilt = g_new0(struct quilt, 1);
	quilt->gfx = env->gfx;
	quilt->fade = program_foresee(env->gfx, "tile-fade");
	quilt->scan = scan;
	quilt->shape = scan_shape(scan);
	quilt->view = view_rect(view);
	quilt->top = pyramid_top(quilt->shape);
	quilt->overview_level = level_for(quilt, overview, FINEST);
	quilt->frame = NEVER;

	int across = (int)ceil(overview * MAX(quilt->shape.width, quilt->shape.height) /
			       (TILE_STEP * FINEST));
	int64_t count = 1 + across * across;
	for (int up = 0; up <= STAND_INS; up++)
		count += most_under(quilt->view, ldexp(TILE_STEP * FINEST, up));
	quilt->patch_count = (int)MIN(count, pyramid_tile_count(quilt->shape));
	quilt->patches = g_new0(struct patch, quilt->patch_count);
	return quilt;
}

void quilt_destroy(struct quilt *quilt)
{
	if (!quilt)
		return;
	for (int i = 0; i < quilt->patch_count; i++)
		texture_finish(&quilt->patches[i].texture, quilt->gfx);
	g_free(quilt->patches);
	g_free(quilt);
}

/* Takes the patch that has been unwanted for longest, if there is one. */
static struct patch *claim(struct quilt *quilt, struct tile_key key)
{
	struct patch *oldest = NULL;
	for (struct patch *patch = quilt->patches; patch < quilt->patches + quilt->furnished;
	     patch++)
		if (patch->wanted_in < (oldest ? oldest->wanted_in : quilt->round))
			oldest = patch;
	if (!oldest)
		return NULL;
	struct patch **link = &quilt->buckets[bucket_of(oldest->key)];
	while (*link && *link != oldest)
		link = &(*link)->next;
	if (*link)
		*link = oldest->next;
	link = &quilt->buckets[bucket_of(key)];
	*oldest = (struct patch){key, oldest->texture, 0, quilt->round, *link};
	return *link = oldest;
}

static void receive(struct quilt *quilt, int most)
{
	struct tile_key key;
	while (quilt->arrival_count < most && scan_peek(quilt->scan, quilt->arrival_count, &key))
		quilt->arrivals[quilt->arrival_count++] = claim(quilt, key);
}

void quilt_prepare(struct quilt *quilt)
{
	for (int i = 0; i < quilt->arrival_count; i++) {
		const uint8_t *pixels = scan_peek(quilt->scan, 0, &(struct tile_key){0});
		if (quilt->arrivals[i])
			texture_upload(&quilt->arrivals[i]->texture, quilt->gfx,
				       (struct rect){0, 0, TILE_SIDE, TILE_SIDE}, pixels);
		scan_release(quilt->scan);
	}
	quilt->arrival_count = 0;

	const struct texture_spec spec = {TILE_SIDE, TILE_SIDE, .smooth = true};
	for (int made = 0; made < TEXTURES_A_FRAME && quilt->furnished < quilt->patch_count &&
			   texture_init(&quilt->patches[quilt->furnished].texture, quilt->gfx,
					&spec, &quilt->problem);
	     made++)
		quilt->furnished++;
}

const char *quilt_problem(const struct quilt *quilt)
{
	return *quilt->problem.text ? quilt->problem.text : NULL;
}

size_t quilt_bytes(const struct quilt *quilt)
{
	return (size_t)quilt->furnished * TILE_BYTES;
}

/* What is wanted. */

/* Blocks in the order in which they should come: from coarse to fine, and then their margins. */
struct plan {
	struct block blocks[STAND_INS + 5];
	int count, seen; /* the first so many are what the view needs */
};

static struct plan plan_for(const struct quilt *quilt)
{
	struct plan plan = {
		{whole_level(quilt, quilt->top), whole_level(quilt, quilt->overview_level)}, 2};
	int coarsest = MIN(quilt->level + STAND_INS, quilt->top);
	for (int level = coarsest; level >= quilt->level; level--)
		plan.blocks[plan.count++] =
			block_under(quilt, &quilt->placing, level, quilt->view, 0);
	plan.seen = plan.count;

	int64_t spare = quilt->patch_count;
	for (int i = 0; i < plan.seen; i++)
		spare -= rect_area(plan.blocks[i].tiles);
	bool holds_all = quilt->patch_count == pyramid_tile_count(quilt->shape);
	for (int up = 2; up >= 0; up -= 2) {
		int level = MIN(quilt->level + up, quilt->top);
		struct block around = block_under(quilt, &quilt->placing, level, quilt->view, 1);
		spare -= rect_area(around.tiles) -
			 rect_area(plan.blocks[plan.seen - 1 - (level - quilt->level)].tiles);
		if (spare >= 0 || holds_all)
			plan.blocks[plan.count++] = around;
	}
	return plan;
}

static void keep(struct quilt *quilt, struct block block)
{
	EACH_KEY (key, block) {
		struct patch *patch = find(quilt, key);
		if (patch)
			patch->wanted_in = quilt->round;
	}
}

static bool ask_for_nearest(struct quilt *quilt, struct block block, struct point focus)
{
	double length = tile_length(&quilt->placing, block.level), least = INFINITY;
	double column = (focus.x - quilt->placing.at[ACROSS]) / length - 0.5;
	double row = (focus.y - quilt->placing.at[DOWN]) / length - 0.5;
	struct tile_key nearest = {0};
	EACH_KEY (key, block) {
		double distance = pow(key.column - column, 2) + pow(key.row - row, 2);
		if (distance < least && !find(quilt, key) && !scan_has_asked(quilt->scan, key)) {
			least = distance;
			nearest = key;
		}
	}
	if (isfinite(least))
		scan_ask(quilt->scan, nearest);
	return isfinite(least);
}

/* It does not begin over another that is still fading, which would then vanish. */
static void take_step(struct quilt *quilt, struct patch *patch, const struct patch *under,
		      int64_t area, float step)
{
	if (!under || area == 0 || step >= 1) {
		patch->opacity = 1;
	} else if (patch->opacity > 0 || (under->opacity == 1 && quilt->fade_room > 0)) {
		quilt->fade_room -= patch->opacity > 0 ? 0 : area;
		patch->opacity = fminf(patch->opacity + step, 1);
	}
	quilt->fading |= patch->opacity < 1;
	quilt->fading_area += patch->opacity > 0 && patch->opacity < 1 ? area : 0;
}

/* Returns whether all of the block is there in full. */
static bool fade_in(struct quilt *quilt, struct block block, float step, struct damage *damage)
{
	bool complete = true;
	EACH_KEY (key, block) {
		struct patch *patch = find(quilt, key);
		if (patch && patch->opacity < 1 && patch->faded_in != quilt->round) {
			const struct patch *under = covering(quilt, key, key.level + 1, 0);
			struct rect cell = cell_of(quilt, &quilt->placing, key, quilt->view);
			patch->faded_in = quilt->round;
			take_step(quilt, patch, under, rect_area(cell), step);
			if (patch->opacity > 0)
				damage_add(damage, cell);
		}
		complete &= patch && patch->opacity == 1;
	}
	return complete;
}

static void choose_level(struct quilt *quilt, const struct quilt_wish *wish, struct damage *damage)
{
	int level = level_for(quilt, wish->placing.scale, wish->hurried ? FINEST_HURRIED : FINEST);
	level = MIN(level, quilt->overview_level);
	/* So that they fade in again when they are next wanted. */
	for (int i = 0; level > quilt->level && i < quilt->furnished; i++)
		if (quilt->patches[i].key.level < level)
			quilt->patches[i].opacity = 0;
	if (level > quilt->level)
		damage_add_all(damage);
	quilt->level = level;
	quilt->placing = wish->placing;
}

bool quilt_update(struct quilt *quilt, const struct quilt_wish *wish, int64_t now,
		  struct layer_status *status)
{
	bool new_frame = now != quilt->frame;
	double seconds = !new_frame      ? 0
			 : quilt->fading ? clock_seconds(now - quilt->frame)
					 : 1.0 / 60;
	quilt->frame = now;
	quilt->round++;
	choose_level(quilt, wish, &status->damage);
	struct plan plan = plan_for(quilt);
	for (int i = 0; i < plan.count; i++)
		keep(quilt, plan.blocks[i]);
	receive(quilt, wish->unpaced ? TILE_BUFFERS : new_frame ? UPLOADS_A_FRAME : 0);

	bool sharp = quilt->furnished == quilt->patch_count;
	quilt->fade_room =
		!wish->hurried ? INT64_MAX
			       : (int64_t)(MOST_FADING_HURRIED * (double)rect_area(quilt->view)) -
					 quilt->fading_area;
	quilt->fading_area = 0;
	quilt->fading = false;
	for (int i = 0; i < plan.count; i++) {
		float step = wish->abrupt ? 1
					  : (float)(seconds / (plan.blocks[i].level == quilt->level
								       ? FADE_SECONDS
								       : STAND_IN_SECONDS));
		sharp &= fade_in(quilt, plan.blocks[i], step, &status->damage) || i >= plan.seen;
		while (scan_can_ask(quilt->scan) &&
		       ask_for_nearest(quilt, plan.blocks[i], wish->focus))
			;
	}
	if (quilt->fading || quilt->furnished < quilt->patch_count ||
	    scan_peek(quilt->scan, 0, &(struct tile_key){0}))
		status->wake = now;
	return sharp;
}

/* Drawing. */

struct rect quilt_area(const struct quilt *quilt)
{
	return pixels_of(&quilt->placing, whole_picture(quilt), quilt->view);
}

static struct box texels_of(const struct placing *placing, const struct patch *patch,
			    struct rect cell)
{
	double texel = ldexp(placing->scale, patch->key.level);
	double left = (cell.x - placing->at[ACROSS]) / texel - patch->key.column * TILE_STEP + 1;
	double top = (cell.y - placing->at[DOWN]) / texel - patch->key.row * TILE_STEP + 1;
	return (struct box){(float)(left / TILE_SIDE), (float)(top / TILE_SIDE),
			    (float)(cell.width / texel / TILE_SIDE),
			    (float)(cell.height / texel / TILE_SIDE)};
}

/* Whole tiles first and fading ones after, so that the program changes once. */
static void draw_level(const struct quilt *quilt, struct gfx *gfx, const struct placing *placing,
		       int level, struct rect within)
{
	enum blend blend = quilt->shape.transparent ? BLEND_OVER : BLEND_NONE;
	struct rect clip = rect_intersect(within, gfx_clip(gfx));
	if (rect_empty(clip))
		return;
	struct block block = block_under(quilt, placing, level, clip, 0);
	for (int fades = 0; fades <= quilt->fading; fades++) {
		EACH_KEY (key, block) {
			struct rect cell = cell_of(quilt, placing, key, within);
			const struct patch *front = covering(quilt, key, level, 0);
			if (!front || rect_empty(cell))
				continue;
			const struct patch *back =
				front->opacity < 1 && quilt->fading
					? covering(quilt, key, front->key.level + 1,
						   nextafterf(1, 0))
					: NULL;
			if (!back && !fades)
				gfx_copy(gfx, &front->texture, box_of(cell),
					 texels_of(placing, front, cell), blend);
			if (!back || !fades)
				continue;
			gfx_use(gfx, quilt->fade, blend);
			gfx_bind(gfx, "u_front", &front->texture);
			gfx_bind(gfx, "u_back", &back->texture);
			gfx_set1(gfx, "u_opacity", front->opacity);
			gfx_quad2(gfx, box_of(cell), texels_of(placing, front, cell),
				  texels_of(placing, back, cell));
		}
	}
}

void quilt_draw(const struct quilt *quilt, struct gfx *gfx)
{
	int level = MIN(quilt->level + gfx_is_halved(gfx), quilt->top);
	draw_level(quilt, gfx, &quilt->placing, level, quilt->view);
}

void quilt_draw_overview(const struct quilt *quilt, struct gfx *gfx, struct rect place)
{
	double scale = fmax((double)place.width / quilt->shape.width,
			    (double)place.height / quilt->shape.height);
	draw_level(quilt, gfx, &(struct placing){{place.x, place.y}, scale}, quilt->overview_level,
		   place);
}
