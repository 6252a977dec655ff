#include "base/charset.h"

#include <dlfcn.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "base/text.h"

#define LABEL "\\s*=\\s*[\"']?\\s*([\\w:.-]{1,40})"
#define IN_TAG "(?:[^<>\"']|\"[^<\"]*+\"|'[^<']*+')*?"
#define DECLARATION \
	"(?:<!--.*?(?:-->|\\z)|<script\\b.*?(?:</script|\\z))(*SKIP)(*FAIL)|(?|" \
	"<meta\\b(?=[^<>]*http-equiv)[^<>]*?charset" LABEL "|<meta\\b" IN_TAG "\\bcharset" LABEL \
	")"
#define XML_DECLARATION "\\A<\\?xml[^<>]*?encoding" LABEL

/* Loading it takes as long as reading a page does. iconv would open files, which a parser may not.
 */
#define LIBRARY "libicuuc.so." U_ICU_VERSION_SHORT
#define FIND(name) ((typeof(name) *)dlsym(library, G_STRINGIFY(name)))

enum { BYTES_SEARCHED = 256 << 10 };

static void *library;

/* Browsers read these names as the larger encodings that pages mean by them. A page in which its
 * declaration can be read is not in UTF-16, whatever it says. */
static const char *const MEANT[][2] = {
	{"US-ASCII", "windows-1252"},
	{"ISO-8859-1", "windows-1252"},
	{"ISO-8859-9", "windows-1254"},
	{"TIS-620", "windows-874"},
	{"ISO-8859-11", "windows-874"},
	{"GB2312", "GB18030"},
	{"GBK", "GB18030"},
	{"EUC-KR", "windows-949"},
	{"KS_C_5601-1987", "windows-949"},
	{"UTF-16", "UTF-8"},
	{"UTF-16LE", "UTF-8"},
	{"UTF-16BE", "UTF-8"},
};

static char *find_label(const char *pattern, const char *bytes, size_t size)
{
	g_autoptr(GRegex) regex =
		g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	return g_regex_match_full(regex, bytes, (gssize)MIN(size, BYTES_SEARCHED), 0, 0, &match,
				  NULL)
		       ? g_match_info_fetch(match, 1)
		       : NULL;
}

static const char *meant_by(const char *label)
{
	UErrorCode status = U_ZERO_ERROR;
	typeof(ucnv_getAlias) *alias = FIND(ucnv_getAlias);
	const char *name = alias(label, 0, &status);
	for (size_t i = 0; name && i < G_N_ELEMENTS(MEANT); i++)
		if (g_strcmp0(name, alias(MEANT[i][0], 0, &status)) == 0)
			return MEANT[i][1];
	return label;
}

/* An editor that saves a page again as UTF-8 leaves its old declaration standing. ISO-2022 and
 * UTF-16 can pass for UTF-8, but for their escapes and zeroes. */
static bool is_utf8(const char *bytes, size_t size)
{
	return g_utf8_validate_len(bytes, size, NULL) && !memchr(bytes, '\033', size);
}

bool charset_prepare(const char *bytes, size_t size)
{
	return !is_utf8(bytes, size) && (library = library ?: dlopen(LIBRARY, RTLD_LAZY));
}

/* NULL for UTF-8, or for none. */
static char *declared_encoding(const char *bytes, size_t size, bool html)
{
	UErrorCode status = U_ZERO_ERROR;
	const char *marked = FIND(ucnv_detectUnicodeSignature)(bytes, (int32_t)size, NULL, &status);
	if (marked && g_str_has_prefix(marked, "UTF-") && !g_str_equal(marked, "UTF-7"))
		return g_str_equal(marked, "UTF-8") ? NULL : g_strdup(marked);
	if (!html)
		return NULL;
	if (size >= 4 && (!memcmp(bytes, "<\0?\0", 4) || !memcmp(bytes, "\0<\0?", 4)))
		return g_strdup(*bytes ? "UTF-16LE" : "UTF-16BE");
	g_autofree char *label =
		find_label(DECLARATION, bytes, size) ?: find_label(XML_DECLARATION, bytes, size);
	return label && FIND(ucnv_compareNames)(meant_by(label), "UTF-8")
		       ? g_strdup(meant_by(label))
		       : NULL;
}

char *charset_of(const GString *bytes, bool html)
{
	return charset_prepare(bytes->str, bytes->len)
		       ? declared_encoding(bytes->str, bytes->len, html)
		       : NULL;
}

bool charset_convert(GString *bytes, const char *from, const char *to)
{
	/* No character grows more than fourfold; the rest is for a BOM or a last escape. */
	size_t room = 4 * bytes->len + 8;
	char *converted = g_malloc(room + 1);
	UErrorCode status = U_ZERO_ERROR;
	int32_t size = FIND(ucnv_convert)(to, from, converted, (int32_t)room, bytes->str,
					  (int32_t)bytes->len, &status);
	if (U_SUCCESS(status))
		g_string_append_len(g_string_truncate(bytes, 0), converted, size);
	g_free(converted);
	return U_SUCCESS(status);
}

char *charset_decode(GString *bytes, bool html, struct error *error)
{
	g_autofree char *encoding = charset_of(bytes, html);
	bool known = !encoding || charset_convert(bytes, encoding, "UTF-8");
	size_t size = bytes->len;
	g_autofree char *text = g_string_free(bytes, FALSE);
	if (!known) {
		error_set(error,
			  "its encoding \"%s\" is not known; save it again with the encoding UTF-8",
			  encoding);
		return NULL;
	}
	int bad_line = text_unify(text, size);
	if (bad_line == 0)
		return g_steal_pointer(&text);
	error_set(error, "%d: " TEXT_NOT_UTF8, bad_line);
	return NULL;
}
