/* What HTML elements mean to a reader with no style sheet. */
#pragma once

#include "programs/vitrine-page/markup.h"

/* Whether the element begins and ends a block of text. */
bool element_breaks(const GumboElement *element);
/* An <svg>, unless it is never closed: that one may hold the rest of the page. */
bool element_is_drawing(const GumboElement *element);
/* Whether a browser would show nothing of it that can be shown here. */
bool element_is_hidden(const GumboElement *element);
/* Any of enum mark. */
unsigned element_marks(const GumboElement *element);
/* Each gives `inherited` unless the element says otherwise. */
enum text_style element_style(const GumboElement *element, enum text_style inherited);
enum direction element_direction(const GumboElement *element, enum direction inherited);
enum alignment element_alignment(const GumboElement *element, enum alignment inherited);
/* An attribute that is a whole number, cut to the range; else `fallback`. */
int element_number(const GumboElement *element, const char *name, int fallback, int least,
		   int most);
/* The file that an <img> or a <video> names; "" if none. */
const char *element_source(const GumboElement *element);
/* Whether a paragraph holds several pictures, and nothing else. */
bool element_is_gallery(const GumboElement *element);

/* What an element holds, to tell a menu from an introduction. */
struct bulk {
	int characters, links, pictures;
	bool prose; /* it has a table, a clip, or a picture that is no logo */
};

void element_weigh(const GumboElement *element, struct bulk *bulk);
