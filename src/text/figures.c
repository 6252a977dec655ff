#include "text/figures.h"

#include <stdbool.h>
#include <string.h>

/* In characters. What is longer is an address or a code, or a row of several numbers. */
enum { LONGEST_PHRASE = 32, LONGEST_NUMBER = 80, LONGEST_UNIT = 10, LONGEST_SIGN = 3 };

/* In scripts that have no spaces, each character is one. */
struct word {
	const char *start, *end;
	int characters, digits, letters;
};

static struct word next_word(const char *at, const char *end)
{
	while (at < end && *at == ' ')
		at++;
	struct word word = {at, at};
	while (word.end < end && *word.end != ' ') {
		gunichar c = g_utf8_get_char(word.end);
		bool alone = g_unichar_iswide(c) && g_unichar_isalpha(c);
		if (alone && word.characters > 0)
			break;
		word.end = g_utf8_next_char(word.end);
		word.characters++;
		word.digits += g_unichar_isdigit(c);
		word.letters += g_unichar_isalpha(c);
		if (alone)
			break;
	}
	return word;
}

static bool leads_number(struct word word)
{
	return word.characters <= LONGEST_SIGN ||
	       (word.characters <= LONGEST_UNIT && g_unichar_isupper(g_utf8_get_char(word.start)));
}

/* `last` ends `figure`, and `after` follows `next`. */
static bool belongs(struct word figure, struct word last, struct word next, struct word after)
{
	if (next.characters == 0 || figure.characters + next.characters >= LONGEST_PHRASE)
		return false;
	/* As in "12. Mai", "Sept. 12" and "May 12, 2026", a stop need not end it. */
	if (strchr(",;:.", last.end[-1]))
		return last.digits
			       ? last.characters <= 3 && (last.end[-1] == '.' || next.digits == 4)
			       : last.end[-1] == '.' && last.characters <= 5 && next.digits;
	if (last.digits)
		return next.digits || next.characters <= LONGEST_UNIT;
	if (next.digits)
		return leads_number(last) || (figure.digits && next.digits == 4);
	/* "12 de mayo de 2026", "9 am – 5 pm", "− € 5". */
	bool linking = MIN(last.characters, next.characters) <= 2;
	return linking &&
	       (figure.digits ? after.digits || (last.characters <= 2 && after.characters == 2)
			      : after.digits && last.letters == 0);
}

/* Pango still breaks after dashes and some other signs, unless the attribute begins with it. */
static void forbid_breaks(PangoAttrList *list, const char *text, const char *from, const char *end)
{
	for (const char *at = g_utf8_next_char(from); from < end; at = g_utf8_next_char(at)) {
		if (at < end && !g_unichar_ispunct(g_utf8_get_char(at)))
			continue;
		PangoAttribute *whole = pango_attr_allow_breaks_new(FALSE);
		whole->start_index = from - text;
		whole->end_index = (at < end ? g_utf8_next_char(at) : end) - text;
		pango_attr_list_insert(list, whole);
		from = at;
	}
}

void figures_keep_whole(PangoAttrList *list, const char *text, int length)
{
	const char *end = text + length;
	struct word next = next_word(text, end), after = next_word(next.end, end);
	while (next.characters > 0) {
		struct word figure = {next.start}, last;
		do {
			last = next;
			next = after;
			after = next_word(next.end, end);
			figure.characters += last.characters;
			figure.digits += last.digits;
			figure.letters += last.letters;
		} while (belongs(figure, last, next, after));

		if (figure.digits > 0 &&
		    figure.characters <= (figure.letters ? LONGEST_PHRASE : LONGEST_NUMBER))
			forbid_breaks(list, text, figure.start, last.end);
	}
}
