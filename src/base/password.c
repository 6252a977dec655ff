#include "base/password.h"

#include <glib.h>

#include "base/text.h"

enum { FEWEST_BYTES = 12, FEWEST_SURPRISES = 8 };

static const char examples[] = "fourunrelatedwordshere anotherlongphrase correcthorsebatterystaple "
			       "correcthorsebattery heronbytheeaststair";
static const char common_words[] =
	"password passwort passphrase motdepasse contraseña wachtwoord administrator admin vitrine "
	"raspberry signage kiosk screen display museum gallery exhibit welcome letmein changeme "
	"change default secret secure super master login guest root test temp hello iloveyou "
	"trustno1 opensesame monkey dragon sunshine princess football baseball starwars superman "
	"spring summer autumn winter this please";
static const char runs[] = "01234567890123 abcdefghijklmnopqrstuvwxyz qwertyuiopasdfghjklzxcvbnm "
			   "qwertzuiop azertyuiopqsdfghjklm 1qaz2wsx3edc4rfv5tgb6yhn "
			   "qazwsxedcrfvtgbyhn 1q2w3e4r5t6y7u8i9o0p q1w2e3r4t5y6u7i8o9p0 "
			   "a1b2c3d4e5f6g7h8 !@#$%^&*()";

/* Letter case and the marks between words cost a guesser little. */
static char *simplify(const char *text)
{
	g_autofree char *folded = text_fold(text);
	g_auto(GStrv) words = g_strsplit_set(folded, " -_.", -1);
	return g_strjoinv("", words);
}

/* Nor does "p@ssw0rd". */
static char undisguised(char letter)
{
	static const char signs[] = "@4310!$5", letters[] = "aaeioiss";
	const char *sign = letter ? strchr(signs, letter) : NULL;
	return sign ? letters[sign - signs] : letter;
}

/* The length of the longest of the words that `text` begins with. */
static size_t longest_word(const char *text, const char *words)
{
	size_t longest = 0;
	for (const char *word = words; *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " "), alike = 0;
		while (alike < length && undisguised(text[alike]) == undisguised(word[alike]))
			alike++;
		longest = alike == length ? MAX(longest, length) : longest;
		word += length;
	}
	return longest;
}

/* A known word, a year, a run of keys or a repeat counts as little as one free character. */
static int count_surprises(const char *text, const char *words)
{
	g_autofree char *backwards = g_strreverse(g_strdup(runs));
	int count = 0;
	for (const char *at = text; *at; count++) {
		size_t known = longest_word(at, words);
		if (g_regex_match_simple("^(19|20)\\d\\d", at, G_REGEX_RAW, 0))
			known = MAX(known, 4);
		for (size_t length = 3; length <= strlen(at); length++) {
			if (!memmem(runs, sizeof runs, at, length) &&
			    !memmem(backwards, sizeof runs, at, length) &&
			    !memmem(text, at - text + length - 1, at, length))
				break;
			known = MAX(known, length);
		}
		at = g_utf8_find_next_char(at + MAX(known, 1) - 1, NULL);
	}
	return count;
}

const char *password_weakness(const char *password, const char *unit_name)
{
	if (strlen(password) < FEWEST_BYTES)
		return "is shorter than 12 characters";
	g_autofree char *text = simplify(password), *unit = simplify(unit_name);
	g_autofree char *machine = simplify(g_get_host_name());
	g_autofree char *known = g_strjoin(" ", common_words, examples, NULL);
	g_autofree char *with_names = g_strjoin(" ", known, unit, machine, NULL);
	if (longest_word(text, examples) && count_surprises(text, known) < FEWEST_SURPRISES)
		return "is an example from the manual";
	if (count_surprises(text, known) < FEWEST_SURPRISES ||
	    g_regex_match_simple("^(.{1,11})\\1+.{0,2}$", text, 0, 0))
		return "is mostly common words, runs of keys or repeats";
	return count_surprises(text, with_names) < FEWEST_SURPRISES ? "is mostly the unit's name"
								    : NULL;
}
