#include "visits/cell.h"

#include <stdbool.h>

/* Some spreadsheets trim a cell, drop its quotes, or take a full-width sign for the plain one. */
static bool looks_like_formula(const char *text)
{
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar plain;
		g_unichar_fully_decompose(g_utf8_get_char(text), true, &plain, 1);
		if (plain == '=' || plain == '+' || plain == '-' || plain == '@')
			return true;
		if (plain != '"' && plain != '\'' && !g_unichar_isspace(plain) &&
		    !g_unichar_iscntrl(plain) && g_unichar_type(plain) != G_UNICODE_FORMAT)
			return false;
	}
	return false;
}

void cell_append(GString *csv, const char *text)
{
	const char *quote = strpbrk(text, "\",;") ? "\"" : "";
	g_string_append(csv, quote);
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		/* Where the comma is a decimal sign, cells end at semicolons, quoted or not. */
		if ((at == text || at[-1] == ';') && looks_like_formula(at))
			g_string_append_c(csv, '\'');
		if (*at == '"')
			g_string_append_c(csv, '"');
		gunichar character = g_utf8_get_char(at);
		g_string_append_unichar(csv, g_unichar_iscntrl(character) ? ' ' : character);
	}
	g_string_append(csv, quote);
}
