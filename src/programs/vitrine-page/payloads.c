#include "programs/vitrine-page/payloads.h"

#include <string.h>

#include "text/document.h"
#include "wire/excerpt.h"

#define TOKEN ";base64,@"
/* Smaller ones are often the same icon over and over, which is better decoded once. */
enum { SMALLEST_LIFTED = 1024 };

/* One with escapes in it is left to be decoded the slow way. */
static bool ends_cleanly(struct payloads payloads, size_t end)
{
	const char *rest = payloads.bytes + end;
	return end == payloads.size || (*rest && strchr("\"')>, \t\r\n", *rest)) ||
	       (payloads.size - end >= 6 && memcmp(rest, "&quot;", 6) == 0);
}

GString *payloads_lift(struct payloads payloads, size_t most_bytes)
{
	const char *bytes = payloads.bytes, *found;
	g_autoptr(GString) text = g_string_new(NULL);
	size_t kept = 0;
	for (size_t at = 0; (found = memmem(bytes + at, payloads.size - at, "data:", 5));) {
		struct excerpt uri;
		size_t start = found - bytes;
		at = start + 1;
		if (!excerpt_find(bytes, payloads.size, start, &uri) ||
		    uri.end - uri.payload < SMALLEST_LIFTED || !ends_cleanly(payloads, uri.end))
			continue;
		if (text->len + uri.payload - kept > most_bytes)
			return NULL;
		g_string_append_len(text, bytes + kept, (gssize)(uri.payload - kept));
		g_string_append_printf(text, "@%zu@", start);
		for (at = uri.payload;
		     (found = memchr(bytes + at, '\n', uri.end - at)) && text->len <= most_bytes;
		     at = found + 1 - bytes)
			g_string_append_c(text, '\n');
		at = kept = uri.end;
	}
	if (text->len + payloads.size - kept > most_bytes)
		return NULL;
	return g_string_append_len(g_steal_pointer(&text), bytes + kept,
				   (gssize)(payloads.size - kept));
}

/* `token` is where TOKEN stands. Gives the offset in it, and what follows it. */
static size_t read_token(struct payloads payloads, const char *token, const char **rest)
{
	char *end;
	guint64 at = g_ascii_strtoull(token + strlen(TOKEN), &end, 10);
	*rest = end + 1;
	return *end == '@' && at < payloads.size ? at : 0;
}

bool payloads_are_in(const char *text)
{
	return strstr(text, TOKEN);
}

size_t payloads_find(struct payloads payloads, const char *uri)
{
	const char *token = g_strstr_len(uri, EXCERPT_HEAD + 1, TOKEN);
	return token ? read_token(payloads, token, &token) : 0;
}

void payloads_restore(struct payloads payloads, const char *text, GString *restored,
		      size_t most_bytes)
{
	for (const char *token; restored->len <= most_bytes && (token = strstr(text, TOKEN));) {
		const char *payload = token + strlen(TOKEN) - 1, *rest;
		struct excerpt uri;
		g_string_append_len(restored, text, payload - text);
		text = payload;
		if (excerpt_find(payloads.bytes, payloads.size, read_token(payloads, token, &rest),
				 &uri)) {
			g_string_append_len(restored, payloads.bytes + uri.payload,
					    (gssize)MIN(uri.end - uri.payload, most_bytes + 1));
			text = rest;
		}
	}
	g_string_append(restored, text);
}

GString *payloads_decode(struct payloads payloads, const char *uri)
{
	const char *comma = g_ascii_strncasecmp(uri, "data:", 5) == 0 ? strchr(uri, ',') : NULL;
	if (!comma)
		return NULL;
	GString *bytes = g_string_new(NULL);
	payloads_restore(payloads, uri, bytes, MAX_PAGE_BYTES);
	/* GLib refuses a stray "%", which every SVG with a percentage has. */
	size_t size = 0;
	for (const char *at = bytes->str + (comma + 1 - uri); *at; at++) {
		bool escaped = *at == '%' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
		bytes->str[size++] = escaped ? (char)(g_ascii_xdigit_value(at[1]) * 16 +
						      g_ascii_xdigit_value(at[2]))
					     : *at;
		at += escaped ? 2 : 0;
	}
	g_string_truncate(bytes, size);
	if (comma - uri >= 12 && g_ascii_strncasecmp(comma - 6, "base64", 6) == 0) {
		g_autofree char *text = g_strconcat(bytes->str, "==", NULL);
		g_string_truncate(bytes,
				  g_base64_decode_step(text, strlen(text), (guchar *)bytes->str,
						       &(int){0}, &(unsigned){0}));
	}
	return bytes;
}
