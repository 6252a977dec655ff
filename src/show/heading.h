/* What stands between the brackets of a section in a show.ini. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum heading_kind { HEADING_UNKNOWN, HEADING_SHOW, HEADING_SCENE, HEADING_ZONE };

struct heading {
	enum heading_kind kind;
	char *name;   /* of a scene or a zone, without its quotes; the caller frees it */
	size_t start; /* of the name as it is written */
};

/* A failure leaves the kind, and no name. */
bool heading_read(const char *section, struct heading *heading, struct error *error);
const char *heading_word(enum heading_kind kind);
