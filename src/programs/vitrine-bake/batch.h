/* The pages of a show that are being baked: all that links lead to from its home pages. Nothing is
 * written until every link has been followed, since any page may lead to a state of another. */
#pragma once

#include "text/document.h"

struct batch;

struct place {
	int width, height;
	const char *language; /* or NULL; it outlives the batch */
};

struct batch *batch_create(const char *folder);
/* A header is only read for its links. */
void batch_add(struct batch *batch, const char *path, enum document_part part, struct place place);
/* Bakes, writes and reports. Returns whether every page that needs it was baked. */
bool batch_run(struct batch *batch);
void batch_destroy(struct batch *batch);
