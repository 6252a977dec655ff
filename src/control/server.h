/* The player's end of the control socket. Nothing that a client does makes it wait. */
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

#include "control/verbs.h"

struct server;

/* Lives until it is answered or the server is destroyed, even if the client leaves. */
struct request {
	enum verb verb;
	const char *argument;
	json_t *message;
	bool is_own_user; /* or root: the client could itself read whatever the player can */
	int file;         /* that came with it, or -1; closed with the request */
};

typedef void request_handler(void *data, struct request *request);

struct server *server_create(sd_event *loop, const char *path, request_handler *handler, void *data,
			     struct error *error);
void server_destroy(struct server *server);

/* Tells the client that the work goes on. */
void request_progress(struct request *request, int percent);
/* Both take the reference to `reply`, and end the request. The second takes `file` too. */
void request_answer(struct request *request, json_t *reply);
void request_answer_with_file(struct request *request, json_t *reply, int file);
/* For a reply so long that another thread has written it out, by lines_append(). Takes `line`. */
void request_answer_with_line(struct request *request, GString *line);
