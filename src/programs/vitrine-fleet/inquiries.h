/* Questions put to the units that are online now, such as for their visits. The answers are kept
 * in memory, for a few minutes. */
#pragma once

#include "programs/vitrine-fleet/roster.h"
#include "web/broker.h"

struct inquiries;

struct inquiries *inquiries_create(const struct host *host, struct broker *broker,
				   const struct roster *roster);
/* {to, verb, argument} gives {id, asked: [NAME], absent: [NAME]}. */
json_t *inquiries_ask(struct inquiries *inquiries, const json_t *request, struct error *error);
void inquiries_hear(struct inquiries *inquiries, const char *name, const json_t *reply);
/* A few megabytes of the answers from number `first` on, each {name, text: its reply} or {name,
 * cause}; NULL if the inquiry is no longer known. */
json_t *inquiries_answers(const struct inquiries *inquiries, const char *id, size_t first);
void inquiries_sweep(struct inquiries *inquiries);
