#include "programs/vitrine-page/charset.h"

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

enum { BYTES_SEARCHED = 64 << 10 };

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
	const char *name = ucnv_getAlias(label, 0, &status);
	for (size_t i = 0; name && i < G_N_ELEMENTS(MEANT); i++)
		if (g_strcmp0(name, ucnv_getAlias(MEANT[i][0], 0, &status)) == 0)
			return MEANT[i][1];
	return label;
}

/* NULL for UTF-8. */
static char *declared_encoding(const char *bytes, size_t size, bool html)
{
	UErrorCode status = U_ZERO_ERROR;
	const char *marked = ucnv_detectUnicodeSignature(bytes, (int32_t)size, NULL, &status);
	if (marked && g_str_has_prefix(marked, "UTF-") && !g_str_equal(marked, "UTF-7"))
		return g_str_equal(marked, "UTF-8") ? NULL : g_strdup(marked);
	if (html && size >= 4 && (!memcmp(bytes, "<\0?\0", 4) || !memcmp(bytes, "\0<\0?", 4)))
		return g_strdup(*bytes ? "UTF-16LE" : "UTF-16BE");
	/* An editor that saves a page again as UTF-8 leaves its old declaration standing. */
	if (!html || (g_utf8_validate_len(bytes, size, NULL) && !memchr(bytes, '\033', size)))
		return NULL;
	g_autofree char *label =
		find_label(DECLARATION, bytes, size) ?: find_label(XML_DECLARATION, bytes, size);
	return label && ucnv_compareNames(meant_by(label), "UTF-8") ? g_strdup(meant_by(label))
								    : NULL;
}

char *charset_decode(const char *bytes, size_t size, bool html, struct error *error)
{
	g_autofree char *encoding = declared_encoding(bytes, size, html);
	size_t room = encoding ? 3 * size : size;
	g_autofree char *text = g_malloc(room + 1);
	UErrorCode status = U_ZERO_ERROR;
	if (encoding)
		size = ucnv_convert("UTF-8", encoding, text, (int32_t)room, bytes, (int32_t)size,
				    &status);
	else
		memcpy(text, bytes, size);
	if (U_FAILURE(status)) {
		error_set(error,
			  "its encoding \"%s\" is not known; save it again with the encoding UTF-8",
			  encoding);
		return NULL;
	}
	text[size] = '\0';
	int bad_line = text_unify(text, size);
	if (bad_line == 0)
		return g_steal_pointer(&text);
	error_set(error, "%d: " TEXT_NOT_UTF8, bad_line);
	return NULL;
}
