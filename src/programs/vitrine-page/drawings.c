#include "programs/vitrine-page/drawings.h"

#include <string.h>

#include "base/css.h"

#define SVG "http://www.w3.org/2000/svg"
#define XHTML "http://www.w3.org/1999/xhtml"
/* For shapes in the colour of the text, which is not known here: it shows on dark and on pale. */
#define NEUTRAL "#777777"

enum { COST_OF_AN_ELEMENT = 32 }; /* in bytes, even if it is not written */

struct writer {
	struct scribe *scribe;
	GString *out;
	GHashTable *ids;   /* that it holds or wants: true for the first */
	GPtrArray *wanted; /* the same names, in order */
};

static const struct {
	const char *name;
	enum property property;
} PAINTS[] = {{"fill", CSS_FILL},
	      {"stroke", CSS_STROKE},
	      {"stroke-width", CSS_STROKE_WIDTH},
	      {"color", CSS_COLOR},
	      {"display", CSS_DISPLAY}};

bool drawing_shows(const GumboElement *svg)
{
	char name[LONGEST_TAG];
	for (unsigned i = 0; i < svg->children.length; i++)
		if (element_child(svg, i) &&
		    !css_says(
			    element_name(element_child(svg, i), name),
			    "defs symbol title desc metadata style script lineargradient radialgradient "
			    "clippath mask filter pattern marker"))
			return true;
	return false;
}

static bool is_plain_name(const char *name)
{
	return g_ascii_isalpha(*name) &&
	       !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")];
}

static bool is_full(const struct writer *writer)
{
	return writer->out->len > MAX_FLAT_BYTES;
}

static void want(struct writer *writer, const char *name, size_t length)
{
	g_autofree char *id = g_strndup(name, length);
	if (!g_hash_table_contains(writer->ids, id)) {
		g_ptr_array_add(writer->wanted, g_strdup(id));
		g_hash_table_insert(writer->ids, g_steal_pointer(&id), NULL);
	}
}

static void put_text(struct writer *writer, const char *text)
{
	g_autoptr(GString) whole = g_string_new(NULL);
	payloads_restore(markup_payloads(writer->scribe->markup), text, whole, MAX_FLAT_BYTES);
	for (const char *at = whole->str; *at && !is_full(writer); at++)
		if (strchr("<>&\"", *at))
			g_string_append_printf(writer->out, "&#%d;", *at);
		else
			g_string_append_c(writer->out, g_ascii_iscntrl(*at) ? ' ' : *at);
}

static void put_attribute(struct writer *writer, const char *name, const char *value)
{
	const char *url = strstr(value, "url(#");
	if (url)
		want(writer, url + strlen("url(#"), strcspn(url + strlen("url(#"), ")"));
	else if (*value == '#' && g_str_equal(name, "href"))
		want(writer, value + 1, strlen(value + 1));
	g_string_append_printf(writer->out, " %s=\"", name);
	put_text(writer, value);
	g_string_append_c(writer->out, '"');
}

/* With what the page's sheets say of its paint, since they do not go with it. */
static void put_attributes(struct writer *writer, const GumboElement *element, const char *except)
{
	const struct declared *css = styles_of(writer->scribe->styles, element, PSEUDO_NONE);
	g_autoptr(GString) done = g_string_new(except);
	for (size_t i = 0; i < G_N_ELEMENTS(PAINTS); i++) {
		if (css->of[PAINTS[i].property] && !css_says(PAINTS[i].name, except)) {
			put_attribute(writer, PAINTS[i].name, css->of[PAINTS[i].property]);
			g_string_append_printf(done, " %s", PAINTS[i].name);
		}
	}
	for (unsigned i = 0; i < element->attributes.length; i++) {
		const GumboAttribute *attribute = element->attributes.data[i];
		if (attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_XML &&
		    g_str_equal(attribute->name, "space"))
			put_attribute(writer, "xml:space", attribute->value);
		/* Gumbo calls "xlink:href" plain "href", and there may be both. */
		else if (attribute->attr_namespace != GUMBO_ATTR_NAMESPACE_XMLNS &&
			 is_plain_name(attribute->name) && !css_says(attribute->name, done->str) &&
			 element_attribute(element, attribute->name) == attribute->value)
			put_attribute(writer, attribute->name, attribute->value);
	}
	if (element_attribute(element, "id"))
		g_hash_table_insert(writer->ids, g_strdup(element_attribute(element, "id")),
				    writer);
}

static void put_element(struct writer *writer, const GumboElement *element, int depth);

static void put_children(struct writer *writer, const GumboElement *element, int depth)
{
	for (unsigned i = 0; i < element->children.length && !is_full(writer); i++)
		if (node_text(element->children.data[i]))
			put_text(writer, node_text(element->children.data[i]));
		else if (element_child(element, i) && depth < MAX_PAGE_NESTING)
			put_element(writer, element_child(element, i), depth + 1);
}

static void put_element(struct writer *writer, const GumboElement *element, int depth)
{
	char buffer[LONGEST_TAG];
	const char *name = element_name(element, buffer);
	const GumboNode *parent = element_node(element)->parent;
	name = gumbo_normalize_svg_tagname(&(GumboStringPiece){name, strlen(name)}) ?: name;
	writer->scribe->drawn_bytes += COST_OF_AN_ELEMENT;
	if (!is_plain_name(name) || element->tag == GUMBO_TAG_SCRIPT)
		return;
	g_string_append_printf(writer->out, "<%s", name);
	if (element->tag_namespace != parent->v.element.tag_namespace)
		put_attribute(writer, "xmlns",
			      element->tag_namespace == GUMBO_NAMESPACE_SVG ? SVG : XHTML);
	put_attributes(writer, element, "xmlns");
	g_string_append_c(writer->out, '>');
	put_children(writer, element, depth);
	g_string_append_printf(writer->out, "</%s>", name);
}

static void index_shapes(GHashTable *shapes, const GumboElement *element, int depth)
{
	const char *id = element_attribute(element, "id");
	if (id && element->tag_namespace == GUMBO_NAMESPACE_SVG &&
	    !g_hash_table_contains(shapes, id))
		g_hash_table_insert(shapes, (char *)id, (void *)element);
	for (unsigned i = 0; i < element->children.length && depth < MAX_PAGE_NESTING; i++)
		if (element_child(element, i))
			index_shapes(shapes, element_child(element, i), depth + 1);
}

/* What it uses from the page's other drawings. */
static void put_borrowed(struct writer *writer)
{
	struct scribe *scribe = writer->scribe;
	for (unsigned i = 0; i < writer->wanted->len && !is_full(writer); i++) {
		if (g_hash_table_lookup(writer->ids, writer->wanted->pdata[i]))
			continue;
		if (!scribe->shapes) {
			scribe->shapes = g_hash_table_new(g_str_hash, g_str_equal);
			index_shapes(scribe->shapes, &markup_root(scribe->markup)->v.element, 0);
		}
		const GumboElement *shape =
			g_hash_table_lookup(scribe->shapes, writer->wanted->pdata[i]);
		if (shape) {
			g_string_append(writer->out, "<defs>");
			put_element(writer, shape, 1);
			g_string_append(writer->out, "</defs>");
		}
	}
}

GString *drawing_write(struct scribe *scribe, const GumboElement *svg, float width, float height)
{
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
	struct writer writer = {scribe, g_string_new("<svg xmlns=\"" SVG "\""), ids, wanted};
	if (width > 0 && height > 0)
		g_string_append_printf(writer.out, " width=\"%.2f\" height=\"%.2f\"", width,
				       height);
	put_attribute(&writer, "color", element_attribute(svg, "color") ?: NEUTRAL);
	put_attributes(&writer, svg, "xmlns width height style color display");
	g_string_append_c(writer.out, '>');
	put_children(&writer, svg, 0);
	put_borrowed(&writer);
	return g_string_append(writer.out, "</svg>");
}
