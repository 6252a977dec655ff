#include "scenes/site/facsimile.h"

#include "base/text.h"
#include "text/compose.h"

/* The fewest of the view's pixels that a texel may cover, and the most. */
static const float FINEST = 0.66f, COARSEST = 16;
static const float LEAST_SHRUNK = 0.25f, REACH_IN_TILES = 1.5f;

static void add_anchor(struct document *document, const char *name)
{
	g_hash_table_insert(document->anchors, text_fold(name), NULL);
}

struct document *facsimile_document(const struct baked *baked, const char *name)
{
	struct document *document = document_create(name);
	for (unsigned i = 0; i < baked->spots->len; i++) {
		const struct baked_spot *spot = BAKED_ITEM(baked, spot, i);
		int index = document_add_reference(
			document, spot->is_clip ? REFERENCE_CLIP : REFERENCE_PAGE, spot->address);
		struct reference *reference = document_reference(document, index);
		reference->muted = spot->muted;
		/* "#close" names nothing, and is the way back from another state. */
		if (baked->states->len > 1 && !*reference->address && reference->anchor)
			add_anchor(document, reference->anchor);
	}
	for (unsigned i = 0; i < baked->states->len; i++) {
		const struct baked_state *state = BAKED_ITEM(baked, state, i);
		const char *hash = strchr(state->ending, '#'), *anchor;
		g_autofree char *own = hash ? g_uri_unescape_string(hash + 1, NULL) : NULL;
		json_t *position;
		json_object_foreach ((json_t *)state->anchors, anchor, position)
			add_anchor(document, anchor);
		if (own && g_utf8_validate(own, -1, NULL))
			add_anchor(document, own);
	}
	document->body->direction = baked->right_to_left ? DIRECTION_RTL : DIRECTION_LTR;
	document_finish(document);
	return document;
}

/* Scale. */

static const struct baked_layer *layer_of(const struct facsimile *facsimile, int leaf)
{
	return BAKED_ITEM(facsimile->baked, layer, facsimile->state->first_layer + leaf);
}

/* Whether it was made for just so much height: all is in view, or something stands low in it. */
static bool needs_its_shape(const struct facsimile *facsimile)
{
	int height = facsimile->baked->height;
	bool needs = facsimile->state->height == height;
	for (int i = 0; i < facsimile->leaf_count; i++) {
		const struct baked_layer *layer = layer_of(facsimile, i);
		needs |= layer->held.from == -BAKED_FAR &&
			 layer->area.y + layer->area.height > height / 2;
	}
	return needs;
}

static void choose_scale(struct facsimile *facsimile, const struct layout_spec *spec)
{
	const struct baked *baked = facsimile->baked;
	float room = (float)(spec->height - spec->header_height);
	float by_width = fminf((float)spec->width / (float)baked->width, COARSEST);
	float contained = fminf(by_width, room / (float)baked->height);
	float whole = fminf(by_width, room / (float)facsimile->state->height);
	bool fits = spec->fit && whole >= LEAST_SHRUNK * contained;
	bool shaped = needs_its_shape(facsimile);

	facsimile->shrunk = fits ? whole / contained : !spec->fit;
	facsimile->scale = fits ? whole : shaped ? contained : by_width;
	int height = shaped && !fits ? baked->height : facsimile->state->height;
	facsimile->window_height = (int)clampf(roundf((float)height * facsimile->scale), 1, room);
	while (facsimile->level < BAKED_LEVELS - 1 &&
	       ldexpf(facsimile->scale, facsimile->level) < FINEST)
		facsimile->level++;
}

float facsimile_step(const struct facsimile *facsimile)
{
	return ldexpf(TILE_STEP * facsimile->scale, facsimile->level);
}

int facsimile_reach(const struct facsimile *facsimile)
{
	return (int)ceilf(REACH_IN_TILES * facsimile_step(facsimile));
}

static int scaled(const struct facsimile *facsimile, int length)
{
	return abs(length) == BAKED_FAR ? length * (int)COARSEST
					: (int)lroundf((float)length * facsimile->scale);
}

static struct interval scaled_interval(const struct facsimile *facsimile, struct interval interval)
{
	return (struct interval){scaled(facsimile, interval.from), scaled(facsimile, interval.to)};
}

static struct box placed(const struct facsimile *facsimile, int view_width, struct rect area)
{
	float scale = facsimile->scale;
	int left = (view_width - scaled(facsimile, facsimile->baked->width)) / 2;
	return (struct box){(float)left + (float)area.x * scale, (float)area.y * scale,
			    (float)area.width * scale, (float)area.height * scale};
}

/* Leaves. */

static struct layout *lay_out_spots(const struct facsimile *facsimile,
				    const struct baked_layer *layer,
				    const struct document *document, const struct layout_spec *spec)
{
	struct composer composer;
	composer_init(&composer, document, spec);
	for (int i = layer->first_spot, link = i; i < layer->first_spot + layer->spot_count; i++) {
		const struct baked_spot *spot = BAKED_ITEM(facsimile->baked, spot, i);
		struct rect rect = rect_nearest(placed(facsimile, spec->width, spot->area));
		link = spot->continues ? link : i;
		if (rect_empty(rect) || compose_live_link(&composer, link) == NO_REFERENCE)
			continue;
		if (spot->is_clip)
			compose_frame(&composer,
				      &(struct block){.link = NO_REFERENCE, .media = link}, rect,
				      rect.height);
		else
			g_array_append_val(composer.layout->targets, ((struct target){rect, link}));
		/* A film behind a title is nothing to tap. */
		GArray *targets = composer.layout->targets;
		if (spot->is_clip && !spot->has_controls && targets->len > 0 &&
		    LAYOUT_ITEM(composer.layout, target, targets->len - 1)->link == link)
			g_array_set_size(targets, targets->len - 1);
	}
	return composer_finish(&composer, scaled(facsimile, facsimile->state->height));
}

static struct facet make_facet(const struct facsimile *facsimile, const struct baked_layer *layer,
			       int column, int row)
{
	int side = 1 << facsimile->level;
	struct rect tiles = rect_intersect((struct rect){column * side, row * side, side, side},
					   (struct rect){0, 0, pyramid_span(layer->area.width, 0),
							 pyramid_span(layer->area.height, 0)});
	const struct baked_tile *first = baked_tile_at(facsimile->baked, layer, tiles.x, tiles.y);
	struct facet facet = {0};
	int sums[4] = {0}, count = tiles.width * tiles.height;
	for (int i = 0; i < count; i++) {
		const struct baked_tile *tile =
			baked_tile_at(facsimile->baked, layer, tiles.x + i % tiles.width,
				      tiles.y + i / tiles.width);
		facet.pictured |= tile->size > 0 || memcmp(tile->mean, first->mean, 4) != 0;
		for (int band = 0; band < 4; band++)
			sums[band] += tile->mean[band];
	}
	for (int band = 0; band < 4; band++)
		facet.mean[band] = sums[band] / MAX(count, 1);
	if (facsimile->level == 0)
		memcpy(facet.clear, first->clear, sizeof facet.clear);
	return facet;
}

static struct leaf make_leaf(const struct facsimile *facsimile, int index, GArray *facets,
			     const struct document *document, const struct layout_spec *spec)
{
	const struct baked_layer *layer = layer_of(facsimile, index);
	struct leaf leaf = {
		.layout = lay_out_spots(facsimile, layer, document, spec),
		.area = placed(facsimile, spec->width, layer->area),
		.solid = rect_nearest(placed(facsimile, spec->width, layer->solid)),
		.through = rect_nearest(placed(facsimile, spec->width, layer->through)),
		.held = scaled_interval(facsimile, layer->held),
		.shown = scaled_interval(facsimile, layer->shown),
		.window = scaled_interval(facsimile, layer->window),
		.columns = pyramid_span(layer->area.width, facsimile->level),
		.rows = pyramid_span(layer->area.height, facsimile->level),
		.first_facet = (int)facets->len,
		.layer = facsimile->state->first_layer + index,
	};
	int height = layer->held.from == -BAKED_FAR && layer->held.to == BAKED_FAR
			     ? facsimile->baked->height
			     : facsimile->state->height;
	leaf.opaque = rect_empty(layer->through) &&
		      rect_holds(layer->area, (struct rect){0, 0, facsimile->baked->width, height});
	for (int i = 0; i < leaf.columns * leaf.rows; i++) {
		struct facet facet =
			make_facet(facsimile, layer, i % leaf.columns, i / leaf.columns);
		leaf.opaque &= facet.mean[3] == 255;
		g_array_append_val(facets, facet);
	}
	return leaf;
}

int leaf_scroll(const struct leaf *leaf, int scroll)
{
	return scroll - CLAMP(scroll, leaf->held.from, leaf->held.to) +
	       CLAMP(0, leaf->held.from, leaf->held.to);
}

bool leaf_is_shown(const struct leaf *leaf, int scroll, int reach)
{
	return scroll + reach >= leaf->shown.from && scroll - reach < leaf->shown.to;
}

struct interval facsimile_rows(const struct facsimile *facsimile, const struct leaf *leaf,
			       int scroll, int reach)
{
	int height = facsimile->window_height;
	if (!leaf_is_shown(leaf, scroll, reach) || scroll - reach >= leaf->window.to ||
	    scroll + reach + height <= leaf->window.from)
		return (struct interval){0};
	float step = facsimile_step(facsimile), rows = (float)leaf->rows;
	float top = (float)leaf_scroll(leaf, scroll - reach) - leaf->area.y;
	float bottom = (float)(leaf_scroll(leaf, scroll + reach) + height) - leaf->area.y;
	if (!rect_empty(leaf->through)) {
		int first = scroll - reach, last = scroll + reach;
		top = fmaxf(top, (float)(leaf->through.y + first - leaf_scroll(leaf + 1, first)));
		bottom = fminf(bottom, (float)(leaf->through.y + leaf->through.height + last -
					       leaf_scroll(leaf + 1, last)));
		bottom = fmaxf(top, bottom);
	}
	return (struct interval){(int)clampf(floorf(top / step), 0, rows),
				 (int)clampf(ceilf(bottom / step), 0, rows)};
}

static int count_most_tiles(const struct facsimile *facsimile)
{
	/* Of the facets before each. */
	g_autofree int *pictured = g_new0(int, facsimile->facet_count + 1);
	for (int i = 0; i < facsimile->facet_count; i++)
		pictured[i + 1] = pictured[i] + facsimile->facets[i].pictured;

	int reach = facsimile_reach(facsimile), most = 0;
	for (int scroll = 0; scroll <= facsimile_body(facsimile)->layout->height;
	     scroll += MAX(1, reach / 3)) {
		int count = 0;
		for (int i = 0; i < facsimile->leaf_count; i++) {
			const struct leaf *leaf = &facsimile->leaves[i];
			struct interval rows = facsimile_rows(facsimile, leaf, scroll, reach);
			count += pictured[leaf->first_facet + rows.to * leaf->columns] -
				 pictured[leaf->first_facet + rows.from * leaf->columns];
		}
		most = MAX(most, count);
	}
	return most;
}

struct facsimile *facsimile_create(const struct baked *baked, int state,
				   const struct document *document, const struct layout_spec *spec)
{
	struct facsimile *facsimile = g_new(struct facsimile, 1);
	*facsimile = (struct facsimile){baked, BAKED_ITEM(baked, state, state)};
	facsimile->leaf_count = facsimile->state->layer_count;
	choose_scale(facsimile, spec);

	GArray *facets = g_array_new(FALSE, FALSE, sizeof(struct facet));
	facsimile->leaves = g_new(struct leaf, facsimile->leaf_count);
	for (int i = 0; i < facsimile->leaf_count; i++)
		facsimile->leaves[i] = make_leaf(facsimile, i, facets, document, spec);
	facsimile->facet_count = (int)facets->len;
	facsimile->facets = (struct facet *)g_array_free(facets, FALSE);
	facsimile->most_tiles = count_most_tiles(facsimile);
	struct layout *body = facsimile_body(facsimile)->layout;
	body->fitted = body->height <= facsimile->window_height;
	return facsimile;
}

void facsimile_destroy(struct facsimile *facsimile)
{
	if (!facsimile)
		return;
	for (int i = 0; i < facsimile->leaf_count; i++)
		layout_destroy(facsimile->leaves[i].layout);
	g_free(facsimile->leaves);
	g_free(facsimile->facets);
	g_free(facsimile);
}

int facsimile_anchor(const struct facsimile *facsimile, const char *anchor)
{
	const json_t *position = json_object_get(facsimile->state->anchors, anchor);
	if (!position)
		return g_ascii_strcasecmp(anchor, "top") == 0 ? 0 : -1;
	int own = (int)json_integer_value(position);
	return own < 0 ? -1 : scaled(facsimile, own);
}

struct color facet_color(const struct facet *facet)
{
	float alpha = MAX(facet->mean[3], 1);
	return (struct color){facet->mean[0] / alpha, facet->mean[1] / alpha,
			      facet->mean[2] / alpha, facet->mean[3] / 255.0f};
}

struct color facsimile_paper(const struct facsimile *facsimile, bool bottom)
{
	for (int i = facsimile->state->body; i >= 0; i--) {
		const struct leaf *leaf = &facsimile->leaves[i];
		const struct facet *facet =
			&facsimile->facets[leaf->first_facet +
					   (bottom ? (leaf->rows - 1) * leaf->columns : 0)];
		if (facet->mean[3] == 255)
			return facet_color(facet);
	}
	return (struct color){0, 0, 0, 1};
}
