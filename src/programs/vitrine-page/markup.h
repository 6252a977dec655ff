/* Markdown or HTML as a tree of HTML elements, within limits of size and nesting. */
#pragma once

#include <gumbo.h>

#include "base/error.h"
#include "text/flat.h"

#define PAGE_TOO_DEEP "elements are nested more than 200 deep"
#define PAGE_TOO_FULL "the page has too many elements; split it"
G_STATIC_ASSERT(MAX_PAGE_NESTING == 200);

struct markup;

/* From a file's bytes, as far as HTML. With `cautious`, drawings are cut out of it and formulas
 * made plain. */
struct markup *markup_create(const char *bytes, size_t size, bool markdown, bool cautious,
			     struct error *error);
/* Runs Gumbo, which may abort(). Past a limit, calls `give_up`, which must not return. */
void markup_parse(struct markup *markup, void (*give_up)(const char *cause));
void markup_destroy(struct markup *markup);

const GumboNode *markup_root(const struct markup *markup);
/* What the front matter gives as `lang`, or NULL. */
const char *markup_language(const struct markup *markup);
/* The line of the source in which this element names `address`, or 0 if that cannot be told. */
int markup_line(struct markup *markup, const GumboElement *element, const char *address);

/* An attribute's value, or NULL. */
const char *element_attribute(const GumboElement *element, const char *name);
/* Whether the element has this class, or this title: Markdown can only spell the latter. */
bool element_is(const GumboElement *element, const char *word);
