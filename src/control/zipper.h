/* A zip as it is being made, by vitrine-install and with the caller's own rights. Safe in any
 * thread. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

struct zipper;

/* Of the show at `path`; or with `saved`, of what visitors saved in that state folder. Gives a
 * reply (control/verbs.h), and if that is ok a zipper. */
json_t *zipper_start(const char *path, bool saved, struct zipper **zipper);
/* The same for the player at `socket`. */
json_t *zipper_ask(const char *socket, bool saved, struct zipper **zipper);
/* Waits for more. Gives 0 only at the end of a whole zip, and -1 if it was cut short. */
ssize_t zipper_read(struct zipper *zipper, void *bytes, size_t size);
void zipper_destroy(struct zipper *zipper);
