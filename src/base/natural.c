#include "base/natural.h"

#include <string.h>

const char *natural_key(GStringChunk *names, const char *folded)
{
	if (g_str_is_ascii(folded))
		return folded;
	g_autofree char *parted = g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
	g_autoptr(GString) plain = g_string_new("");
	for (const char *at = parted; *at; at = g_utf8_next_char(at))
		if (g_unichar_get_script(g_utf8_get_char(at)) != G_UNICODE_SCRIPT_INHERITED)
			g_string_append_unichar(plain, g_utf8_get_char(at));
	return g_string_chunk_insert(names, plain->str);
}

int natural_order(const char *a, const char *b)
{
	while (*a && *b) {
		if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
			if (*a != *b)
				break;
			a++, b++;
			continue;
		}
		a += strspn(a, "0"), b += strspn(b, "0");
		size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
		int order = a_digits == b_digits  ? memcmp(a, b, a_digits)
			    : a_digits < b_digits ? -1
						  : 1;
		if (order)
			return order;
		a += a_digits, b += b_digits;
	}
	/* "photo.jpg" comes before "photo 2.jpg". */
	return (*a == '.' ? 1 : (unsigned char)*a) - (*b == '.' ? 1 : (unsigned char)*b);
}
