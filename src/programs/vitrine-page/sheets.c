#include "programs/vitrine-page/sheets.h"

#include <string.h>

#include "base/css.h"

/* What tools mean by their classes, for where their own sheet is not at hand. */
static const char CONVENTIONS[] =
	".underline{text-decoration:underline} .mark{background:yellow}"
	".flex,.d-flex{display:flex} .flex-col,.flex-column{flex-direction:column}"
	".katex-html,.header-anchor,.heading-collapse-indicator,.sr-only,.visually-hidden,"
	".screen-reader-text{display:none}"
	".callout-title{color:#2f6fd0}"
	".callout-tip,.callout-hint,.callout-success,.callout-check,.callout-done{color:#16875a}"
	".callout-warning,.callout-attention,.callout-question,.callout-help,.callout-faq{color:#c26a00}"
	".callout-danger,.callout-error,.callout-failure,.callout-fail,.callout-missing,.callout-bug,"
	".callout-caution{color:#cf2f3f}"
	".callout-important,.callout-example{color:#7c4fd8} .callout-quote,.callout-cite{color:gray}";

/* So that a formula on one line still says the same. */
static const char FORMULAS[] =
	"annotation{display:none} mtr{display:block} mtd{margin:8px}"
	"msup>*+*,msubsup>*+*+*,mover>*+*,munderover>*+*+*,mroot>*+*{vertical-align:super}"
	"msub>*+*,munder>*+*,msubsup>:first-child+*,munderover>:first-child+*{vertical-align:sub}"
	"mfrac>*+::before{content:'/'} mfrac>*+mrow::before{content:'/('}"
	"mfrac>mrow::before,mfenced::before{content:'('} msqrt::before,mroot::before{content:'√('}"
	"mfrac>mrow::after,mfenced::after,msqrt::after,mroot::after{content:')'}";

struct gathering {
	struct scribe *scribe;
	const struct sheet *files;
	const GumboElement *element;
	int count;
	bool incomplete, has_conventions, has_formula;
};

/* What a page takes from these is only lettering, in which the show's font is used anyway. */
static bool brings_fonts(const char *address, bool imported)
{
	return strstr(address, "//") &&
	       (imported || strstr(address, "font") || strstr(address, "typekit"));
}

static void name_import(void *data, const char *address)
{
	struct gathering *gathering = data;
	if (brings_fonts(address, true))
		return;
	scribe_omit(
		gathering->scribe, gathering->element,
		"the style sheet \"%.100s\" is left out, since only another sheet imports it; link to it from the page",
		address);
	gathering->incomplete = true;
}

static void add_linked(void *data, const char *address)
{
	struct gathering *gathering = data;
	struct scribe *scribe = gathering->scribe;
	bool imported = gathering->element->tag == GUMBO_TAG_STYLE;
	g_autoptr(GString) embedded = payloads_decode(markup_payloads(scribe->markup), address);
	if (embedded) {
		styles_add_sheet(scribe->styles, embedded->str, embedded->len, name_import,
				 gathering);
		return;
	}
	if (brings_fonts(address, imported))
		return;
	scribe_add_reference(scribe, gathering->element, REFERENCE_SHEET, address);
	const struct sheet *file = gathering->files;
	while (file->bytes && file->ordinal != gathering->count)
		file++;
	if (file->bytes)
		styles_add_sheet(scribe->styles, file->bytes, file->size, name_import, gathering);
	gathering->incomplete |= !file->bytes;
	gathering->count++;
}

static void gather(struct gathering *gathering, const GumboElement *element, int depth)
{
	struct styles *styles = gathering->scribe->styles;
	const char *relation = element_attribute(element, "rel"),
		   *address = element_attribute(element, "href");
	bool links = element->tag == GUMBO_TAG_LINK && address && *address &&
		     css_says(relation, "stylesheet") && !css_says(relation, "alternate");
	const char *text = element->tag == GUMBO_TAG_STYLE && element->children.length > 0
				   ? node_text(element->children.data[0])
				   : NULL;
	gathering->element = element;
	if (!gathering->has_conventions && (links || text || element_attribute(element, "class"))) {
		styles_add_sheet(styles, CONVENTIONS, strlen(CONVENTIONS), NULL, NULL);
		gathering->has_conventions = true;
	}
	if (element->tag == GUMBO_TAG_MATH && !gathering->has_formula) {
		styles_add_sheet(styles, FORMULAS, strlen(FORMULAS), NULL, NULL);
		gathering->has_formula = true;
	}
	if ((links || text) && css_media_applies(element_attribute(element, "media"))) {
		if (links)
			add_linked(gathering, address);
		else
			styles_add_sheet(styles, text, strlen(text), add_linked, gathering);
	}
	/* A drawing's own sheet goes with it. */
	for (unsigned i = 0; i < element->children.length && depth < MAX_PAGE_NESTING; i++)
		if (element_child(element, i) && !element_is_drawing(element_child(element, i)))
			gather(gathering, element_child(element, i), depth + 1);
}

bool sheets_gather(struct scribe *scribe, const struct sheet *files)
{
	struct gathering gathering = {scribe, files};
	gather(&gathering, &markup_root(scribe->markup)->v.element, 0);
	return gathering.incomplete;
}
