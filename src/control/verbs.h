/* The one table of commands, behind `vitrine ctl`, the admin page and MQTT.
 *
 * A client connects and sends one line of JSON, {"verb": ..., "argument": ...}, perhaps with a
 * descriptor. It gets any number of {"progress": PERCENT} and then the reply, which has "ok" and,
 * where there are any, "result", "errors" and "warnings". A request with "waits" is dropped if its
 * client has given up by the time that it is read. */
#pragma once

#include <jansson.h>

#include "base/error.h"

enum verb {
	VERB_STATUS,
	VERB_SCENES,
	VERB_GOTO,
	VERB_NEXT,
	VERB_PREVIOUS,
	VERB_SET,
	VERB_SAVE,
	VERB_CONFIGURE,
	VERB_SCREENSHOT,
	VERB_RELOAD,
	VERB_SCREEN,
	VERB_NOTIFY,
	VERB_INSTALL,
	VERB_ROLLBACK,
	VERB_DOWNLOAD,
	VERB_VISITS,
	VERB_WATCH,
	VERB_INPUT,
	VERB_TALLY,
	VERB_PREVIEW,
	VERB_HOLD,
	VERB_JOB,
	VERB_COUNT,
};

struct verb_info {
	const char *name;
	const char *argument; /* as the help shows it, in [] if optional; NULL if there is none */
	const char *help;     /* NULL for those that only the pages use */
	bool carries_file;    /* one goes to or from the client's own disk */
};

extern const struct verb_info verbs[VERB_COUNT];

/* Finds the verb of a request and checks that its argument is there if, and only if, needed. */
bool verb_of_request(const json_t *request, enum verb *verb, struct error *error);
/* A JSON string, even of bytes that are not UTF-8. */
json_t *message_string(const char *text);
/* The same for somebody who need not know where a copy of their show lies: paths start from
 * `folder`, which itself goes by `name`. */
json_t *message_within(const char *text, const char *folder, const char *name);

/* Takes the reference to `result`, which may be NULL. */
json_t *reply_success(json_t *result);
json_t *reply_failure(const char *cause);
bool reply_is_ok(const json_t *reply);
/* Its first error, or NULL. */
const char *reply_cause(const json_t *reply);
/* Sets `flag` to true, and gives the reply back. */
json_t *reply_flag(json_t *reply, const char *flag);
