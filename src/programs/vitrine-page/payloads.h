/* The base64 of a page's larger pictures stays in its file, so that no parser has to carry it. The
 * text has a token in its place: "data:image/png;base64,@OFFSET@". */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The page's file, in an encoding that leaves ASCII as it is; in any other, nothing is found. */
struct payloads {
	const char *bytes;
	size_t size;
};

/* The page without them, with its lines where they were; NULL if that is over `most_bytes`. */
GString *payloads_lift(struct payloads payloads, size_t most_bytes);
/* Whether the text holds a token. */
bool payloads_are_in(const char *text);
/* Where the URI that holds a token begins in the file, or 0 if it holds none. */
size_t payloads_find(struct payloads payloads, const char *uri);
/* The bytes that any data: URI stands for, or NULL if it is none. */
GString *payloads_decode(struct payloads payloads, const char *uri);
/* Appends the text as the page had it, and stops soon after `restored` passes `most_bytes`. */
void payloads_restore(struct payloads payloads, const char *text, GString *restored,
		      size_t most_bytes);
