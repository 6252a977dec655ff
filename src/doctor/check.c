#include "doctor/check.h"

static void G_GNUC_PRINTF(3, 0)
	append(GString *words, const char *between, const char *format, va_list arguments)
{
	g_autofree char *part = g_strdup_vprintf(format, arguments);
	if (*part)
		g_string_append_printf(words, "%s%s", words->len ? between : "", part);
}

void check_find(struct check *check, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	append(check->finding, ", ", format, arguments);
	va_end(arguments);
}

void check_rule(struct check *check, enum verdict verdict, const char *advice, ...)
{
	va_list arguments;
	va_start(arguments, advice);
	append(check->advice, " ", advice, arguments);
	va_end(arguments);
	check->verdict = MAX(check->verdict, verdict);
}
