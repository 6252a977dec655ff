/* Whoever started this process: its settings and, of a player, its commands and its problems. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"
#include "show/unit-remote.h"

struct host {
	const char *socket; /* NULL with no player */
	const char *name;
	const char *folder; /* of unit.ini */
	json_t *settings;
};

/* Reads the settings from standard input. Without them, prints `about` or the version and exits. */
struct host host_read(int argc, char **argv, const char *about);

/* Keeps the name and the settings as the player has them, and calls `changed` in a thread. */
void host_follow(struct host *host, void (*changed)(void *data), void *data);

/* A key of [remote], or NULL. */
const char *host_text(const struct host *host, int key);
/* The same as a path, to be freed with g_free(). */
char *host_path(const struct host *host, int key);
/* The same as a list, perhaps empty, to be freed with g_strfreev(). */
char **host_list(const struct host *host, int key);

/* Returns once the settings that the player has sent so far are in force. */
void host_catch_up(void);
/* Sets what the status says about this part of the process; NULL means that all is well. */
void host_report(const char *part, const char *problem);
/* Tells the player that the outside is in reach, by "broker" or by "page". */
void host_contact(const char *way);

/* These give a reply (control/verbs.h). The first gives up on a frozen player within seconds. */
json_t *host_ask(const struct host *host, const char *verb);
/* A request from the network, for any verb that carries no file. */
json_t *host_command(const struct host *host, const json_t *request);
/* An install, with its `file`, or a rollback. With a `job`, {id, kind, name}, it waits for a player
 * that is stuck, which then remembers the job for the verb "job". */
json_t *host_change(const struct host *host, json_t *request, const int *file, json_t *job);
