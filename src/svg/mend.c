#include "svg/mend.h"

#include <string.h>

#include "base/problems.h"
#include "svg/repair.h"
#include "svg/typefaces.h"
#include "wire/links.h"

#define PICTURES "image feImage"

struct svg {
	xmlDoc *tree;
	struct repair repair;
};

struct svg *svg_read(GBytes *file, struct error *error)
{
	bool expanded;
	xmlDoc *tree = dom_read(file, &expanded, error);
	if (!tree)
		return NULL;
	xmlNode *root = xmlDocGetRootElement(tree);
	struct svg *svg = g_new(struct svg, 1);
	*svg = (struct svg){
		tree,
		{root, style_sheets_create(root), .lacks = problems_create(),
		 .families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)}};
	variables_resolve(&svg->repair);
	/* So that librsvg is never left to expand an entity, or to know an encoding. */
	svg->repair.changed |= expanded || (tree->encoding &&
					    xmlStrcasecmp(tree->encoding, BAD_CAST "UTF-8") != 0);
	return svg;
}

void svg_destroy(struct svg *svg)
{
	if (!svg)
		return;
	style_sheets_destroy(svg->repair.styles);
	g_clear_pointer(&svg->repair.ids, g_hash_table_unref);
	g_clear_pointer(&svg->repair.used, g_hash_table_unref);
	g_clear_object(&svg->repair.context);
	g_ptr_array_unref(svg->repair.lacks);
	g_hash_table_unref(svg->repair.families);
	xmlFreeDoc(svg->tree);
	g_free(svg);
}

/* Addresses. */

static bool is_embedded(const char *address)
{
	return g_ascii_strncasecmp(address, "data:", 5) == 0;
}

/* The file to which the element links, or NULL. Free with g_free(). */
static char *link_of(struct repair *repair, xmlNode *node)
{
	const char *address = dom_is(node, PICTURES " use") ? dom_attribute(node, "href") : NULL;
	if (!address || !*address || *address == '#' || is_embedded(address) ||
	    repair_is_hidden(repair, node))
		return NULL;
	return g_strndup(address, dom_is(node, "use") ? strcspn(address, "#") : strlen(address));
}

/* Of the first url() that a face has. Free with g_free(). */
static char *address_of(struct sheet_face face)
{
	const char *call = strstr(face.sources, "url(");
	return call ? style_unquote(call + 4, css_find(call + 4, ")")) : NULL;
}

static GBytes *fetch(const struct svg_supply *supply, const char *address)
{
	if (!is_embedded(address))
		return supply->file(supply->data, address);
	const char *comma = strchr(address, ',') ?: address + strlen(address) - 1;
	g_autoptr(GBytes) text = g_uri_unescape_bytes(comma + 1, -1, NULL, NULL)
					 ?: g_bytes_new(comma + 1, strlen(comma + 1));
	size_t size = g_bytes_get_size(text);
	if (!g_strstr_len(address, comma - address, ";base64"))
		return g_steal_pointer(&text);
	guchar *bytes = g_malloc(size / 4 * 3 + 3);
	return g_bytes_new_take(bytes, g_base64_decode_step(g_bytes_get_data(text, NULL), size,
							    bytes, &(int){0}, &(guint){0}));
}

static void embed(xmlNode *node, GBytes *bytes, const char *type)
{
	g_autofree char *text =
		g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	g_autofree char *address = g_strconcat("data:", type, ";base64,", text, NULL);
	dom_set_link(node, address);
}

/* Fonts. */

static void add_face(GVariantBuilder *faces, const char *family, GBytes *font)
{
	g_variant_builder_add(faces, "(s@ay)", family,
			      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, font, true));
	g_bytes_unref(font);
}

static GVariant *gather_faces(struct svg *svg, const struct svg_supply *supply)
{
	GVariantBuilder faces = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(say)"));
	const GArray *declared = svg->repair.styles->faces;
	for (unsigned i = 0; i < declared->len; i++) {
		struct sheet_face face = g_array_index(declared, struct sheet_face, i);
		g_autofree char *address = address_of(face);
		g_autofree char *family =
			style_unquote(face.family, face.family + strlen(face.family));
		GBytes *font = address ? fetch(supply, address) : NULL;
		if (font)
			add_face(&faces, family, font);
	}
	for (GBytes *font; (font = supply->file(supply->data, LINK_TO_FONTS));)
		add_face(&faces, "", font);
	return g_variant_ref_sink(g_variant_builder_end(&faces));
}

/* Links. */

/* Takes over `link`, which may be NULL. */
static void list_link(GPtrArray *links, GHashTable *listed, char *link)
{
	if (link && !is_embedded(link) && !g_hash_table_contains(listed, link)) {
		g_ptr_array_add(links, link);
		g_hash_table_add(listed, link);
	} else {
		g_free(link);
	}
}

GPtrArray *svg_list_links(struct svg *svg)
{
	GPtrArray *links = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
	const GArray *faces = svg->repair.styles->faces;
	for (unsigned i = 0; i < faces->len; i++) {
		char *address = address_of(g_array_index(faces, struct sheet_face, i));
		/* A font on the web is no loss if it is here too, and is named if it is not. */
		if (address && strstr(address, "://"))
			g_clear_pointer(&address, g_free);
		list_link(links, listed, address);
	}
	bool lacks_fonts = false;
	EACH_ELEMENT (node, svg->repair.root) {
		list_link(links, listed, link_of(&svg->repair, node));
		g_autofree char *family =
			lacks_fonts ? NULL : families_missing(&svg->repair, node, 1);
		lacks_fonts |= family != NULL;
	}
	if (lacks_fonts)
		g_ptr_array_add(links, g_strdup(LINK_TO_FONTS));
	return links;
}

/* Pictures. */

static void mend_picture(struct repair *repair, xmlNode *node, const struct svg_supply *supply,
			 int count)
{
	const char *address = dom_attribute(node, "href") ?: "";
	g_autoptr(GBytes) file = *address && *address != '#' ? fetch(supply, address) : NULL;
	if (!file)
		return;
	struct error error;
	struct svg_picture picture = {g_bytes_ref(file)};
	bool shows = supply->picture(supply->data, &picture, count, &error);
	g_autoptr(GBytes) shown = picture.bytes;
	if (!shows) {
		g_autofree char *what = is_embedded(address)
						? g_strdup("an embedded picture")
						: g_strdup_printf("\"%.200s\"", address);
		repair_lack(repair, node, what, error.text);
		return;
	}
	double width = style_length(dom_attribute(node, "width"), 1, 0);
	double height = style_length(dom_attribute(node, "height"), 1, 0);
	bool sized = width > 0 && height > 0;
	if (sized && shown == file && g_str_has_prefix(address, "data:") &&
	    g_str_has_prefix(address + strlen("data:"), picture.type))
		return;
	double scale = width > 0 ? width / picture.width : height > 0 ? height / picture.height : 1;
	if (!sized && dom_is(node, "image")) {
		dom_set_number(node, "width", picture.width * scale);
		dom_set_number(node, "height", picture.height * scale);
	}
	embed(node, shown, picture.type);
	repair->changed = true;
}

/* Gives the prefix of that file's ids, or "" if it cannot be had. Free with g_free(). */
static char *take_in(struct repair *repair, xmlNode *use, const char *link,
		     const struct svg_supply *supply, unsigned number)
{
	struct error error;
	g_autoptr(GBytes) file = fetch(supply, link);
	g_autofree char *prefix = g_strdup_printf("vitrine-file-%u-", number);
	g_autofree char *what = g_strdup_printf("\"%.200s\"", link);
	if (!file || !parts_take_in(repair, file, prefix, &error)) {
		if (file)
			repair_lack(repair, use, what, error.text);
		return g_strdup("");
	}
	EACH_ELEMENT (each, repair->root->last) {
		g_autofree char *further = link_of(repair, each);
		if (further)
			repair_lack(repair, use, "the links of a linked drawing",
				    "embed them in it");
	}
	return g_steal_pointer(&prefix);
}

static void mend_uses(struct repair *repair, const struct svg_supply *supply)
{
	g_autoptr(GHashTable) prefixes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) uses = g_ptr_array_new(),
			     links = g_ptr_array_new_with_free_func(g_free);
	EACH_ELEMENT (node, repair->root) {
		char *link = dom_is(node, "use") ? link_of(repair, node) : NULL;
		if (!link)
			continue;
		g_ptr_array_add(uses, node);
		g_ptr_array_add(links, link);
		if (!g_hash_table_contains(prefixes, link))
			g_hash_table_insert(prefixes, g_strdup(link),
					    take_in(repair, node, link, supply, uses->len));
	}
	if (uses->len == 0)
		return;
	g_clear_pointer(&repair->ids, g_hash_table_unref);
	for (unsigned i = 0; i < uses->len; i++) {
		const char *prefix = g_hash_table_lookup(prefixes, links->pdata[i]);
		const char *address = dom_attribute(uses->pdata[i], "href");
		g_autofree char *what = g_strdup_printf("\"%.200s\"", address);
		g_autofree char *link =
			g_strconcat("#", prefix, (strchr(address, '#') ?: "#") + 1, NULL);
		if (!*prefix)
			continue;
		dom_set_link(uses->pdata[i], link);
		if (!repair_follow(repair, uses->pdata[i]))
			repair_lack(repair, uses->pdata[i], what,
				    "nothing in that file has such an id");
	}
	g_clear_pointer(&repair->used, g_hash_table_unref);
	variables_resolve(repair);
}

/* The rest. */

static void name_what_is_not_drawn(struct repair *repair, xmlNode *node)
{
	struct style_sheets *styles = repair->styles;
	const char *keyframes = !styles->animates ? NULL : style_own(styles, node, "animation") ?: style_own(styles, node, "animation-name");
	if (dom_is(node, "animate animateTransform animateMotion animateColor set") ||
	    (keyframes && !g_str_equal(keyframes, "none")))
		repair_lack(repair, node, "its animation", "an SVG is drawn still; export a clip");
	else if (dom_is(node, "script"))
		repair_lack(repair, node, "what its script does", "none is run");
	else if (dom_is(node, "meshgradient meshGradient hatch"))
		repair_lack(repair, node, "its mesh gradients and hatches",
			    "export those parts as pictures");
	else if (dom_is(node, "page") && dom_is(xmlPreviousElementSibling(node), "page"))
		repair_lack(repair, node, "its other pages",
			    "export each by itself, or all as PDF");
}

/* Figma gives a plain one first, for those that need it. */
static void name_new_color(struct repair *repair, xmlNode *node, const char *property)
{
	const char *value = style_own(repair->styles, node, property);
	const char *attribute = dom_attribute(node, property);
	if (!value || !style_is_new_color(value) || (attribute && !style_is_new_color(attribute)))
		return;
	const GArray *list = style_list(repair->styles, node);
	for (unsigned i = 0; list && i < list->len; i++) {
		struct declaration other = g_array_index(list, struct declaration, i);
		if (g_str_equal(other.property, property) && !style_is_new_color(other.value) &&
		    !strstr(other.value, "var("))
			return;
	}
	g_autofree char *what =
		g_strdup_printf("its colours in %.*s()", (int)MIN(strcspn(value, "("), 20), value);
	repair_lack(repair, node, what, "write them in hex or rgb()");
}

static void name_what_sheets_lack(struct svg *svg)
{
	struct repair *repair = &svg->repair;
	bool is_linked = false;
	for (const xmlNode *node = svg->tree->children; node; node = node->next)
		is_linked |= node->type == XML_PI_NODE &&
			     xmlStrEqual(node->name, BAD_CAST "xml-stylesheet");
	/* One that only brings fonts shows in the fonts that are missing. */
	for (unsigned i = 0; i < repair->styles->imports->len; i++)
		is_linked |= !strstr(repair->styles->imports->pdata[i], "font");
	if (is_linked)
		repair_lack(repair, NULL, "its linked stylesheet", "put the rules in a <style>");
}

/* draw.io and Mermaid give it in CSS. */
static void paint_background(struct repair *repair)
{
	const char *color = style_own(repair->styles, repair->root, "background-color")
				    ?: style_own(repair->styles, repair->root, "background");
	const char *box = dom_attribute(repair->root, "viewBox") ?: "0 0";
	if (!color || !repair->root->children || g_str_equal(color, "transparent"))
		return;
	char *rest;
	xmlNode *ground = dom_add(repair->root, "rect", NULL);
	xmlAddPrevSibling(repair->root->children, ground);
	dom_set_number(ground, "x", g_ascii_strtod(box, &rest));
	dom_set_number(ground, "y", g_ascii_strtod(rest + strspn(rest, ", "), NULL));
	dom_set(ground, "width", "100%");
	dom_set(ground, "height", "100%");
	dom_set(ground, "fill", "none"); /* unless librsvg knows the colour */
	style_set(repair->styles, ground, "fill", color);
	style_set(repair->styles, ground, "stroke", "none");
	repair->changed = true;
}

static void mend_elements(struct svg *svg, const struct svg_supply *supply)
{
	struct repair *repair = &svg->repair;
	g_autoptr(GPtrArray) texts = g_ptr_array_new(), pictures = g_ptr_array_new();
	EACH_ELEMENT (node, repair->root) {
		name_what_is_not_drawn(repair, node);
		families_settle(repair, node);
		for (const char *const *paint =
			     (const char *[]){"fill", "stroke", "stop-color", "color", NULL};
		     repair->styles->has_new_colors && *paint; paint++)
			name_new_color(repair, node, *paint);
		if (repair->styles->has_fixed_strokes)
			fit_stroke(repair, node);
		if (dom_is(node, "text flowRoot foreignObject"))
			g_ptr_array_add(texts, node);
		else if (dom_is(node, PICTURES) && !repair_is_hidden(repair, node))
			g_ptr_array_add(pictures, node);
		/* Which is to say foreignObject; else draw.io's apology for the lack of it shows.
		 */
		if (strstr(dom_attribute(node, "requiredFeatures") ?: "", "#Extensibility"))
			repair->changed |= !xmlUnsetProp(node, BAD_CAST "requiredFeatures");
	}
	/* A step may take a later element out of use, by giving it another name. */
	for (unsigned i = 0; i < texts->len; i++) {
		if (dom_is(texts->pdata[i], "text")) {
			fit_text(repair, texts->pdata[i]);
			letters_place(repair, texts->pdata[i]);
		} else if (dom_is(texts->pdata[i], "flowRoot foreignObject")) {
			flow_set_text(repair, texts->pdata[i]);
		}
	}
	for (unsigned i = 0; i < pictures->len; i++)
		if (dom_is(pictures->pdata[i], PICTURES))
			mend_picture(repair, pictures->pdata[i], supply, (int)pictures->len);
}

GBytes *svg_mend(struct svg *svg, const struct svg_supply *supply, GPtrArray *lacks)
{
	g_autoptr(GVariant) faces = gather_faces(svg, supply);
	typefaces_install(faces);
	g_hash_table_remove_all(svg->repair.families);
	mend_uses(&svg->repair, supply);
	mend_elements(svg, supply);
	name_what_sheets_lack(svg);
	paint_background(&svg->repair);
	problems_append(lacks, svg->repair.lacks);
	g_autoptr(GBytes) text = svg->repair.changed ? dom_write(svg->tree) : g_bytes_new("", 0);
	g_autoptr(GVariant) mended = g_variant_ref_sink(
		g_variant_new("(@a(say)@ay)", faces,
			      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, text, true)));
	return g_variant_get_data_as_bytes(mended);
}
