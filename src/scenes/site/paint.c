#include "scenes/site/paint.h"

#include <math.h>

static const float HOVER_ZOOM = 0.04f, PRESS_OPACITY = 0.2f, HOVER_OPACITY = 0.1f;

struct painter {
	const struct pane *pane;
	const struct palette *palette;
	struct gfx *gfx;
	struct rect area; /* of the layout: all that may show in the damage */
	const struct tile *tile;
	struct quads quads;
};

void paint_load(struct gfx *gfx)
{
	program_get(gfx, "page-fill");
	program_get(gfx, "label");
	program_get(gfx, "plate");
}

static struct color faded(struct color color, float opacity)
{
	return color_with_alpha(color, color.a * opacity);
}

static struct color color_of(const struct painter *painter, const struct piece *piece,
			     struct pose pose)
{
	return faded(color_mix(palette_tinted(painter->palette, piece->shade, piece->tint),
			       painter->palette->of[piece->hot_shade],
			       pane_glow(painter->pane, piece->link)),
		     pose.opacity);
}

static struct box place_of(struct rect rect, struct pose pose)
{
	rect.y += pose.offset;
	return box_of(rect);
}

static void add_fill(const struct piece *piece, void *data)
{
	struct painter *painter = data;
	struct pose pose = pane_pose(painter->pane, piece->group);
	/* Most screens have none, and a change of program is dear. */
	if (painter->quads.count == 0)
		gfx_use(painter->gfx, program_get(painter->gfx, "page-fill"), BLEND_OVER);
	quads_add(&painter->quads, place_of(piece->rect, pose), BOX_UNIT,
		  color_of(painter, piece, pose));
}

static void draw_pill(const struct piece *piece, void *data)
{
	struct painter *painter = data;
	struct pose pose = pane_pose(painter->pane, piece->group);
	struct box place = place_of(piece->rect, pose);
	float em = painter->pane->layout->em;
	if (piece->link != NO_REFERENCE && piece->link == painter->pane->pressed)
		place = box_grow(place, -0.1f * em * pane_glow(painter->pane, piece->link));
	quads_rounded(&painter->quads, place, 1.4f * em, 0, color_of(painter, piece, pose));
}

static void add_text(const struct piece *piece, void *data)
{
	struct painter *painter = data;
	const struct tile *tile = painter->tile;
	struct pose pose = pane_pose(painter->pane, piece->group);
	struct rect part = rect_intersect(piece->rect, tile->area);
	float width = (float)tile->texture.width, height = (float)tile->texture.height;
	struct box uv = {(float)(part.x - tile->area.x + 1) / width,
			 (float)(part.y - tile->area.y + 1) / height, part.width / width,
			 part.height / height};
	if (pose.opacity > 0)
		quads_add(&painter->quads, place_of(part, pose), uv,
			  color_of(painter, piece, pose));
}

static void draw_text(struct painter *painter, const struct tiles *tiles)
{
	const struct layout *layout = painter->pane->layout;
	int last_row = layout_row_of(painter->area.y + painter->area.height - 1);

	gfx_use(painter->gfx, program_get(painter->gfx, "label"), BLEND_OVER);
	for (int row = layout_row_of(painter->area.y); row <= last_row; row++) {
		painter->tile = NULL;
		while ((painter->tile = tiles_next(tiles, layout, row, painter->tile))) {
			gfx_bind(painter->gfx, "u_texture", &painter->tile->texture);
			layout_each(layout, PIECE_TEXT,
				    rect_intersect(painter->tile->area, painter->area), add_text,
				    painter);
			quads_flush(&painter->quads);
		}
	}
}

static void draw_emoji(const struct piece *piece, void *data)
{
	struct painter *painter = data;
	const struct pane *pane = painter->pane;
	struct pose pose = pane_pose(pane, piece->group);

	gfx_use(painter->gfx, program_get(painter->gfx, "fade"), BLEND_OVER);
	gfx_bind(painter->gfx, "u_texture", &pane->emoji);
	gfx_set1(painter->gfx, "u_opacity", pose.opacity);
	quads_add(&painter->quads, place_of(piece->rect, pose),
		  emoji_uv(&pane->layout->emoji, piece->first), painter->palette->of[SHADE_WHITE]);
	quads_flush(&painter->quads);
}

static void draw_flat(struct painter *painter, struct box place, struct color color)
{
	gfx_use(painter->gfx, program_get(painter->gfx, "page-fill"), BLEND_OVER);
	quads_add(&painter->quads, place, BOX_UNIT, color);
	quads_flush(&painter->quads);
}

static void draw_picture(struct painter *painter, const struct piece *piece, struct pose pose,
			 const struct picture *picture)
{
	const struct pane *pane = painter->pane;
	const struct texture *texture = picture_texture(picture);
	struct box place = place_of(piece->rect, pose);
	float height = (float)LAYOUT_ITEM(pane->layout, frame, piece->first)->height;
	float passage = pane_passage(pane, piece->rect.y, piece->rect.y + piece->rect.height);
	struct box uv = {0, roundf((height - place.height) * (1 + passage) / 2) / height, 1,
			 place.height / height};

	/* Only a filtered picture can be enlarged without steps; another is tinted instead. */
	float glow = ease(pane_glow(pane, piece->link));
	bool zooms = texture->smooth && pane->lively;
	float inset = zooms ? glow * HOVER_ZOOM / 2 : 0;
	uv = (struct box){inset, uv.y + uv.height * inset, 1 - 2 * inset,
			  uv.height * (1 - 2 * inset)};

	bool solid = pose.opacity == 1;
	gfx_use(painter->gfx, program_get(painter->gfx, solid ? "copy" : "fade"),
		solid && !picture_info(picture).transparent ? BLEND_NONE : BLEND_OVER);
	gfx_bind(painter->gfx, "u_texture", texture);
	gfx_set1(painter->gfx, "u_opacity", pose.opacity);
	quads_add(&painter->quads, place, uv, painter->palette->of[SHADE_WHITE]);
	quads_flush(&painter->quads);
	if (!zooms && glow > 0)
		draw_flat(painter, place,
			  faded(painter->palette->of[SHADE_ACCENT], glow * HOVER_OPACITY));
}

/* A disc with a triangle on it, made of strips so that it is cut and stretched like all else. */
static void draw_play_sign(struct painter *painter, struct box frame, float opacity)
{
	float radius =
		fminf(1.7f * painter->pane->layout->em, fminf(frame.width, frame.height) / 3);
	struct point middle = {frame.x + frame.width / 2, roundf(frame.y + frame.height / 2)};
	int half = (int)(0.42f * radius);

	quads_rounded(&painter->quads, box_about(middle, radius), radius, 0,
		      faded(painter->palette->of[SHADE_BLACK], 0.7f * opacity));
	gfx_use(painter->gfx, program_get(painter->gfx, "page-fill"), BLEND_OVER);
	for (int y = -half; y < half; y++)
		quads_add(&painter->quads,
			  (struct box){middle.x - 0.6f * half, middle.y + y,
				       1.73f * (half - fabsf(y + 0.5f)), 1},
			  BOX_UNIT, faded(painter->palette->of[SHADE_WHITE], opacity));
	quads_flush(&painter->quads);
}

static void draw_clip(struct painter *painter, const struct piece *piece, struct pose pose,
		      const struct exhibit *exhibit)
{
	struct box frame = place_of(piece->rect, pose);
	struct box uv =
		box_fit(1, exhibit->aspect * frame.height / frame.width, BOX_UNIT, FIT_CONTAIN);

	video_use(exhibit->video, pose.opacity);
	painter->quads.video = exhibit->video;
	quads_add(&painter->quads, frame, uv, painter->palette->of[SHADE_WHITE]);
	quads_flush(&painter->quads);
	painter->quads.video = NULL;
	if (exhibit->paused)
		draw_play_sign(painter, frame, pose.opacity);
}

static void draw_media(const struct piece *piece, void *data)
{
	struct painter *painter = data;
	const struct exhibit *exhibit = &painter->pane->exhibits.all[piece->first];
	struct pose pose = pane_pose(painter->pane, piece->group);

	if (pose.opacity == 0)
		return;
	if (!exhibit->ready)
		draw_flat(painter, place_of(piece->rect, pose), color_of(painter, piece, pose));
	else if (exhibit->video)
		draw_clip(painter, piece, pose, exhibit);
	else
		draw_picture(painter, piece, pose, exhibit->picture);
}

static void draw_marks(struct painter *painter, const struct target *target, bool focused)
{
	const struct pane *pane = painter->pane;
	const struct color *shades = painter->palette->of;
	struct box place = place_of(target->rect, pane_pose(pane, target->group));
	float em = pane->layout->em, thickness = fmaxf(2, roundf(0.13f * em));

	if (target->link == pane->pressed && !target->round)
		quads_rounded(
			&painter->quads, box_grow(place, 0.1f * em), 0.25f * em, 0,
			faded(shades[SHADE_ACCENT], PRESS_OPACITY * pane_glow(pane, target->link)));
	if (!focused)
		return;
	/* Kept on the screen around a picture that fills it, and edged so that it shows on one. */
	float gap = target->round || place.height > 2 * em ? 2.5f * thickness : 1.5f * thickness;
	place = box_grow(place, place.width > pane->layout->width - em ? -gap : gap);
	float radius = target->round ? 1.7f * em : 3 * thickness;
	quads_rounded(&painter->quads, box_grow(place, thickness / 2), radius + thickness / 2,
		      2 * thickness, shades[SHADE_BACKGROUND]);
	quads_rounded(&painter->quads, place, radius, thickness, shades[SHADE_ACCENT]);
}

static void draw_links(struct painter *painter)
{
	const struct pane *pane = painter->pane;
	const struct layout *layout = pane->layout;
	int focus = pane->focus < 0 ? NO_REFERENCE : LAYOUT_ITEM(layout, target, pane->focus)->link;
	int first_row = layout_row_of(painter->area.y);
	int last_row = layout_row_of(painter->area.y + painter->area.height);

	for (int row = first_row, count; row <= last_row; row++) {
		const int *indices = layout_target_row(layout, row, &count);
		for (int i = 0; i < count; i++) {
			const struct target *target = LAYOUT_ITEM(layout, target, indices[i]);
			if ((target->link == focus || target->link == pane->pressed) &&
			    row == MAX(first_row, layout_row_of(target->rect.y)))
				draw_marks(painter, target, target->link == focus);
		}
	}
}

void paint_pane(const struct pane *pane, struct gfx *gfx, const struct tiles *tiles,
		const struct palette *palette, struct rect seen)
{
	struct rect damage =
		rect_intersect(rect_intersect(gfx_clip(gfx), seen), rect_around(pane->warp.window));
	if (!pane->layout || rect_empty(damage) || pane->scroll == PANE_AWAY)
		return;

	struct painter painter;
	painter.pane = pane;
	painter.palette = palette;
	painter.gfx = gfx;
	painter.area = pane_reach(pane);
	if (pane->warp.longer == 0) {
		damage.y += pane->scroll - (int)pane->warp.window.y;
		painter.area =
			rect_grow(damage, pane->scroll - painter.area.y + (int)pane->layout->em);
	}
	quads_init(&painter.quads, gfx, &pane->warp, seen);

	layout_each(pane->layout, PIECE_FILL, painter.area, add_fill, &painter);
	quads_flush(&painter.quads);
	layout_each(pane->layout, PIECE_PILL, painter.area, draw_pill, &painter);
	layout_each(pane->layout, PIECE_MEDIA, painter.area, draw_media, &painter);
	if (pane->leaf)
		mosaic_draw(pane->mosaic, pane->leaf, pane_pose(pane, 0).offset, &painter.quads);
	draw_links(&painter);
	draw_text(&painter, tiles);
	if (pane->emoji.id)
		layout_each(pane->layout, PIECE_EMOJI, painter.area, draw_emoji, &painter);
}
