/* Gesture files: reading, replaying and recording. Positions are fractions of the view. */
#pragma once

#include "base/error.h"
#include "base/event.h"

enum { GESTURE_MAX_BYTES = 16 << 20 };

struct replay;

/* With no steps. */
struct replay *replay_create(void);
/* Messages call the text `name`. */
struct replay *replay_parse(const char *text, const char *name, struct error *error);
struct replay *replay_load(const char *path, struct error *error);
/* Fingers that roam the screen without a pause, for timing. */
struct replay *replay_sweep(int fingers, double seconds);
/* Adds the steps of `more` after a pause, drawn into this part of the view. */
void replay_append(struct replay *replay, const struct replay *more, int64_t pause,
		   struct box part);
void replay_destroy(struct replay *replay);

/* Second 0 of the file is `now`. */
void replay_start(struct replay *replay, int64_t now);
/* The next event that is due: the file's own, then a move for each pointer between two lines. */
bool replay_next(struct replay *replay, int64_t now, struct event *event);
/* When it next has something, or NEVER. */
int64_t replay_wake(const struct replay *replay, int64_t now);
int64_t replay_length(const struct replay *replay);

struct recorder;

struct recorder *recorder_create(const char *path, struct error *error);
/* Times are written as they are: count them from the start of play. */
void recorder_add(struct recorder *recorder, const struct event *event);
void recorder_destroy(struct recorder *recorder);
