#include "ui/service/keypad.h"

#include <stdio.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

#include "ui/widgets.h"

/* After this many wrong guesses each one locks the pad, for twice as long as the last. */
enum { FREE_GUESSES = 3 };
static const int64_t FIRST_LOCK = 30 * SECOND, LONGEST_LOCK = 900 * SECOND;
static const int64_t FORGIVEN_AFTER = 3600 * SECOND;

/* A key's id is its character. */
enum { ERASE = '\b', ENTER = '\r', LEAVE = '\033' };
static const char KEYS[] = "123456789\b0\r";

/* In design units. */
static const float KEY_WIDTH = 124, KEY_HEIGHT = 100, PADDING = 28, TOP = 176;

void keypad_clear(struct keypad *keypad)
{
	memset(keypad->typed, 0, sizeof(keypad->typed));
	keypad->refused = false;
}

static void compose_key(struct form *form, char key, struct box cell)
{
	struct canvas *canvas = &form->canvas;
	struct box face = box_grow(cell, -6 * canvas->unit);

	form_add(form, key, TARGET_BUTTON, cell);
	canvas_plate(canvas, face, 22 * canvas->unit, key == ENTER ? UI_ACCENT : UI_RAISED);
	if (key == ENTER)
		widget_icon(canvas, ICON_TICK, box_centre(face), UI_DARK);
	else if (key == ERASE)
		widget_icon(canvas, ICON_LEFT, box_centre(face), UI_LIGHT);
	else
		canvas_text(canvas, (char[]){key, '\0'}, 38, MEDIUM, face, ALIGN_CENTRE, UI_LIGHT);
}

static void compose_entry(const struct keypad *keypad, struct canvas *canvas, struct box box,
			  int64_t now)
{
	int count = (int)strlen(keypad->typed);
	char text[64];

	if (now < keypad->locked_until) {
		int seconds = (int)((keypad->locked_until - now + SECOND - 1) / SECOND);

		snprintf(text, sizeof(text), "Wrong PIN. Wait %d:%02d", seconds / 60, seconds % 60);
		canvas_text(canvas, text, 26, MEDIUM, box, ALIGN_CENTRE, UI_BAD);
	} else if (count == 0) {
		canvas_text(canvas, keypad->refused ? "Wrong PIN" : "Enter the PIN", 26, MEDIUM,
			    box, ALIGN_CENTRE, keypad->refused ? UI_BAD : UI_QUIET);
	}
	for (int i = 0; i < count; i++) {
		struct point dot = box_centre(box);

		dot.x += (2 * i + 1 - count) * 15 * canvas->unit;
		canvas_stroke(canvas, dot, dot, 18 * canvas->unit, UI_LIGHT);
	}
}

void keypad_compose(const struct keypad *keypad, struct form *form, int64_t now)
{
	struct canvas *canvas = &form->canvas;
	float unit = canvas->unit, finger = FINGER * unit;
	float width = (3 * KEY_WIDTH + 2 * PADDING) * unit;
	float height = (TOP + 4 * KEY_HEIGHT + PADDING) * unit;
	struct box card = {(canvas->view.width - width) / 2, (canvas->view.height - height) / 2,
			   width, height};

	canvas_plate(canvas, view_box(&canvas->view), 0, (struct color){0, 0, 0, 0.6f});
	widget_card(canvas, card, 32 * unit, 1);
	canvas_text(canvas, "Service", 28, SEMIBOLD,
		    (struct box){card.x, card.y + 8 * unit, width, finger}, ALIGN_CENTRE, UI_LIGHT);
	widget_icon_button(form, LEAVE, ICON_CLOSE,
			   (struct box){card.x + width - finger - 8 * unit, card.y + 8 * unit,
					finger, finger});
	compose_entry(keypad, canvas, (struct box){card.x, card.y + 88 * unit, width, finger}, now);
	canvas->opacity = now < keypad->locked_until ? 0.3f : 1;
	for (int i = 0; KEYS[i]; i++) {
		int column = i % 3, row = i / 3;

		compose_key(form, KEYS[i],
			    (struct box){card.x + (PADDING + column * KEY_WIDTH) * unit,
					 card.y + (TOP + row * KEY_HEIGHT) * unit, KEY_WIDTH * unit,
					 KEY_HEIGHT * unit});
	}
}

static enum keypad_result guess(struct keypad *keypad, const char *pin, int64_t now)
{
	bool right = strcmp(keypad->typed, pin) == 0;

	keypad_clear(keypad);
	if (right || now - keypad->last_wrong > FORGIVEN_AFTER)
		keypad->wrong_guesses = 0;
	if (right)
		return KEYPAD_ACCEPTED;
	keypad->refused = true;
	keypad->last_wrong = now;
	if (++keypad->wrong_guesses >= FREE_GUESSES)
		keypad->locked_until =
			now + MIN(FIRST_LOCK << MIN(keypad->wrong_guesses - FREE_GUESSES, 8),
				  LONGEST_LOCK);
	return KEYPAD_TYPED;
}

enum keypad_result keypad_event(struct keypad *keypad, const struct event *event,
				const struct action *action, const char *pin)
{
	size_t count = strlen(keypad->typed);
	uint32_t key = event->type == EVENT_KEY       ? xkb_keysym_to_utf32(event->key)
		       : action->type == ACTION_CLICK ? (uint32_t)action->target.id
						      : 0;

	if (key == LEAVE)
		return KEYPAD_LEFT;
	if (event->time < keypad->locked_until)
		return KEYPAD_NOTHING;
	if (key == ENTER && count > 0)
		return guess(keypad, pin, event->time);
	if (key == ERASE && count > 0)
		keypad->typed[count - 1] = '\0';
	else if (key >= '0' && key <= '9' && count < PIN_MAX_DIGITS)
		keypad->typed[count] = (char)key;
	else
		return KEYPAD_NOTHING;
	keypad->refused = false;
	return KEYPAD_TYPED;
}
