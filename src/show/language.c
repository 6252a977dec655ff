#include "show/language.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "show/ini-file.h"

enum { LONGEST_CODE = 35 };

/* "PT_br" as "pt-BR", interned; or NULL if it is not shaped like a language's code. */
static const char *language_code(const char *text)
{
	char code[LONGEST_CODE + 1];
	size_t first = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
	if (g_strlcpy(code, text, sizeof code) > LONGEST_CODE || first < 2 || first > 3)
		return NULL;
	for (char *part = code;; *part++ = '-') {
		size_t length = strspn(part, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
		/* A region is in capitals, and a script begins with one. */
		for (size_t i = 0; i < length; i++)
			part[i] = part > code && (length == 2 || (length == 4 && i == 0))
					  ? g_ascii_toupper(part[i])
					  : g_ascii_tolower(part[i]);
		if (length == 0 || !strchr("-_", part[length]))
			return NULL;
		if (!*(part += length))
			return g_intern_string(code);
	}
}

char *language_split_key(const char *key, const char **language)
{
	const char *open = strchr(key, '[');
	*language = NULL;
	if (!open || !g_str_has_suffix(key, "]"))
		return g_strdup(key);
	g_autofree char *code = g_strstrip(g_strndup(open + 1, strlen(open) - 2));
	*language = language_code(code) ?: g_intern_string(code);
	return g_strchomp(g_strndup(key, open - key));
}

static int place_of(const struct show *show, const char *code)
{
	for (int i = 0; show->languages[i]; i++)
		if (show->languages[i] == code)
			return i;
	return -1;
}

const char *language_find(const struct show *show, const char *text, struct error *error)
{
	const char *code = language_code(text);
	if (place_of(show, code) >= 0)
		return code;
	g_autofree char *all = g_strjoinv(", ", (char **)show->languages);
	if (*all)
		error_set(error, "no language \"%.80s\" (the show's languages are %s)", text, all);
	else
		error_set(
			error,
			"no language \"%.80s\"; list the show's in [show], as in \"languages = en, fr\"",
			text);
	return NULL;
}

const char *language_next(const struct show *show)
{
	return show->language
		       ? show->languages[place_of(show, show->language) + 1] ?: show->languages[0]
		       : NULL;
}

static bool list_languages(struct show *show, const char *list, struct error *error)
{
	g_autofree char *plain = text_plain_spaces(list);
	g_auto(GStrv) words = g_strsplit_set(plain, ",; \t", -1);
	int count = 0;
	for (char **word = words; *word; word++) {
		const char *code = language_code(*word);
		if (!**word)
			continue;
		if (!code)
			return error_set(
				error,
				"a language is a code such as en, fr or pt-BR, not \"%.80s\"",
				*word);
		if (place_of(show, code) >= 0)
			return error_set(error, "the language %s is listed twice", code);
		if (count == MAX_LANGUAGES)
			return error_set(error, "more than the limit of %d languages",
					 MAX_LANGUAGES);
		show->languages[count++] = code;
	}
	return true;
}

void language_settle(struct show *show, GPtrArray *errors)
{
	const struct entry *start = entry_deciding(show->head, "language", NULL);
	const struct entry *list = entry_deciding(show->head, "languages", NULL) ?: start;
	struct error error;
	memset(show->languages, 0, sizeof show->languages);
	show->language = NULL;
	if (list && !list_languages(show, list->text, &error))
		problems_add(errors, show->file, list->line, error.text);
	else if (start && !(show->language = language_find(show, start->text, &error)))
		problems_add(errors, show->file, start->line, error.text);
	if (place_of(show, show->chosen) < 0)
		show->chosen = NULL;
	show->language = show->chosen ?: show->language ?: show->languages[0];
}

const struct entry *entry_at(const struct show_scene *section, unsigned index)
{
	return section->entries && index < section->entries->len
		       ? &g_array_index(section->entries, struct entry, index)
		       : NULL;
}

static bool mentions(const struct show_scene *section, const char *language)
{
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++)
		if (entry->language == language)
			return true;
	return false;
}

struct languages languages_that_differ(const struct show *show, const struct show_scene *section)
{
	struct languages found = {0};
	if (!section->translated)
		return found;
	/* All that it does not mention read alike. */
	bool bare_is_covered = !mentions(section, show->language);
	for (int i = 0, count = 0; show->languages[i]; i++) {
		bool bare = !mentions(section, show->languages[i]);
		if (show->languages[i] != show->language && !(bare && bare_is_covered))
			found.list[count++] = show->languages[i];
		bare_is_covered |= bare;
	}
	return found;
}

static int rank(const struct entry *entry, const char *language)
{
	return entry->language && entry->language != language
		       ? 0
		       : 1 + 2 * !!entry->language + !entry->line;
}

const struct entry *entry_deciding(const struct show_scene *section, const char *key,
				   const char *language)
{
	const struct entry *best = NULL, *entry;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++)
		if (rank(entry, language) > (best ? rank(best, language) : 0) &&
		    spelling_same(entry->key, key))
			best = entry;
	return best;
}

bool entry_applies(const struct show_scene *section, const struct entry *entry,
		   const char *language)
{
	return rank(entry, language) > 0 &&
	       rank(entry, language) ==
		       rank(entry_deciding(section, entry->key, language), language);
}
