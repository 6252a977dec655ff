/* One request to a page's server, once it has passed the guards, and the answers to it. */
#pragma once

#include <jansson.h>
#include <microhttpd.h>

#include "web/spool.h"

struct exchange {
	struct MHD_Connection *connection;
	const struct route *route;
	void *data; /* of the route's wing */
	GString *body;
	struct spool *spool;  /* in place of the body; the route may take it */
	struct error trouble; /* met while the body was arriving */
};

struct answer {
	unsigned status;
	struct MHD_Response *response;
};

enum body { BODY_SMALL, BODY_TEXT, BODY_FILE };

/* It is served in the connection's own thread, and so may wait. */
struct route {
	const char *method, *path;
	struct answer (*serve)(struct exchange *exchange);
	enum body body; /* up to 32 KiB; up to 8 MiB; or into a spool */
};

/* Routes that share a state. They end with an entry that has no path. */
struct wing {
	const struct route *routes;
	void *data;
};

/* Each gives NULL for what is not there. */
const char *exchange_header(const struct exchange *exchange, const char *name);
const char *exchange_query(const struct exchange *exchange, const char *name);
/* A new reference to the body. */
json_t *exchange_json(const struct exchange *exchange);

struct answer answer_bytes(const char *type, const void *bytes, size_t size);
/* Takes the descriptor of an ordinary file. */
struct answer answer_file(const char *type, int file);
struct answer answer_refusal(unsigned status, const char *cause);
/* These two take the reference. The status of a reply (control/verbs.h) follows from it. */
struct answer answer_json(json_t *value);
struct answer answer_reply(json_t *reply);
