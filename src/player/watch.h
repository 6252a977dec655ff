/* Notices changes to a show, its folder's being renamed or replaced included. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

struct watch;

/* `changed` is called once things have been quiet for a moment. A log or a note counts only if
 * `is_used` knows its name. Its folder is NULL when the show is to be read again anyway, so that
 * a thousand captions being copied do not each have that folder searched. */
struct watch *watch_create(sd_event *loop, void (*changed)(void *),
			   bool (*is_used)(void *, const char *folder, const char *name),
			   void *data);
/* Takes NULL. */
void watch_destroy(struct watch *watch);
/* In place of what it followed. `path` is absolute. */
void watch_follow(struct watch *watch, const char *path);
/* For a show that is one file: these escaped paths count too, as does a change to a new one of them
 * after the wall time `since`. */
void watch_parts(struct watch *watch, json_t *parts, int64_t since);
/* The show is about to be read anyway, so what has happened so far need not be told. */
void watch_catch_up(struct watch *watch);
/* Why some changes will not be noticed, or NULL. */
const char *watch_problem(const struct watch *watch);
