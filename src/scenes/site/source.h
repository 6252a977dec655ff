/* A page's file and the files that it names, on their way to being a document: parsed by a helper,
 * found by the worker, and measured by helpers. Nothing here blocks. */
#pragma once

#include "layer/layer.h"
#include "process/worker.h"
#include "text/document.h"

struct source;

/* `path` is a page; or a picture or a clip, which makes a page of its own. */
struct source *source_load(const struct layer_env *env, struct worker *worker, const char *path,
			   enum document_part part);
/* At any time. The document lasts until the worker has done what it was given before. */
void source_destroy(struct source *source);
/* Call it when the layer is woken, until it returns true. */
bool source_advance(struct source *source);
/* Then: a document whose references have their paths and sizes, or else are REFERENCE_BROKEN; or
 * NULL if the page was refused. */
struct document *source_document(const struct source *source);
/* A message for each broken reference, or the one cause of the refusal. */
GPtrArray *source_problems(const struct source *source);

/* Adds "page.md:3: " and the cause to `problems`. */
void source_blame(GPtrArray *problems, const struct document *document,
		  const struct reference *reference, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* A path within the show, as messages give it. */
const char *source_name(const char *folder, const char *path);
