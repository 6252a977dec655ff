#include "programs/vitrine-page/markup.h"

#include "base/charset.h"
#include "programs/vitrine-page/dialect.h"

#include <md4c-html.h>
#include <string.h>

enum {
	MAX_HTML_BYTES = 2 * MAX_PAGE_BYTES,
	MAX_TREE_BYTES = 96 << 20,
	ARENA_CHUNK = 256 << 10,
	MAX_BYTES_SEARCHED = 256 << 20, /* for line numbers; later references get none */
	/* Above the real limit, which counts only what is shown. */
	MAX_OPEN_ELEMENTS = 2 * MAX_PAGE_NESTING,
	NODES_A_LOOK = 1024,
	MAX_PIECES_A_NODE = 3 * 500, /* an attribute is three */
};

struct markup {
	struct payloads payloads;
	char *source;
	GString *html;
	bool converted; /* from Markdown */
	bool blanked;   /* its drawings were cut out */
	char *language;
	GumboOutput *output;
	void (*give_up)(const char *cause);

	/* The tree lives in an arena: that bounds it, and freeing it needs no recursion. */
	GPtrArray *chunks;
	char *spare;
	size_t spare_bytes, tree_bytes;
	int nodes, pieces; /* the second since the last node, less those given back */

	const char *cursor; /* where markup_line() last found an address */
	int cursor_line;
	size_t bytes_searched;
};

static const char *skip_front_matter(struct markup *markup)
{
	if (!g_str_has_prefix(markup->source, "---") && !g_str_has_prefix(markup->source, "+++"))
		return markup->source;
	g_autoptr(GRegex) fence = g_regex_new(
		"\\A(?:---|\\+\\+\\+)[ \\t]*\\n\\s*(?:#.*\\n\\s*)*[\\w\"'-]+[ \\t]*[:=][\\s\\S]*?"
		"^(?:---|\\+\\+\\+|\\.\\.\\.)[ \\t]*$",
		G_REGEX_MULTILINE | G_REGEX_ANCHORED, 0, NULL);
	g_autoptr(GMatchInfo) matter = NULL;
	if (!g_regex_match(fence, markup->source, 0, &matter))
		return markup->source;

	g_autofree char *text = g_match_info_fetch(matter, 0);
	g_autoptr(GRegex) key = g_regex_new("^lang(?:uage)?\\s*[:=]\\s*[\"']?([A-Za-z-]{1,35})",
					    G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) language = NULL;
	if (g_regex_match(key, text, 0, &language))
		markup->language = g_match_info_fetch(language, 1);
	return markup->source + strlen(text);
}

static void collect_html(const char *bytes, MD_SIZE size, void *data)
{
	GString *html = data;
	if (html->len <= MAX_HTML_BYTES)
		g_string_append_len(html, bytes, size);
}

static bool convert_markdown(struct markup *markup)
{
	const char *prose = skip_front_matter(markup);
	int line = 1;
	for (const char *at = markup->source; at < prose; at++)
		line += *at == '\n';
	g_autofree char *text = dialect_rewrite(prose, line);
	return md_html(text, strlen(text), collect_html, markup->html, MD_DIALECT_GITHUB, 0) == 0 &&
	       markup->html->len <= MAX_HTML_BYTES;
}

static void replace(GString *text, const char *pattern, GRegexEvalCallback with, const void *data)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autofree char *changed =
		g_regex_replace_eval(regex, text->str, -1, 0, 0, with, (void *)data, NULL);
	if (changed)
		g_string_assign(text, changed);
}

static gboolean with_text(const GMatchInfo *match, GString *result, void *text)
{
	g_autofree char *expanded = g_match_info_expand_references(match, text, NULL);
	g_string_append(result, expanded);
	return FALSE;
}

static gboolean with_blanks(const GMatchInfo *match, GString *result, void *unused G_GNUC_UNUSED)
{
	g_autofree char *found = g_match_info_fetch(match, 0);
	g_string_append(result, g_strcanon(found, "\n", ' '));
	return FALSE;
}

static bool ends_foreign_content(const char *html)
{
	for (; (html = strchr(html, '/')); html++)
		if (!strncasecmp(html, "/svg", 4) || !strncasecmp(html, "/math", 5))
			return true;
	return false;
}

/* Steers round Gumbo's faults, keeping every line where it was. */
static void mend_html(GString *html, bool cautious)
{
	/* A character's number may overflow, into bytes that are not UTF-8. */
	if (strstr(html->str, "&#"))
		replace(html, "&#(?:x0*+[0-9a-f]{8,}|0*+\\d{10,})", with_text, "&#xfffd");
	/* It misses these end tags if they have space in them, as formatters write them. */
	if (ends_foreign_content(html->str))
		replace(html, "</(svg|math)(\\s++)>", with_text, "</\\1></wbr\\2>");
	/* XHTML closes any element in its own tag. */
	if (g_str_has_prefix(html->str, "<?xml"))
		replace(html, "<(a|div|i|p|script|span|style|td|textarea|title)\\b([^<>]*)/>",
			with_text, "<\\1\\2></\\1>");
	if (!cautious)
		return;
	/* Blind to comments and quotes, and so kept for a page that cannot be read as it is. */
	replace(html, "<svg\\b[^<>]*+(?<=/)>|<svg\\b(?:[^<]++|<(?!/?svg\\b)|(?R))*+</svg>",
		with_blanks, NULL);
	replace(html, "<(/?)(?:svg|math)\\b", with_text, "<\\1span");
}

/* What people take for a page, and would else be shown as its source or blamed on its encoding. */
static bool is_page(const char *bytes, size_t size, struct error *error)
{
	static const char *const OTHERS[][2] = {{"MIME-Version:", "a web archive (MHTML)"},
						{"From: <Saved by", "a web archive (MHTML)"},
						{"bplist0", "a web archive"},
						{"PK\3\4", "an office document or a zip"},
						{"\xd0\xcf\x11\xe0", "an office document"},
						{"{\\rtf", "an RTF document"}};
	for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++)
		if (size >= strlen(OTHERS[i][0]) &&
		    !memcmp(bytes, OTHERS[i][0], strlen(OTHERS[i][0])))
			return error_set(
				error,
				"it is %s, and not a page; save it as HTML (\"Web Page\") or as PDF",
				OTHERS[i][1]);
	return true;
}

struct markup *markup_create(const char *bytes, size_t size, bool markdown, bool cautious,
			     struct error *error)
{
	if (!is_page(bytes, size, error))
		return NULL;
	struct payloads payloads = {bytes, size};
	GString *lifted =
		size <= MAX_PAGE_FILE_BYTES ? payloads_lift(payloads, MAX_PAGE_BYTES) : NULL;
	if (!lifted) {
		error_set(
			error,
			"the page is larger than %d MB, or %d MB with the pictures in it; split it",
			MAX_PAGE_BYTES >> 20, MAX_PAGE_FILE_BYTES >> 20);
		return NULL;
	}
	char *text = charset_decode(lifted, !markdown, error);
	if (!text)
		return NULL;
	struct markup *markup = g_new(struct markup, 1);

	*markup = (struct markup){payloads,
				  .source = text,
				  .blanked = cautious,
				  .html = g_string_new(markdown ? NULL : text),
				  .converted = markdown,
				  .chunks = g_ptr_array_new_with_free_func(g_free),
				  .cursor = text,
				  .cursor_line = 1};
	if (markdown && !convert_markdown(markup)) {
		error_set(error, PAGE_TOO_FULL);
	} else {
		mend_html(markup->html, cautious);
		return markup;
	}
	markup_destroy(markup);
	return NULL;
}

/* Whether the end of the tree, where it grows, lies more than `room` levels down. */
static bool grows_below(const GumboNode *node, int room)
{
	if (!node || (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE))
		return false;
	const GumboVector *children = &node->v.element.children;
	if (room == 0 || children->length == 0)
		return room == 0;
	/* What strays into a table is put in front of it. */
	const GumboNode *last = children->data[children->length - 1];
	return grows_below(last, room - 1) ||
	       (children->length > 1 && last->type == GUMBO_NODE_ELEMENT &&
		last->v.element.tag == GUMBO_TAG_TABLE &&
		grows_below(children->data[children->length - 2], room - 1));
}

/* Gumbo's time grows with the square of the depth and of a tag's attributes. Its only calls out
 * are for memory, so that is where both are watched. */
static void watch(struct markup *markup, size_t size)
{
	if (++markup->pieces > MAX_PIECES_A_NODE)
		markup->give_up("a tag has hundreds of attributes; is a \">\" missing?");
	if (size != sizeof(GumboNode))
		return;
	markup->pieces = 0;
	if (++markup->nodes % NODES_A_LOOK == 0 && markup->output &&
	    grows_below(markup->output->root, MAX_OPEN_ELEMENTS))
		markup->give_up(PAGE_TOO_DEEP);
}

static void *arena_allocate(void *data, size_t size)
{
	struct markup *markup = data;
	bool is_output = !markup->spare && size == sizeof(GumboOutput);
	watch(markup, size);
	size = (size + 15) & ~(size_t)15;
	if (size > markup->spare_bytes || !markup->spare) {
		markup->spare_bytes = MAX(size, ARENA_CHUNK);
		markup->tree_bytes += markup->spare_bytes;
		if (markup->tree_bytes > MAX_TREE_BYTES)
			markup->give_up(PAGE_TOO_FULL);
		markup->spare = g_malloc(markup->spare_bytes);
		g_ptr_array_add(markup->chunks, markup->spare);
	}
	if (is_output)
		markup->output = (GumboOutput *)markup->spare;
	markup->spare_bytes -= size;
	markup->spare += size;
	return markup->spare - size;
}

static void arena_keep(void *data, void *memory)
{
	((struct markup *)data)->pieces -= memory != NULL;
}

void markup_parse(struct markup *markup, void (*give_up)(const char *cause))
{
	GumboOptions options = kGumboDefaultOptions;
	options.allocator = arena_allocate;
	options.deallocator = arena_keep;
	options.userdata = markup;
	options.max_errors = 0;
	markup->give_up = give_up;
	markup->output =
		gumbo_parse_with_options(&options, markup->html->str, strlen(markup->html->str));
}

void markup_destroy(struct markup *markup)
{
	if (!markup)
		return;
	g_string_free(markup->html, TRUE);
	g_ptr_array_unref(markup->chunks);
	g_free(markup->language);
	g_free(markup->source);
	g_free(markup);
}

const GumboNode *markup_root(const struct markup *markup)
{
	return markup->output->root;
}

const char *markup_language(const struct markup *markup)
{
	return markup->language;
}

struct payloads markup_payloads(const struct markup *markup)
{
	return markup->payloads;
}

bool markup_is_markdown(const struct markup *markup)
{
	return markup->converted;
}

bool markup_is_blanked(const struct markup *markup)
{
	return markup->blanked;
}

/* The first place where the text stands as an address, and not as part of a sentence. */
static const char *find_address(struct markup *markup, const char *from, const char *address)
{
	const char *source = markup->source;
	size_t length = strlen(address);
	for (const char *at = from; length > 0 && (at = strstr(at, address)); at++) {
		bool defined = at - source >= 2 && at[-2] == ':' && at[-1] == ' ';
		if (*address == '<' || ((defined || (at > source && strchr("(<\"'=[`", at[-1]))) &&
					strchr(")>\"' \n]|\\", at[length])))
			return at;
	}
	markup->bytes_searched += strlen(from);
	return NULL;
}

int markup_line(struct markup *markup, const GumboElement *element, const char *address)
{
	if (!markup->converted)
		return (int)element->start_pos.line;
	if (markup->bytes_searched > MAX_BYTES_SEARCHED)
		return 0;

	const char *told = element_attribute(element, "data-line");
	if (told)
		return (int)CLAMP(g_ascii_strtoll(told, NULL, 10), 0, INT_MAX);

	/* The converter keeps no positions, and escapes spaces and letters beyond ASCII. */
	const GumboStringPiece *tag = &element->original_tag;
	g_autofree char *opening =
		address ? NULL : g_strndup(tag->data ?: "", strcspn(tag->data ?: "", ">\n"));
	address = !address ? opening
			   : address + (g_str_has_prefix(address, "wiki:") ? strlen("wiki:") : 0);
	g_autofree char *unescaped = g_uri_unescape_string(address, NULL);
	const char *from = markup->cursor, *found = NULL;
	for (int pass = 0; pass < 2 && !found; pass++, from = markup->source) {
		found = find_address(markup, from, address);
		if (!found && unescaped)
			found = find_address(markup, from, unescaped);
	}
	if (!found)
		return 0;
	for (; markup->cursor <= found; markup->cursor++)
		markup->cursor_line += *markup->cursor == '\n';
	while (markup->cursor > found + 1)
		markup->cursor_line -= *--markup->cursor == '\n';
	return markup->cursor_line;
}

const GumboNode *element_node(const GumboElement *element)
{
	return (const GumboNode *)((const char *)element - offsetof(GumboNode, v.element));
}

const GumboElement *element_child(const GumboElement *element, size_t index)
{
	const GumboNode *child = element->children.data[index];
	return child->type == GUMBO_NODE_ELEMENT ? &child->v.element : NULL;
}

const char *element_name(const GumboElement *element, char buffer[LONGEST_TAG])
{
	if (element->tag != GUMBO_TAG_UNKNOWN)
		return gumbo_normalized_tagname(element->tag);
	const char *tag = element->original_tag.length > 1 ? element->original_tag.data + 1 : "";
	int length = 0;
	for (; length < LONGEST_TAG - 1 && !strchr("/> \t\n", tag[length]); length++)
		buffer[length] = g_ascii_tolower(tag[length]);
	buffer[length] = '\0';
	return buffer;
}

const GumboNode *node_past(const GumboNode *node, const GumboElement *within)
{
	for (; node != element_node(within); node = node->parent) {
		const GumboVector *siblings = &node->parent->v.element.children;
		if (node->index_within_parent + 1 < siblings->length)
			return siblings->data[node->index_within_parent + 1];
	}
	return NULL;
}

const GumboNode *node_after(const GumboNode *node, const GumboElement *within)
{
	return node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length > 0
		       ? node->v.element.children.data[0]
		       : node_past(node, within);
}

const char *node_text(const GumboNode *node)
{
	return node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE ||
			       node->type == GUMBO_NODE_CDATA
		       ? node->v.text.text
		       : NULL;
}

const char *element_attribute(const GumboElement *element, const char *name)
{
	const GumboAttribute *attribute =
		element->attributes.length ? gumbo_get_attribute(&element->attributes, name) : NULL;
	return attribute ? attribute->value : NULL;
}

bool element_is(const GumboElement *element, const char *word)
{
	const char *title = element_attribute(element, "title");
	if (title && g_ascii_strcasecmp(title, word) == 0)
		return true;
	for (const char *at = element_attribute(element, "class"); at && *at;) {
		size_t length = strcspn(at, " \t\n");
		if (length == strlen(word) && g_ascii_strncasecmp(at, word, length) == 0)
			return true;
		at += MAX(length, 1);
	}
	return false;
}
