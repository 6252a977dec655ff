#include "programs/vitrine-page/omissions.h"

#include <string.h>

#include "base/css.h"
#include "programs/vitrine-page/pictures.h"

#define FORM "a form cannot be filled in here; link to it, and visitors get a QR code"
#define FORMULA "a formula is shown as plain text; save it as a picture"

static void note_source(struct scribe *scribe, const GumboElement *element, const char *what,
			const char *advice)
{
	const char *source =
		element_attribute(element, "src") ?: element_attribute(element, "data");
	if (source && *source && !g_str_has_prefix(source, "data:"))
		scribe_omit(scribe, element, "%s \"%.100s\" is left out; %s", what, source, advice);
	else
		scribe_omit(scribe, element, "%s is left out; %s", what, advice);
}

static void note_tracks(struct scribe *scribe, const GumboElement *video)
{
	for (unsigned i = 0; i < video->children.length; i++)
		if (element_child(video, i) && element_child(video, i)->tag == GUMBO_TAG_TRACK)
			note_source(scribe, element_child(video, i), "the subtitle track",
				    "a video scene shows subtitles, so link to one");
}

static bool has_tex(const GumboElement *element)
{
	const char *text =
		element->children.length == 1 ? node_text(element->children.data[0]) : NULL;
	return text && strpbrk(text, "\\$");
}

static void note_by_class(struct scribe *scribe, const GumboElement *element)
{
	const char *classes = element_attribute(element, "class");
	const char *font = styles_of(scribe->styles, element, PSEUDO_NONE)->of[CSS_FONT_FAMILY];
	if (css_says(classes, "math") && has_tex(element))
		scribe_omit(scribe, element, FORMULA);
	else if (css_says(classes, "embedded-note"))
		scribe_omit(scribe, element, "an embedded note is shown as a link to it");
	else if (
		css_says(
			classes,
			"mermaid language-mermaid language-dataview language-dataviewjs language-query language-math"))
		scribe_omit(
			scribe, element,
			"a diagram, formula or query is shown as its source; save it as a picture");
	else if (font && !scribe->marker && element->children.length > 0 &&
		 element->tag == GUMBO_TAG_SPAN && !strchr(font, ',') &&
		 css_says(font, "Wingdings Webdings Symbol"))
		scribe_omit(
			scribe, element,
			"a sign in the font %.30s is shown as a letter; type the character itself",
			font);
}

/* A style sheet's own pictures are part of a look that only a bake keeps, and are not named. */
static void note_background(struct scribe *scribe, const GumboElement *element)
{
	const char *style = element_attribute(element, "style") ?: "";
	const char *rule = strstr(style, "background"), *url = rule ? strstr(rule, "url(") : NULL;
	if (*(element_attribute(element, "background") ?: "") || (url && url < css_find(rule, ";")))
		scribe_omit(scribe, element,
			    "a background picture is left out; put it in an <img>");
}

void omissions_note_redirection(struct scribe *scribe, const GumboElement *element)
{
	const char *url =
		element->tag == GUMBO_TAG_META &&
				css_says(element_attribute(element, "http-equiv"), "refresh")
			? strchr(element_attribute(element, "content") ?: "", '=')
			: NULL;
	if (url)
		scribe_omit(scribe, element,
			    "the redirection to \"%.100s\" is not followed; link to it", url + 1);
}

bool omissions_note(struct scribe *scribe, const GumboElement *element, struct context *context)
{
	if (element->attributes.length > 0)
		note_background(scribe, element);
	switch (element->tag) {
	case GUMBO_TAG_IFRAME:
	case GUMBO_TAG_FRAME:
		note_source(scribe, element, "the frame", "link to what it shows");
		return true;
	case GUMBO_TAG_AUDIO:
		note_source(scribe, element, "the sound",
			    "give it a scene of its own, and link to that");
		return true;
	case GUMBO_TAG_OBJECT:
	case GUMBO_TAG_EMBED:
		if (!pictures_can_read(element))
			note_source(scribe, element, "the embedded object",
				    "give it a scene of its own, and link to that");
		return false;
	case GUMBO_TAG_CANVAS:
		scribe_omit(scribe, element,
			    "a canvas is left out, since no script is run to draw on it");
		return false;
	case GUMBO_TAG_VIDEO:
		note_tracks(scribe, element);
		return false;
	case GUMBO_TAG_MAP:
		scribe_omit(scribe, element,
			    "an image map's areas are shown as buttons, and not on the picture");
		return false;
	case GUMBO_TAG_MATH:
		scribe_omit(scribe, element, FORMULA);
		return false;
	case GUMBO_TAG_METER:
	case GUMBO_TAG_PROGRESS:
		scribe_omit(scribe, element, "a gauge is left out; write its value in words");
		return false;
	case GUMBO_TAG_INPUT:
	case GUMBO_TAG_SELECT:
	case GUMBO_TAG_TEXTAREA:
	case GUMBO_TAG_FORM:
		if (!context->in_form &&
		    !css_says(element_attribute(element, "type"), "hidden checkbox"))
			scribe_omit(scribe, element, FORM);
		context->in_form = true;
		return element->tag == GUMBO_TAG_SELECT;
	default:
		note_by_class(scribe, element);
		return false;
	}
}
