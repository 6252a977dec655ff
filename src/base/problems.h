/* Lists of messages, as status and `check` give them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/log.h"

GPtrArray *problems_create(void);
bool problems_has(const GPtrArray *problems, const char *problem);
/* Copies it, unless it is there already. Returns whether it was new. */
bool problems_note(GPtrArray *problems, const char *problem);
/* Copies them all. */
void problems_append(GPtrArray *problems, const GPtrArray *more);
/* Notes the first few of `more`, and how many were left out. */
void problems_sample(GPtrArray *problems, const GPtrArray *more);

/* Inline, so that each caller has a limit of lines to itself. */
static inline __attribute__((always_inline)) void problems_log(const GPtrArray *problems)
{
	for (unsigned i = 0; i < problems->len; i++)
		log_problem("%s", (char *)problems->pdata[i]);
}
