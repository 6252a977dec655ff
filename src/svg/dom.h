/* An SVG file's elements, as libxml2 holds them. */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

#include "base/error.h"

enum { SVG_MOST_MIB = 256, SVG_DEEPEST = 250 };

/* It may be gzipped. `*expanded` says that it had entities of its own. */
xmlDoc *dom_read(GBytes *file, bool *expanded, struct error *error);
GBytes *dom_write(xmlDoc *tree);

/* The elements under `top` in the order of the file, from `node` on; `top` is the first. */
xmlNode *dom_next(const xmlNode *node, const xmlNode *top);
#define EACH_ELEMENT(each, top) for (xmlNode * (each) = (top); (each); (each) = dom_next(each, top))

/* `names` is a list such as "text tspan". */
bool dom_is(const xmlNode *node, const char *names);
/* The node's own, or NULL. "href" finds XLink's too. */
const char *dom_attribute(const xmlNode *node, const char *name);
/* The number with which the attribute begins, or 0. */
double dom_number(const xmlNode *node, const char *name);
void dom_set(xmlNode *node, const char *name, const char *value);
void dom_set_number(xmlNode *node, const char *name, double value);
void dom_set_link(xmlNode *node, const char *address);
/* A new last child. `text` may be NULL. */
xmlNode *dom_add(xmlNode *parent, const char *name, const char *text);
void dom_remove(xmlNode *node);
/* Whether any text under it is more than spaces. */
bool dom_has_words(const xmlNode *node);
/* Elements by their ids. The keys are copies. */
GHashTable *dom_index(xmlNode *top);
/* What the element's link to "#id" leads to, or NULL. */
xmlNode *dom_follow(GHashTable *index, const xmlNode *node);
