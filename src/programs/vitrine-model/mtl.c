#include "programs/vitrine-model/mtl.h"

#include <glib.h>
#include <string.h>

#include "base/text.h"

#define MARK "|"
#define NUMBER "[-+]?[.0-9]+(?:e[-+]?[0-9]+)?"

char *mtl_rewrite(const char *bytes, size_t size)
{
	g_autofree char *text = memcpy(g_malloc0(size + 1), bytes, size);
	text_from_utf16(&text, &size);
	text_unify(text, size);
	g_autoptr(GRegex) first =
		g_regex_new("^[ \t]*map_\\w+[ \t]+(?=-)",
			    G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
	g_autofree char *marked = g_regex_replace(first, text, -1, 0, "\\0" MARK, 0, NULL);
	/* assimp crashes on a line that belongs to no material. */
	return g_strconcat("newmtl " AI_DEFAULT_MATERIAL_NAME "\n", marked, NULL);
}

static struct aiVector2D pair_of(const char *numbers, float otherwise)
{
	char *second, *end;
	float x = (float)g_ascii_strtod(numbers, &second), y = (float)g_ascii_strtod(second, &end);
	return (struct aiVector2D){x, end > second ? y : otherwise};
}

struct mtl_options mtl_take_options(struct aiString *name)
{
	struct mtl_options options = {.transform.mScaling = {1, 1}};
	if (!g_str_has_prefix(name->data, MARK "-"))
		return options;
	g_autoptr(GRegex) option = g_regex_new(
		"^(?|-(o|s|t|mm)((?:\\s+" NUMBER "){1,3})"
		"|-(blend[uv]|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\\s+(\\S+))\\s+",
		G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	const char *rest = name->data + strlen(MARK);
	for (int length = 0;; rest += length) {
		g_autoptr(GMatchInfo) match = NULL;
		if (!g_regex_match(option, rest, 0, &match))
			break;
		g_autofree char *key = g_match_info_fetch(match, 1),
				*value = g_match_info_fetch(match, 2);
		g_match_info_fetch_pos(match, 0, NULL, &length);
		if (g_ascii_strcasecmp(key, "o") == 0)
			options.transform.mTranslation = pair_of(value, 0);
		else if (g_ascii_strcasecmp(key, "s") == 0)
			options.transform.mScaling = pair_of(value, 1);
		else if (g_ascii_strcasecmp(key, "clamp") == 0)
			options.clamp = g_ascii_strcasecmp(value, "on") == 0;
	}
	name->length = strlen(rest);
	memmove(name->data, rest, name->length + 1);
	return options;
}
