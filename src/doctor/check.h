/* One line of the report, while it is being worked out. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* From the best to the worst. */
enum verdict { VERDICT_OK, VERDICT_UNKNOWN, VERDICT_WARNING, VERDICT_FAULT };

struct check {
	enum verdict verdict;
	GString *finding, *advice;
};

/* Adds to the finding, after a comma. Nothing is added for an empty text. */
void check_find(struct check *check, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The worst verdict stands, and every advice, which is whole sentences, is kept. */
void check_rule(struct check *check, enum verdict verdict, const char *advice, ...)
	G_GNUC_PRINTF(3, 4);
