/* What HTML elements mean to a reader. `css` is what the page's styles declare of the element. */
#pragma once

#include "programs/vitrine-page/styles.h"

/* Whether the element begins and ends a block of text, by its tag. */
bool element_breaks(const GumboElement *element);
/* An <svg>, unless it is never closed: that one may hold the rest of the page. */
bool element_is_drawing(const GumboElement *element);
/* A table, or a part of one that holds only rows or cells. */
bool element_is_tabular(const GumboElement *element);
bool element_is_button(const GumboElement *element);
/* Whether a browser would show nothing of it. */
bool element_is_hidden(struct styles *styles, const GumboElement *element);
/* The blank in small type that Word sets after a number or a bullet. */
bool element_is_gap(const GumboElement *element, const struct declared *css);
/* Each gives `inherited` unless the element says otherwise. Marks are any of enum mark. */
unsigned element_marks(const GumboElement *element, const struct declared *css, unsigned inherited);
enum text_style element_style(const GumboElement *element, enum text_style inherited);
enum direction element_direction(const GumboElement *element, const struct declared *css,
				 enum direction inherited);
enum alignment element_alignment(const GumboElement *element, const struct declared *css,
				 enum direction direction, enum alignment inherited);
/* An attribute that is a whole number, cut to the range; else `fallback`. */
int element_number(const GumboElement *element, const char *name, int fallback, int least,
		   int most);
/* The sign for a task's box, or NULL if it is none. */
const char *element_box(const GumboElement *element);
void element_append_text(const GumboElement *element, GString *text);
bool text_is_blank(const char *text);

/* What an element holds, to tell a menu from an introduction, or a cell from a card. */
struct bulk {
	int characters, links, buttons, pictures, drawings;
	int headings, paragraphs, blocks; /* the last counts those two, and items */
	bool prose;                       /* it has a table, a clip, or a picture that is no logo */
};

/* Adds to `bulk`, and stops once that has so many characters. */
void element_weigh(struct styles *styles, const GumboElement *element, struct bulk *bulk,
		   int most_characters);
