#include "programs/vitrine-page/pictures.h"

#include <math.h>
#include <string.h>

#include "base/css.h"
#include "base/path.h"
#include "programs/vitrine-page/drawings.h"

/* In a browser's pixels. */
enum { TALLEST_INSET = 48, USUAL_WIDTH = 300, USUAL_HEIGHT = 150 };
enum {
	NODES_SEARCHED = 12,
	MOST_SOURCES = 64,
	LONGEST_PLACEHOLDER = 400,
	MOST_DRAWN = 4 * MAX_FLAT_BYTES
};

struct size {
	float width, height; /* either may be 0 */
};

static const char *object_source(const GumboElement *element)
{
	return element_attribute(element, element->tag == GUMBO_TAG_OBJECT ? "data" : "src") ?: "";
}

bool pictures_can_read(const GumboElement *element)
{
	if (element->tag == GUMBO_TAG_OBJECT || element->tag == GUMBO_TAG_EMBED)
		return g_str_has_prefix(object_source(element), "data:image/") ||
		       path_has_extension(object_source(element),
					  "svg svgz png jpg jpeg gif webp mp4 webm");
	/* Word, if it is told to rely on VML, writes no <img> beside this. */
	char name[LONGEST_TAG];
	if (element->tag == GUMBO_TAG_UNKNOWN)
		return g_str_equal(element_name(element, name), "v:imagedata");
	return element->tag == GUMBO_TAG_IMG || element->tag == GUMBO_TAG_VIDEO ||
	       element_is_drawing(element);
}

/* The largest of "a.jpg 400w, b.jpg 800w"; or NULL. */
static char *largest_of(const char *set)
{
	char *best = NULL;
	for (double most = -1; set && *(set += strspn(set, "," CSS_SPACES));) {
		const char *address = set;
		size_t length = strcspn(set, CSS_SPACES);
		bool bare = address[length - 1] == ',';
		double size = bare ? 1 : g_ascii_strtod(set + length, NULL) ?: 1;
		set += length + (bare ? 0 : strcspn(set + length, ","));
		if (size > most) {
			most = size;
			g_free(best);
			best = g_strndup(address, length - bare);
		}
	}
	return best;
}

static bool is_remote(const char *address)
{
	return g_str_has_prefix(address, "//") || g_ascii_strncasecmp(address, "http", 4) == 0;
}

/* Pages that load lazily have a stand-in as their `src`. */
static int worth_of(const char *address)
{
	if (!address || !*address)
		return 0;
	if (g_str_has_prefix(address, "data:") && strlen(address) < LONGEST_PLACEHOLDER &&
	    !strstr(address, ",@"))
		return 1;
	return is_remote(address) && strstr(address, "//") ? 2 : 3;
}

static void offer(char **best, char *address)
{
	if (worth_of(address) > worth_of(*best)) {
		g_free(*best);
		*best = address;
	} else {
		g_free(address);
	}
}

static void offer_sources(char **best, const GumboElement *holder)
{
	for (unsigned i = 0; i < holder->children.length && i < MOST_SOURCES; i++) {
		const GumboElement *source = element_child(holder, i);
		if (source && source->tag == GUMBO_TAG_SOURCE &&
		    css_media_applies(element_attribute(source, "media"))) {
			offer(best, g_strdup(element_attribute(source, "src")));
			offer(best, largest_of(element_attribute(source, "srcset")));
		}
	}
}

/* The first that is a file of the show, since a browser saves only the one that it showed. */
static char *source_of(const GumboElement *element)
{
	const GumboElement *parent = &element_node(element)->parent->v.element;
	char *best = g_strdup(object_source(element)), name[LONGEST_TAG];
	offer(&best, largest_of(element_attribute(element, "srcset")));
	offer(&best, g_strdup(element_attribute(element, "data-src")));
	offer(&best, largest_of(element_attribute(element, "data-srcset")));
	bool chooses = g_str_equal(element_name(parent, name), "picture") &&
		       element_node(element)->index_within_parent < MOST_SOURCES;
	offer_sources(&best, chooses ? parent : element);
	return best;
}

static const GumboElement *next_element(const GumboElement *element)
{
	const GumboNode *node = element_node(element);
	const GumboElement *parent = &node->parent->v.element;
	size_t next = node->index_within_parent + 1;
	next += next < parent->children.length &&
		((GumboNode *)parent->children.data[next])->type == GUMBO_NODE_WHITESPACE;
	return next < parent->children.length ? element_child(parent, next) : NULL;
}

static struct size size_of(struct scribe *scribe, const GumboElement *element)
{
	const struct declared *css = styles_of(scribe->styles, element, PSEUDO_NONE);
	const GumboElement *next = next_element(element);
	const GumboElement *teller =
		next && element_attribute(next, "data-attributes") ? next : element;
	struct size size = {css_length(css->of[CSS_WIDTH] ?: element_attribute(teller, "width")),
			    css_length(css->of[CSS_HEIGHT] ?: element_attribute(teller, "height"))};
	/* Notion's icons are pictures of any size, held down. */
	float most = css_length(css->of[CSS_MAX_HEIGHT]);
	if (most > 0 && most <= TALLEST_INSET && (size.height == 0 || size.height > most))
		size = (struct size){0, most};
	return (struct size){clampf(size.width, 0, MAX_ASKED_WIDTH),
			     clampf(size.height, 0, MAX_ASKED_WIDTH)};
}

/* Obsidian ends a description with "|300" or "|300x200". */
static void take_size_from(char *alt, struct size *size)
{
	char *bar = strrchr(alt, '|');
	if (!bar || !g_ascii_isdigit(bar[1]) || bar[1 + strspn(bar + 1, G_CSET_DIGITS "x")])
		return;
	*size = (struct size){
		clampf((float)g_ascii_strtoull(bar + 1, NULL, 10), 0, MAX_ASKED_WIDTH)};
	*bar = '\0';
}

/* Google Docs crops a picture by setting it in a smaller frame, whose size it then has. */
static struct box crop_of(struct scribe *scribe, const GumboElement *element, struct size *size)
{
	const GumboElement *parent = &element_node(element)->parent->v.element;
	const struct declared *css = styles_of(scribe->styles, element, PSEUDO_NONE);
	const struct declared *around = styles_of(scribe->styles, parent, PSEUDO_NONE);
	const char *turn =
		around->of[CSS_TRANSFORM] ? strstr(around->of[CSS_TRANSFORM], "rotate(") : NULL;
	struct size frame = size_of(scribe, parent), whole = *size;
	if (parent->tag != GUMBO_TAG_SPAN || !css_says(around->of[CSS_OVERFLOW], "hidden") ||
	    MIN(frame.width, frame.height) < 1 || MIN(whole.width, whole.height) < 1)
		return (struct box){0};
	if (turn && g_ascii_strtod(turn + strlen("rotate("), NULL) != 0)
		scribe_omit(scribe, element,
			    "a picture that the page turns is shown as it is stored");
	float x = clampf(-css_length(css->of[CSS_MARGIN_LEFT]) / whole.width, 0, 0.99f);
	float y = clampf(-css_length(css->of[CSS_MARGIN_TOP]) / whole.height, 0, 0.99f);
	struct box crop = {x, y, fminf(frame.width / whole.width, 1 - x),
			   fminf(frame.height / whole.height, 1 - y)};
	*size = (struct size){crop.width * whole.width, crop.height * whole.height};
	return crop.width * crop.height < 0.995f ? crop : (struct box){0};
}

static bool is_amid_text(const struct scribe *scribe, const GumboElement *element)
{
	const GumboNode *node = element_node(element), *line = node->parent;
	while (line->parent->type == GUMBO_NODE_ELEMENT && !element_breaks(&line->v.element))
		line = line->parent;
	node = node_past(node, &line->v.element);
	for (int i = 0; node && i < NODES_SEARCHED && !scribe->open; i++) {
		bool is_element = node->type == GUMBO_NODE_ELEMENT;
		if (node->type == GUMBO_NODE_TEXT)
			return true;
		if (is_element &&
		    (element_breaks(&node->v.element) || node->v.element.tag == GUMBO_TAG_BR))
			break;
		node = (is_element && element_is_drawing(&node->v.element)
				? node_past
				: node_after)(node, &line->v.element);
	}
	return scribe->open;
}

static bool is_small(struct size size)
{
	float side = size.height ? size.height : size.width;
	return side > 0 && side <= TALLEST_INSET;
}

static int add_source(struct scribe *scribe, const GumboElement *element, const char *source)
{
	struct payloads payloads = markup_payloads(scribe->markup);
	enum reference_kind kind =
		element->tag == GUMBO_TAG_VIDEO ? REFERENCE_CLIP : REFERENCE_PICTURE;
	if (g_ascii_strncasecmp(source, "data:", 5) != 0)
		return scribe_add_reference(scribe, element, kind, source);

	g_autofree char *type = g_strndup(source, MIN(strcspn(source, ";,"), 60));
	int index = document_add_reference(
		scribe->document, kind,
		g_strcanon(type, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ":/+-", '-'));
	struct reference *reference = document_reference(scribe->document, index);
	reference->line = markup_line(scribe->markup, element, source);
	reference->muted = element_attribute(element, "muted") != NULL;
	reference->embedded_at = (int)payloads_find(payloads, source);
	g_autoptr(GString) bytes =
		reference->embedded_at ? NULL : payloads_decode(payloads, source);
	if (bytes)
		scribe_attach(scribe, index, bytes);
	return index;
}

static struct size view_of(const GumboElement *svg)
{
	const char *at = element_attribute(svg, "viewBox") ?: "";
	float number[4];
	for (int i = 0; i < 4; i++)
		number[i] =
			clampf((float)g_ascii_strtod(at + strspn(at, ","), (char **)&at), 0, 1e9f);
	return (struct size){number[2], number[3]};
}

static int add_drawing(struct scribe *scribe, const GumboElement *svg, struct size size)
{
	struct size view = view_of(svg);
	/* With a viewBox, that gives the shape unless both sides are told. */
	if (MIN(view.width, view.height) == 0 && is_small(size))
		size = (struct size){size.width ?: size.height, size.height ?: size.width};
	else if (MIN(view.width, view.height) == 0)
		size = (struct size){size.width ?: USUAL_WIDTH, size.height ?: USUAL_HEIGHT};
	int index =
		document_add_reference(scribe->document, REFERENCE_PICTURE, "data:image/svg+xml");
	document_reference(scribe->document, index)->line = markup_line(scribe->markup, svg, NULL);
	if (scribe->drawn_bytes > MOST_DRAWN)
		return index;
	g_autoptr(GString) file = drawing_write(scribe, svg, size.width, size.height);
	scribe->drawn_bytes += file->len;
	scribe_attach(scribe, index, file);
	return index;
}

static void add_labels(struct scribe *scribe, struct block *block, const char *alt,
		       const char *title, struct context context)
{
	bool in_header = scribe_in_header(scribe, &context);
	context.style = in_header ? context.style : STYLE_CAPTION;
	if (alt) {
		struct context apart = context;
		apart.parent = NULL;
		scribe_add_text(scribe, &apart, alt);
		block->label = scribe->open;
		scribe_close_text(scribe);
	}
	if (title && !in_header && g_ascii_strcasecmp(title, "full") != 0 &&
	    g_ascii_strcasecmp(title, "wide") != 0) {
		context.link = NO_REFERENCE;
		scribe_add_text(scribe, &context, title);
		scribe_close_text(scribe);
	}
}

static void place(struct block *block, int reference, struct size size)
{
	block->media = reference;
	block->asked_width = (int)ceilf(size.width);
	block->asked_height = (int)ceilf(size.height);
}

static enum breadth breadth_of(const GumboElement *element)
{
	return element_is(element, "full")   ? BREADTH_FULL
	       : element_is(element, "wide") ? BREADTH_WIDE
					     : BREADTH_COLUMN;
}

static void read_drawing(struct scribe *scribe, const GumboElement *svg, struct context context)
{
	struct size size = size_of(scribe, svg), view = view_of(svg);
	bool unsized = size.width == 0 && size.height == 0;
	bool inset = context.style == STYLE_BUTTON || is_small(size) ||
		     (unsized && (is_small(view) || is_amid_text(scribe, svg)));
	if (!drawing_shows(svg) || css_says(element_attribute(svg, "width"), "0")) {
		scribe_add_text(scribe, &context, " ");
		return;
	}
	int reference = add_drawing(scribe, svg, inset && unsized ? (struct size){0, 16} : size);
	if (inset) {
		place(scribe_add_inset(scribe, &context), reference,
		      is_small(size) ? size : (struct size){0});
		return;
	}
	scribe_close_text(scribe);
	struct block *block = scribe_add_block(scribe, &context, BLOCK_MEDIA);
	place(block, reference, unsized && view.width > 0 ? (struct size){MAX_ASKED_WIDTH} : size);
	block->breadth = breadth_of(svg);
	add_labels(scribe, block, element_attribute(svg, "aria-label"), NULL, context);
}

void pictures_read(struct scribe *scribe, const GumboElement *element, struct context context)
{
	if (element->tag == GUMBO_TAG_SVG) {
		read_drawing(scribe, element, context);
		return;
	}
	g_autofree char *alt = g_strdup(element_attribute(element, "alt")),
			*source = source_of(element);
	const GumboElement *next = next_element(element);
	struct size size = size_of(scribe, element);
	if (alt && markup_is_markdown(scribe->markup))
		take_size_from(alt, &size);
	if (context.style == STYLE_BUTTON) {
		scribe_add_text(scribe, &context, alt ? alt : "");
		return;
	}
	/* The same picture follows, for a browser that runs no script. */
	if (element_attribute(element, "data-src") && next && next->tag == GUMBO_TAG_NOSCRIPT)
		return;

	int index = add_source(scribe, element, g_strstrip(source));
	struct box crop = crop_of(scribe, element, &size);
	document_reference(scribe->document, index)->crop = crop;
	if (element->tag == GUMBO_TAG_IMG && is_small(size) &&
	    !scribe_in_header(scribe, &context) && is_amid_text(scribe, element)) {
		if (worth_of(source) == 2)
			scribe_add_text(scribe, &context, alt ? alt : "");
		else
			place(scribe_add_inset(scribe, &context), index, size);
		return;
	}
	scribe_close_text(scribe);
	struct block *block = scribe_add_block(scribe, &context, BLOCK_MEDIA);
	place(block, index, size);
	block->breadth = breadth_of(element);
	add_labels(scribe, block, alt, element_attribute(element, "title"), context);
}
