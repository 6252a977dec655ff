/* Those who are to be told once the screen shows what they asked for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/completion.h"

/* `wanted` names the scene whose failure is its own, or is NULL. One that has `landed` waits only
 * for the screen to come to rest. */
void waiters_add(GQueue *waiters, struct completion completion, const char *wanted, bool landed);
/* A scene has come to the screen: the one they wanted, or one that was asked for since. */
void waiters_land(GQueue *waiters);
void waiters_fail(GQueue *waiters, const char *scene, const char *failure);
/* A later command goes to this scene, which fails those who still want another. */
void waiters_overtake(GQueue *waiters, const char *scene);
/* The screen is at rest. With `all`, nothing more is on its way either. */
void waiters_release(GQueue *waiters, bool all);
/* Tells them nothing. */
void waiters_finish(GQueue *waiters);
