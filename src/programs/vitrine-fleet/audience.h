/* Whom something is sent to: "all", "group/NAME" or "unit/NAME". */
#pragma once

#include "web/host.h"

/* Its topic for commands, or NULL if it is no audience. Free with g_free(). */
char *audience_topic(const struct host *host, const char *audience);
/* NAME, if it is of that kind, "group/" or "unit/"; else NULL. */
const char *audience_name(const char *audience, const char *kind);
