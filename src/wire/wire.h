/* Messages between the player and its helpers: whole packets on a socket pair, with descriptors. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* A helper is run as: NAME --serve MEMORY_BUDGET NICENESS */
#define WIRE_FLAG "--serve"

enum {
	WIRE_SOCKET = 3, /* a helper's end */
	WIRE_MAX_BYTES = 2048,
	WIRE_MAX_FDS = 251, /* the kernel passes 253 */
};

enum wire_type {
	WIRE_REQUEST = 1, /* to a helper: what is wanted, with the opened files */
	WIRE_RESULT,      /* one sealed memfd */
	WIRE_PROBLEM,     /* the cause in words, without the file's name */
	WIRE_CROWDED,     /* the same, when the cause is the memory that other helpers hold */
	WIRE_OWN,         /* a long-lived helper numbers its own types from here */
};

struct wire_message {
	uint32_t type;
	size_t size;
	int fd_count;
	int fds[WIRE_MAX_FDS];
	_Alignas(8) char bytes[WIRE_MAX_BYTES + 1]; /* followed by a NUL */
};

/* The descriptors stay the caller's. On failure errno is set, and no SIGPIPE is raised. */
bool wire_send(int socket, uint32_t type, const void *bytes, size_t size, const int *fds,
	       int fd_count);
/* False with errno EAGAIN (nothing yet), EPIPE (the other end has gone) or EBADMSG. */
bool wire_receive(int socket, struct wire_message *message);
/* Closes the message's descriptors. To keep one, set its place to -1 first. */
void wire_message_finish(struct wire_message *message);
