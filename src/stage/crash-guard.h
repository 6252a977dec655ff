/* Remembers which scene was running if the player dies, so that the next start can avoid it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"

#define SET_ASIDE_FOR (3600 * SECOND)

/* Every function takes NULL, and then does nothing. */
struct crash_guard;

/* NULL if there is nowhere to write, or another player has this show. */
struct crash_guard *crash_guard_open(const char *show_path);
/* A clean exit blames nothing. */
void crash_guard_close(struct crash_guard *guard);
/* Cheap enough for every frame: it only writes to memory. */
void crash_guard_enter(struct crash_guard *guard, const char *scene);
/* Whether the scene has taken the player down twice in the last hour. */
bool crash_guard_suspects(const struct crash_guard *guard, const char *scene);
/* The show has changed. */
void crash_guard_forget(struct crash_guard *guard);
