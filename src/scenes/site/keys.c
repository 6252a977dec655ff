#include "scenes/site/keys.h"

static bool scrolls(const struct settings *settings)
{
	return settings->values[SITE_SCROLL].number;
}

const struct param site_params[] = {
	[SITE_PAGE] = {"page", PARAM_FILE, NULL,
		       "The home page: Markdown, HTML, or a board in CSV or TSV.",
		       PARAM_REQUIRED | PARAM_WORDS, .label = "Home page"},
	[SITE_HEADER] =
		{"header", PARAM_FILE, NULL,
		 "A page of links that is the fixed header of pages with none of their own.",
		 PARAM_WORDS, .label = "Menu page"},
	[SITE_SCROLL] =
		{"scroll", PARAM_FLAG, "yes",
		 "With no, each page is set in the largest type at which all of it is in view.",
		 .label = "Scrolling"},
	[SITE_READER] = {"reader", PARAM_FLAG, "no",
			 "With yes, styled pages play in the reader view too, and are not baked.",
			 .label = "Always the reader view"},
	[SITE_TEXT] =
		{"text", PARAM_COLOR, "#17161a",
		 "The colour of the text; left out, the show's, or dark or light to suit the background.",
		 PARAM_PANEL | PARAM_INHERITED, .label = "Text"},
	[SITE_ACCENT] =
		{"accent", PARAM_COLOR, "#d93a1c",
		 "The colour of links, list markers, a board's sections, the focus ring and the sheets; left out, the show's.",
		 PARAM_PANEL | PARAM_INHERITED, .label = "Accent"},
	[SITE_FONT] =
		{"font", PARAM_TEXT, NULL,
		 "The name of a font family, installed or in the show's fonts folder; left out, the show's, or Inter.",
		 PARAM_LIVE | PARAM_INHERITED},
	[SITE_LETTERING] = {"lettering", PARAM_CHOICE, "font",
			    "Sets the text in `font`, or in the system's serif or typewriter face.",
			    PARAM_PANEL, .choices = PARAM_CHOICES("font", "serif", "mono"),
			    .label = "Lettering"},
	[SITE_TEXT_SIZE] = {"text-size", PARAM_NUMBER, "1",
			    "Scales all the type and the space around it.", PARAM_PANEL, 0.6, 2,
			    .label = "Text size", .applies = scrolls},
	[SITE_STRETCH] =
		{"stretch", PARAM_NUMBER, "2.5",
		 "How far the page stretches with the speed of scrolling; 0 keeps it rigid.",
		 PARAM_LIVE, 0, 4, .label = "Stretch when scrolling"},
	[SITE_VOLUME] = {"volume", PARAM_NUMBER, "1",
			 "The loudness of clips that are not marked `muted`.", PARAM_LIVE, 0, 1},
	[SITE_QR_CAPTION] = {"qr-caption", PARAM_TEXT, "Scan to open on your phone",
			     "The words under the QR code of an outside link.", PARAM_WORDS,
			     .label = "Words under QR codes"},
	{0},
};

const char *site_family(const struct settings *settings)
{
	const char *font = settings->values[SITE_FONT].text;
	const char *families[] = {font && *font ? font : NULL, "Noto Serif", "monospace"};
	return families[(int)settings->values[SITE_LETTERING].number];
}
