#include "ui/spot-look.h"

#include "layer/common.h"
#include "ui/room.h"
#include "ui/widgets.h"

/* In design units. */
static const float PIN_RADIUS = 24, HALO = 6, OUTLINE_RADIUS = 18;
static const float CARD_MARGIN = 16, CARD_PADDING_X = 28, CARD_PADDING_Y = 20, CARD_GAP = 10;
static const float CARD_LINE = 480, ARROW_RADIUS = 24;

/* No more than the screen shows of it, however far the artwork has zoomed. */
static struct box seen_part(const struct canvas *canvas, struct box box)
{
	return box_of(rect_intersect(rect_around(box), view_rect(&canvas->view)));
}

/* A band with square corners, along the inside of a box. */
static void compose_band(struct canvas *canvas, struct box box, float width, struct color color)
{
	for (int far = 0; far < 2; far++) {
		canvas_plate(
			canvas,
			(struct box){box.x, box.y + far * (box.height - width), box.width, width},
			0, color);
		canvas_plate(canvas,
			     (struct box){box.x + far * (box.width - width), box.y + width, width,
					  box.height - 2 * width},
			     0, color);
	}
}

/* Inside the tile, since its neighbours may touch it, or the screen may end there. */
static void compose_tile(struct canvas *canvas, const struct spot_look *look)
{
	struct box box = seen_part(canvas, look->target);
	struct color accent = canvas->palette.accent.fill;
	float lit = look->focused ? 1 : look->glow, unit = canvas->unit;
	float width = ceilf(fminf((lit > 0 ? 8 : 4) * unit, fminf(box.width, box.height) / 12));
	float veil = fmaxf(0.24f * look->glow, look->hovered ? 0.07f : 0);

	if (veil > 0)
		canvas_plate(canvas, box, 0, color_with_alpha(UI_LIGHT, veil));
	if (lit == 0 && !look->hovered)
		return;
	canvas->opacity = look->hovered ? 1 : lit;
	compose_band(canvas, box, width, accent);
	compose_band(canvas, box_grow(box, -width), ceilf(2 * unit), palette_opposite(accent));
	canvas->opacity = 1;
}

static void compose_hot_spot(struct canvas *canvas, const struct spot_look *look)
{
	struct box box = seen_part(canvas, look->target);
	float unit = canvas->unit, radius = OUTLINE_RADIUS * unit;
	float outline = look->hovered ? 1 : fmaxf(look->glow, look->openness);

	if (look->glow > 0)
		canvas_plate(canvas, box, radius, color_with_alpha(UI_LIGHT, 0.14f * look->glow));
	if (look->focused) {
		widget_ring(canvas, box, radius, 6 * unit);
	} else if (outline > 0) {
		canvas_rimmed(canvas, box, radius, UI_CLEAR, 7 * unit,
			      color_with_alpha(UI_DARK, 0.3f * outline));
		canvas_rimmed(canvas, box_grow(box, -roundf(2 * unit)), radius - 2 * unit, UI_CLEAR,
			      3 * unit, color_with_alpha(UI_LIGHT, 0.9f * outline));
	}
}

/* Sizes and widths go in steps, so that a tile which zooms is not set afresh in every frame. */
static float stepped(float length)
{
	return floorf(exp2f(floorf(8 * log2f(fmaxf(length, 1))) / 8));
}

static struct point label_padding(float size)
{
	return (struct point){roundf(0.7f * size), roundf(0.32f * size)};
}

/* In the largest type that suits the tile and leaves most of it in view. */
static const struct label *fit_label(struct canvas *canvas, const struct spot_look *look,
				     struct box room, float *size)
{
	bool plain = look->ground.a > 0;
	float unit = canvas->unit, least = fminf(16 * unit, room.height / 2);
	float suited = clampf((plain ? 0.2f : 0.085f) * sqrtf(room.width * room.height), 24 * unit,
			      (plain ? 64 : 44) * unit);

	*size = stepped(fminf(suited, room.height / 2));
	for (;;) {
		struct point padding = label_padding(*size);
		bool last = 0.85f * *size < fmaxf(least, 6);
		struct label_style style = {
			*size, SEMIBOLD,
			stepped(fminf(room.width - 2 * (last ? padding.y : padding.x), 32 * *size)),
			stepped(room.height * (last || plain ? 1 : 0.55f) - 2 * padding.y),
			.centred = true};
		const struct label *label = canvas_label(canvas, look->caption, style);

		if (last || (!label->cut && !label->breaks_word))
			return label;
		*size = floorf(0.85f * *size);
	}
}

/* Returns its box, if it stands at the foot of a picture. */
static struct box compose_label(struct canvas *canvas, const struct spot_look *look)
{
	const struct palette *palette = &canvas->palette;
	struct box tile = look->target;
	float inset = clampf(fminf(tile.width, tile.height) / 16, 0, 24 * canvas->unit), size;
	struct box room = box_grow(tile, -inset);
	const struct label *label = fit_label(canvas, look, room, &size);
	struct point padding = label_padding(size);
	struct box box = {0, 0, fminf(label->width + 2 * padding.x, room.width),
			  label->height + 2 * padding.y};
	float spare = room.height - box.height, lit = look->focused ? 1 : look->glow;

	widget_warn(canvas, label, COMMON_CAPTION, "its zone");
	if (look->ground.a > 0) {
		canvas_put(canvas, label, room, ALIGN_CENTRE,
			   palette_coat(palette, look->ground).ink);
		return (struct box){0};
	}
	box.x = box_centre(room).x - box.width / 2;
	/* A tile with no room for a picture above its label is a button. */
	bool button = spare < 1.2f * size;
	box.y = room.y + (button ? spare / 2 : spare);
	canvas_rimmed(canvas, box, 0.45f * size,
		      color_mix(color_with_alpha(palette->plate, palette->opacity),
				palette->accent.fill, lit),
		      canvas->unit, color_with_alpha(palette->track, palette->opacity));
	canvas_put(canvas, label, box, ALIGN_CENTRE,
		   color_mix(palette->text, palette->accent.ink, lit));
	return button ? (struct box){0} : box;
}

static void compose_pin(struct canvas *canvas, const struct spot_look *look)
{
	struct coat coat = canvas->palette.accent;
	struct point centre = box_centre(look->target);
	float unit = canvas->unit, swell = fmaxf(look->glow, look->hovered ? 0.5f : 0);
	float radius = roundf((PIN_RADIUS + 3 * swell) * unit);
	float halo = radius + roundf((HALO + 4 * swell) * unit);

	centre = (struct point){roundf(centre.x), roundf(centre.y)};
	canvas_plate(canvas, box_about(centre, halo), halo, color_with_alpha(UI_DARK, 0.38f));
	canvas_rimmed(canvas, box_about(centre, radius), radius, coat.fill, 3 * unit, UI_LIGHT);
	if (look->caption || look->leads)
		widget_icon(canvas,
			    look->openness > 0 ? ICON_CLOSE
			    : look->caption    ? ICON_PLUS
					       : ICON_RIGHT,
			    centre, coat.ink);
	widget_focus(canvas, box_about(centre, halo - roundf(unit)), halo,
		     (struct target_state){.focused = look->focused});
}

static float arrow_room(const struct canvas *canvas, const struct spot_look *look)
{
	return look->leads ? (2 * ARROW_RADIUS + 12) * canvas->unit : 0;
}

/* A long caption gets longer lines, and then smaller type. */
static const struct label *fit_card(struct canvas *canvas, const struct spot_look *look)
{
	static const struct {
		float size, line, height;
	} steps[] = {{28, 1, 0.4f}, {26, 1.5f, 0.6f}, {22, 2, 1}};
	float unit = canvas->unit;
	struct box room = room_of(&canvas->view, CARD_MARGIN * unit, false);
	float widest = room.width - 2 * CARD_PADDING_X * unit - arrow_room(canvas, look);
	const struct label *label = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(steps) && (!label || label->cut); i++)
		label = canvas_label(
			canvas, look->caption,
			(struct label_style){steps[i].size * unit, MEDIUM,
					     fminf(CARD_LINE * steps[i].line * unit, widest),
					     room.height * steps[i].height -
						     2 * CARD_PADDING_Y * unit});
	widget_warn(canvas, label, COMMON_CAPTION, "this screen");
	return label;
}

void spot_try_card(struct canvas *canvas, const struct spot_look *look)
{
	fit_card(canvas, look);
}

/* On the side with more room, if it can be. */
static bool place_beside(const struct canvas *canvas, const struct spot_look *look,
			 struct box anchor, bool reachable, struct box *card)
{
	struct box room = room_of(&canvas->view, CARD_MARGIN * canvas->unit, reachable);
	float gap = CARD_GAP * canvas->unit;
	const struct box obstacles[] = {box_grow(anchor, gap),
					look->covered.width > 0 ? box_grow(look->covered, gap)
								: look->covered,
					look->controls};
	struct point centre = box_centre(anchor);

	card->x = centre.x < 0.6f * canvas->view.width ? anchor.x + anchor.width + gap
						       : anchor.x - gap - card->width;
	card->y = centre.y - card->height / 2;
	return room_find(card, room, obstacles, G_N_ELEMENTS(obstacles));
}

/* Beside the whole spot; or, if that leaves no room, beside the finger. */
static void place_card(const struct canvas *canvas, const struct spot_look *look, struct box *card)
{
	struct box target = look->target;
	struct point finger = {target.x + look->touched.x * target.width,
			       target.y + look->touched.y * target.height};

	if (!place_beside(canvas, look, target, look->leads, card) &&
	    !place_beside(canvas, look, target, false, card) && look->kind != SPOT_PIN)
		place_beside(canvas, look, box_about(finger, FINGER / 2.0f * canvas->unit), false,
			     card);
}

/* Ties the card to its pin, wherever it has had to go. */
static void compose_stem(struct canvas *canvas, struct box pin, struct box card)
{
	struct point from = box_centre(pin);
	struct box inner = box_grow(card, -20 * canvas->unit);
	struct point to = {clampf(from.x, inner.x, inner.x + inner.width),
			   clampf(from.y, inner.y, inner.y + inner.height)};

	canvas_stroke(canvas, from, to, 7 * canvas->unit, color_with_alpha(UI_DARK, 0.38f));
	canvas_stroke(canvas, from, to, 3 * canvas->unit, UI_LIGHT);
}

static struct box compose_card(struct canvas *canvas, const struct spot_look *look)
{
	const struct palette *palette = &canvas->palette;
	const struct label *label = fit_card(canvas, look);
	float unit = canvas->unit, arrow = arrow_room(canvas, look);
	struct box card = {0, 0, label->width + 2 * CARD_PADDING_X * unit + arrow,
			   fmaxf(label->height + 2 * CARD_PADDING_Y * unit, FINGER * unit)};

	place_card(canvas, look, &card);
	canvas->opacity = look->openness;
	if (look->kind == SPOT_PIN)
		compose_stem(canvas, look->target, card);
	canvas_rimmed(canvas, box_grow(card, roundf(4 * unit)), 24 * unit, UI_CLEAR, 6 * unit,
		      color_with_alpha(UI_DARK, 0.2f));
	widget_card(canvas, card, 20 * unit, 1);
	canvas_put(canvas, label, (struct box){card.x, card.y, card.width - arrow, card.height},
		   ALIGN_CENTRE, palette->text);
	if (look->leads) {
		float radius = roundf((ARROW_RADIUS + 3 * look->glow) * unit);
		struct point centre = {roundf(card.x + card.width - (ARROW_RADIUS + 16) * unit),
				       roundf(box_centre(card).y)};

		canvas_rimmed(canvas, box_about(centre, radius), radius, palette->accent.fill,
			      2 * unit, palette->bright);
		widget_icon(canvas, ICON_RIGHT, centre, palette->accent.ink);
	}
	canvas->opacity = 1;
	return card;
}

struct box spot_compose(struct canvas *canvas, const struct spot_look *look, struct box *label)
{
	bool attended = look->hovered || look->focused || look->glow > 0;
	struct box card = {0};

	if (look->kind == SPOT_TILE)
		compose_tile(canvas, look);
	else if (look->kind == SPOT_INVISIBLE)
		compose_hot_spot(canvas, look);
	if (look->openness > 0)
		card = compose_card(canvas, look);
	if (look->kind == SPOT_PIN)
		compose_pin(canvas, look);
	else if (look->caption && (look->kind == SPOT_TILE || (look->leads && attended)))
		*label = compose_label(canvas, look);
	return card;
}
