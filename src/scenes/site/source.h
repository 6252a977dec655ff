/* A page's file and the files that it names, on their way to being a document: parsed by a helper,
 * found by the worker, and measured by helpers. Nothing here blocks. */
#pragma once

#include "layer/layer.h"
#include "process/worker.h"
#include "scenes/site/bakes.h"
#include "text/document.h"

struct source;

/* `path` is a page; or a picture or a clip, which makes a page of its own. */
struct source *source_load(const struct layer_env *env, struct worker *worker, const char *path,
			   enum document_part part);
/* The same for a page that is to play in a view of that size: as it was baked, if it can, and else
 * with a warning if it should have been. `spoilt` is NULL, or why its bake has failed to play. */
struct source *source_load_for(const struct layer_env *env, struct worker *worker, const char *path,
			       struct bake_wish wish, const char *spoilt);
/* At any time. The document lasts until the worker has done what it was given before. */
void source_destroy(struct source *source);
/* Call it when the layer is woken, until it returns true. */
bool source_advance(struct source *source);
/* Then: a document whose references have their paths and sizes, or else are REFERENCE_BROKEN; or
 * NULL if the page was refused. */
struct document *source_document(const struct source *source);
/* NULL unless the document is that of a baked page; and the path of its file. */
const struct baked *source_baked(const struct source *source);
const char *source_baked_path(const struct source *source);
/* For one that is done, and whose pictures will never be shown: gives back what holds them. */
void source_drop_pictures(struct source *source);
/* A message for each broken reference, or the one cause of the refusal. */
GPtrArray *source_problems(const struct source *source);

/* The real path of what a link in a page of that `directory` leads to. Blocks. */
char *source_find_page(const char *folder, const char *directory, const char *address,
		       struct error *error);
bool source_is_html(const char *path);
/* Puts "page.md:3: " in front of the cause. */
void source_locate(struct error *error, const struct document *document,
		   const struct reference *reference);
/* Adds that and the cause to `problems`. */
void source_blame(GPtrArray *problems, const struct document *document,
		  const struct reference *reference, const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Says what to do with a 3D model instead. Returns false. */
bool source_refuse_model(const char *address, struct error *error);
/* A path within the show, as messages give it. */
const char *source_name(const char *folder, const char *path);
