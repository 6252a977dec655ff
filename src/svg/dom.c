#include "svg/dom.h"

#include <gio/gio.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

#define XLINK "http://www.w3.org/1999/xlink"
#define MOST_BYTES ((size_t)SVG_MOST_MIB << 20)

/* Huge nodes are allowed, which switches off libxml2's own limits; these take their place. */
struct reading {
	GInputStream *stream;
	size_t size, expansion;
	struct error *error;
	bool failed;
};

static bool refuse(struct reading *reading, const char *cause)
{
	if (!reading->failed)
		error_set(reading->error, "%s", cause);
	reading->failed = true;
	return false;
}

static bool count_bytes(struct reading *reading, size_t size)
{
	return (reading->size += size) <= MOST_BYTES ||
	       refuse(reading, "the SVG holds more than the limit of 256 MiB");
}
G_STATIC_ASSERT(SVG_MOST_MIB == 256 && SVG_DEEPEST == 250);

static int read_more(void *data, char *bytes, int size)
{
	struct reading *reading = data;
	gssize count = g_input_stream_read(reading->stream, bytes, size, NULL, NULL);
	if (count < 0)
		refuse(reading, "the SVGZ file is cut short or damaged");
	return count >= 0 && count_bytes(reading, count) ? (int)count : -1;
}

/* Illustrator writes its namespaces and styles as entities, which hold plain text. */
static xmlEntity *find_entity(void *context, const xmlChar *name)
{
	xmlParserCtxt *parser = context;
	struct reading *reading = parser->_private;
	xmlEntity *entity = xmlGetDocEntity(parser->myDoc, name);
	if (!entity || entity->etype == XML_INTERNAL_PREDEFINED_ENTITY)
		return entity;
	reading->expansion++;
	if (entity->etype != XML_INTERNAL_GENERAL_ENTITY || xmlStrchr(entity->content, '&') ||
	    xmlStrchr(entity->content, '<'))
		refuse(reading, "the SVG has an entity that is more than plain text");
	else if (count_bytes(reading, entity->length))
		return entity;
	xmlStopParser(parser);
	return NULL;
}

static xmlEntity *find_no_entity(void *context G_GNUC_UNUSED, const xmlChar *name G_GNUC_UNUSED)
{
	return NULL;
}

static void begin_element(void *context, const xmlChar *name, const xmlChar *prefix,
			  const xmlChar *space, int space_count, const xmlChar **spaces, int count,
			  int defaulted, const xmlChar **attributes)
{
	xmlParserCtxt *parser = context;
	if (parser->nodeNr < SVG_DEEPEST) {
		xmlSAX2StartElementNs(context, name, prefix, space, space_count, spaces, count,
				      defaulted, attributes);
		return;
	}
	refuse(parser->_private, "the SVG's elements lie deeper than the limit of 250");
	xmlStopParser(parser);
}

static void note_fault(void *context, xmlError *fault)
{
	struct error cause;
	const char *words = fault->message ?: "";
	error_set(&cause, "the SVG file is cut short or damaged (line %d: %.*s)", fault->line,
		  (int)strcspn(words, "\n"), words);
	if (fault->level == XML_ERR_FATAL)
		refuse(((xmlParserCtxt *)context)->_private, cause.text);
}

static GInputStream *open_stream(GBytes *file)
{
	g_autoptr(GInputStream) plain = g_memory_input_stream_new_from_bytes(file);
	if (g_bytes_get_size(file) < 2 || memcmp(g_bytes_get_data(file, NULL), "\x1f\x8b", 2) != 0)
		return g_steal_pointer(&plain);
	g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
	return g_converter_input_stream_new(plain, G_CONVERTER(gzip));
}

xmlDoc *dom_read(GBytes *file, bool *expanded, struct error *error)
{
	g_autoptr(GInputStream) stream = open_stream(file);
	struct reading reading = {stream, .error = error};
	xmlParserCtxt *parser = xmlNewParserCtxt();
	parser->_private = &reading;
	parser->sax->getEntity = find_entity;
	parser->sax->getParameterEntity = find_no_entity;
	parser->sax->startElementNs = begin_element;
	parser->sax->serror = (xmlStructuredErrorFunc)note_fault;
	xmlDoc *tree = xmlCtxtReadIO(parser, read_more, NULL, &reading, NULL, NULL,
				     XML_PARSE_HUGE | XML_PARSE_NOENT | XML_PARSE_NONET |
					     XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES);
	xmlFreeParserCtxt(parser);
	if (!dom_is(tree ? xmlDocGetRootElement(tree) : NULL, "svg"))
		refuse(&reading, "it is XML, but not SVG");
	if (reading.failed)
		g_clear_pointer(&tree, xmlFreeDoc);
	*expanded = reading.expansion > 0;
	return tree;
}

static int write_more(void *text, const char *bytes, int size)
{
	g_byte_array_append(text, (const guint8 *)bytes, size);
	return size;
}

GBytes *dom_write(xmlDoc *tree)
{
	GByteArray *text = g_byte_array_new();
	xmlOutputBuffer *output = xmlOutputBufferCreateIO(write_more, NULL, text, NULL);
	xmlNodeDumpOutput(output, tree, xmlDocGetRootElement(tree), 0, 0, "UTF-8");
	xmlOutputBufferClose(output);
	return g_byte_array_free_to_bytes(text);
}

xmlNode *dom_next(const xmlNode *node, const xmlNode *top)
{
	xmlNode *next = xmlFirstElementChild((xmlNode *)node);
	for (; !next && node != top; node = node->parent)
		next = xmlNextElementSibling((xmlNode *)node);
	return next;
}

bool dom_is(const xmlNode *node, const char *names)
{
	if (!node || node->type != XML_ELEMENT_NODE)
		return false;
	const char *name = (const char *)node->name;
	size_t length = strlen(name);
	for (const char *at = names; (at = strstr(at, name)); at++)
		if ((at == names || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}

static xmlAttr *find_attribute(const xmlNode *node, const char *name)
{
	xmlAttr *linking = NULL;
	for (xmlAttr *each = node->properties; each; each = each->next) {
		if (strcmp((const char *)each->name, name) != 0)
			continue;
		if (!each->ns)
			return each;
		if (xmlStrEqual(each->ns->href, BAD_CAST XLINK))
			linking = each;
	}
	return linking;
}

const char *dom_attribute(const xmlNode *node, const char *name)
{
	const xmlAttr *found = find_attribute(node, name);
	return !found ? NULL : found->children ? (const char *)found->children->content : "";
}

double dom_number(const xmlNode *node, const char *name)
{
	return g_ascii_strtod(dom_attribute(node, name) ?: "", NULL);
}

void dom_set(xmlNode *node, const char *name, const char *value)
{
	xmlSetProp(node, BAD_CAST name, BAD_CAST value);
}

void dom_set_number(xmlNode *node, const char *name, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	dom_set(node, name, g_ascii_formatd(text, sizeof text, "%.7g", value));
}

void dom_set_link(xmlNode *node, const char *address)
{
	for (xmlAttr *old; (old = find_attribute(node, "href"));)
		xmlRemoveProp(old);
	dom_set(node, "href", address);
}

xmlNode *dom_add(xmlNode *parent, const char *name, const char *text)
{
	return xmlNewTextChild(parent, parent->ns, BAD_CAST name, BAD_CAST text);
}

void dom_remove(xmlNode *node)
{
	xmlUnlinkNode(node);
	xmlFreeNode(node);
}

bool dom_has_words(const xmlNode *node)
{
	if (node->type == XML_TEXT_NODE)
		return !xmlIsBlankNode(node);
	for (const xmlNode *child = node->children; child && node->type == XML_ELEMENT_NODE;
	     child = child->next)
		if (!dom_is(child, "style script title desc") && dom_has_words(child))
			return true;
	return false;
}

GHashTable *dom_index(xmlNode *top)
{
	GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	EACH_ELEMENT (each, top) {
		const char *id = dom_attribute(each, "id");
		if (id && !g_hash_table_contains(index, id))
			g_hash_table_insert(index, g_strdup(id), each);
	}
	return index;
}

xmlNode *dom_follow(GHashTable *index, const xmlNode *node)
{
	const char *link = dom_attribute(node, "href");
	return link && *link == '#' ? g_hash_table_lookup(index, link + 1) : NULL;
}
