/* Markdown or HTML as a tree of HTML elements, within limits of size and nesting. */
#pragma once

#include <gumbo.h>

#include "base/error.h"
#include "programs/vitrine-page/payloads.h"
#include "text/flat.h"

#define PAGE_TOO_DEEP "elements are nested more than 200 deep"
#define PAGE_TOO_FULL "the page has too many elements; split it"
G_STATIC_ASSERT(MAX_PAGE_NESTING == 200);

struct markup;

/* From a file's bytes, which must outlive it, as far as HTML. With `cautious`, drawings are cut out
 * of it and formulas made plain. */
struct markup *markup_create(const char *bytes, size_t size, bool markdown, bool cautious,
			     struct error *error);
/* Runs Gumbo, which may abort(). Past a limit, calls `give_up`, which must not return. */
void markup_parse(struct markup *markup, void (*give_up)(const char *cause));
void markup_destroy(struct markup *markup);

const GumboNode *markup_root(const struct markup *markup);
/* What the front matter gives as `lang`, or NULL. */
const char *markup_language(const struct markup *markup);
struct payloads markup_payloads(const struct markup *markup);
bool markup_is_markdown(const struct markup *markup);
/* Whether it was made `cautious`. */
bool markup_is_blanked(const struct markup *markup);
/* The line of the source in which this element stands, or names `address` if that is not NULL; 0
 * if that cannot be told. */
int markup_line(struct markup *markup, const GumboElement *element, const char *address);

enum { LONGEST_TAG = 32 };

const GumboNode *element_node(const GumboElement *element);
/* NULL if that child is no element. */
const GumboElement *element_child(const GumboElement *element, size_t index);
/* In lower case. */
const char *element_name(const GumboElement *element, char buffer[LONGEST_TAG]);
/* The next node in the order of the source, and the same but for its children; NULL past the end of
 * `within`. */
const GumboNode *node_after(const GumboNode *node, const GumboElement *within);
const GumboNode *node_past(const GumboNode *node, const GumboElement *within);
/* NULL unless it is text. */
const char *node_text(const GumboNode *node);
/* An attribute's value, or NULL. */
const char *element_attribute(const GumboElement *element, const char *name);
/* Whether the element has this class, or this title: Markdown can only spell the latter. */
bool element_is(const GumboElement *element, const char *word);
