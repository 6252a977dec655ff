/* From evdev key codes to keysyms, with repeat. XKB_DEFAULT_LAYOUT picks the layout. */
#pragma once

#include "backend/backend.h"
#include "base/clock.h"

#define REPEAT_DELAY (400 * MILLISECOND)
/* A key held for longer is jammed, and must not keep the show from its idle reset. */
#define REPEAT_LIMIT (15 * SECOND)

struct keyboard;

struct keyboard *keyboard_create(sd_event *loop, const struct backend_listener *listener);
void keyboard_destroy(struct keyboard *keyboard);
void keyboard_key(struct keyboard *keyboard, int code, bool pressed, int64_t time);
