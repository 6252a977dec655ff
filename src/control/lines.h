/* Lines of JSON on a Unix stream socket, with at most one descriptor among them. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <sys/un.h>

#include "base/error.h"

struct inbox {
	GString *bytes;
	int file;        /* the descriptor that came, or -1 */
	size_t searched; /* so many bytes hold no line end */
};

void inbox_init(struct inbox *inbox);
void inbox_finish(struct inbox *inbox);
/* Reads once; returns as recv() does. */
ssize_t inbox_fill(struct inbox *inbox, int socket);
/* The next whole line, or NULL. One that is not JSON comes out as JSON's null. */
json_t *inbox_take(struct inbox *inbox);

void lines_append(GString *outbox, const json_t *message);
/* Sends once, from byte `sent` on, with `file` unless that is -1, and adds what went to `sent`. */
bool lines_send(int socket, const GString *outbox, size_t *sent, int file);

bool lines_address(const char *path, struct sockaddr_un *address, struct error *error);
bool file_is_folder(int file);
