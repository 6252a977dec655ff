#include "programs/vitrine-page/dialect.h"

#include <md4c.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

#define NOTE_LABEL "\\[\\^([^\\]\\s]{1,100}+)\\]"
#define NOTE_DEFINITION \
	"^ {0,3}" NOTE_LABEL \
	":[ \\t]*+(.*+(?:\\n(?:[ \\t]*+\\n)*+(?: {4}|\\t).*+|\\n[^\\s\\[#>*<|`-].*+)*+)"
#define LINK_DEFINITION "^ {0,3}\\[(?|([^\\[\\]\\n]++)\\]:|\\[([^\\[\\]\\n]++)\\]\\]: *+/)"
#define ATTRIBUTES "\\{((?:[#.]|width=|height=|dir=|lang=)[^{}\\n]{1,300}+)\\}"
/* Prices and their ratings have these signs too, with spaces or bars inside them. */
#define FORMULA \
	"(?<![^\\n])\\$\\$(?!\\n\\n)(?:[^$\\n]++|\\n(?!\\n))++\\$\\$ *+$|" \
	"(?<![\\\\\\w$])(\\$\\$?+)(?![\\s|,.)])[^$\\n]++(?<![\\s\\\\(|])\\1(?![\\w$])"

enum { DEEPEST = 8, MOST_LINES_TOLD = 200 };
/* What md4c makes of a byte of the source. */
enum nature { PROSE, HTML, CODE };

struct note {
	int from, to; /* of its text */
	int number;   /* 0 until it is cited */
};

struct dialect {
	const char *text;
	int size, first_line, depth, lines_told, divisions;
	GString *out;
	char *natures;           /* for each byte; made when it is first wanted */
	GHashTable *definitions; /* likewise: the labels of links, and the notes by "^label" */
	GPtrArray *notes, *cited;
	GRegex **regexes; /* each made when it is first tried */
	unsigned wanted;  /* a bit for each rule whose `needs` the text has */
	bool begins[256]; /* whether one of those may begin with this byte */
};

/* What a rule's pattern found. Each rule returns false to leave the text as it is. */
struct found {
	int from, to, groups[3][2];
};

static void rewrite(struct dialect *dialect, int from, int to);

static int mark_nature(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
	struct dialect *dialect = data;
	uintptr_t at = (uintptr_t)text - (uintptr_t)dialect->text;
	if ((type == MD_TEXT_CODE || type == MD_TEXT_HTML) && at < (uintptr_t)dialect->size)
		memset(dialect->natures + at, type == MD_TEXT_CODE ? CODE : HTML, size);
	return 0;
}

static int pass_block(MD_BLOCKTYPE type G_GNUC_UNUSED, void *detail G_GNUC_UNUSED,
		      void *data G_GNUC_UNUSED)
{
	return 0;
}

static int pass_span(MD_SPANTYPE type G_GNUC_UNUSED, void *detail G_GNUC_UNUSED,
		     void *data G_GNUC_UNUSED)
{
	return 0;
}

static enum nature nature_at(struct dialect *dialect, int at)
{
	static const MD_PARSER PARSER = {0,         MD_DIALECT_GITHUB, pass_block, pass_block,
					 pass_span, pass_span,         mark_nature};
	if (!dialect->natures) {
		dialect->natures = g_malloc0(dialect->size + 1);
		md_parse(dialect->text, dialect->size, &PARSER, dialect);
	}
	return dialect->natures[at];
}

static char *group(const struct dialect *dialect, const struct found *found, int index)
{
	const int *range = found->groups[index];
	return g_strndup(dialect->text + MAX(range[0], 0), range[1] - range[0]);
}

static struct found found_in(const GMatchInfo *match)
{
	struct found found = {0};
	g_match_info_fetch_pos(match, 0, &found.from, &found.to);
	for (int i = 0; i < 3; i++)
		g_match_info_fetch_pos(match, i + 1, &found.groups[i][0], &found.groups[i][1]);
	return found;
}

static struct note *add_note(struct dialect *dialect, const int *range)
{
	g_ptr_array_add(dialect->notes,
			g_memdup2(&(struct note){range[0], range[1]}, sizeof(struct note)));
	return dialect->notes->pdata[dialect->notes->len - 1];
}

static void collect(struct dialect *dialect, const char *pattern, bool notes)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (g_regex_match(regex, dialect->text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		struct found found = found_in(match);
		g_autofree char *label = group(dialect, &found, 0), *folded = text_fold(label);
		if (nature_at(dialect, found.groups[0][0]) == PROSE && *label != '^')
			g_hash_table_insert(
				dialect->definitions, g_strconcat(notes ? "^" : "", folded, NULL),
				notes ? add_note(dialect, found.groups[1]) : (void *)dialect);
	}
}

static void *definition_of(struct dialect *dialect, const char *prefix, const char *label)
{
	if (!dialect->definitions) {
		dialect->definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
		collect(dialect, LINK_DEFINITION, false);
		collect(dialect, NOTE_DEFINITION, true);
	}
	g_autofree char *folded = text_fold(label), *key = g_strconcat(prefix, folded, NULL);
	return g_hash_table_lookup(dialect->definitions, key);
}

static void put_literal(GString *out, const char *text)
{
	for (; *text; text++) {
		if (g_ascii_ispunct(*text))
			g_string_append_c(out, '\\');
		g_string_append_c(out, *text == '\n' ? ' ' : *text);
	}
}

static void open_omission(struct dialect *dialect, const char *class, int at)
{
	int line = dialect->lines_told++ < MOST_LINES_TOLD ? dialect->first_line : 0;
	for (int i = 0; line > 0 && i < at; i++)
		line += dialect->text[i] == '\n';
	g_string_append_printf(dialect->out, "<span class=\"%s\" data-line=\"%d\">", class, line);
}

static const char *start_of_line(const struct dialect *dialect, int at)
{
	const char *end = memrchr(dialect->text, '\n', at);
	return end ? end + 1 : dialect->text;
}

static bool drop_comment(struct dialect *dialect, struct found *found)
{
	if (nature_at(dialect, found->to - 1) == CODE)
		return false;
	bool own_lines = found->from == 0 || dialect->text[found->from - 1] == '\n';
	found->to += own_lines && dialect->text[found->to] == '\n';
	return true;
}

static bool drop_definition(struct dialect *dialect, struct found *found)
{
	g_autofree char *label = group(dialect, found, 0);
	return definition_of(dialect, "^", label);
}

static bool put_wiki_link(struct dialect *dialect, struct found *found)
{
	g_autofree char *name = group(dialect, found, 0);
	if (definition_of(dialect, "", name))
		return false;
	char *label = strchr(name, '|');
	if (label)
		label[label > name && label[-1] == '\\' ? -1 : 0] = '\0';
	g_autofree char *address = g_uri_escape_string(g_strstrip(name), "/#", TRUE);
	g_autofree char *file = g_strndup(name, strcspn(name, "#"));
	const char *ending = strrchr(file, '.');
	bool embeds = dialect->text[found->from] == '!';
	bool media = embeds && ending && strlen(ending) <= 5 && !strchr(ending, ' ') &&
		     strpbrk(ending, G_CSET_a_2_z G_CSET_A_2_Z) && !path_has_extension(file, "md");

	if (embeds && !media)
		open_omission(dialect, "embedded-note", found->from);
	g_string_append(dialect->out, media ? "![" : "[");
	g_autoptr(GString) words = g_string_new(label ? label + 1 : name + (*name == '#'));
	if (!label && strstr(words->str, "#^"))
		g_string_truncate(words, strstr(words->str, "#^") - words->str);
	if (!label)
		g_string_replace(words, "#", " › ", 0);
	/* A picture's label may be only its size, and that follows a bar. */
	if (media && label && g_ascii_isdigit(*words->str))
		g_string_prepend(g_string_prepend_c(words, '|'), file);
	put_literal(dialect->out, words->str);
	g_string_append_printf(dialect->out, "](wiki:%s)%s", address,
			       embeds && !media ? "</span>" : "");
	return true;
}

static bool put_highlight(struct dialect *dialect, struct found *found)
{
	if (nature_at(dialect, found->to - 1) != PROSE)
		return false;
	g_string_append(dialect->out, "<mark>");
	rewrite(dialect, found->groups[0][0], found->groups[0][1]);
	g_string_append(dialect->out, "</mark>");
	return true;
}

static bool cite(struct dialect *dialect, struct note *note)
{
	if (!note)
		return false;
	if (note->number == 0) {
		g_ptr_array_add(dialect->cited, note);
		note->number = (int)dialect->cited->len;
	}
	if (g_str_has_suffix(dialect->out->str + dialect->out->len - MIN(dialect->out->len, 16),
			     "</a></sup>"))
		g_string_append(dialect->out, "<sup>, </sup>");
	g_string_append_printf(dialect->out,
			       "<sup><a id=\"cite-%1$d\" href=\"#note-%1$d\">%1$d</a></sup>",
			       note->number);
	return true;
}

static bool put_citation(struct dialect *dialect, struct found *found)
{
	g_autofree char *label = group(dialect, found, 0);
	return cite(dialect, definition_of(dialect, "^", label));
}

static bool put_inline_note(struct dialect *dialect, struct found *found)
{
	return cite(dialect, add_note(dialect, found->groups[0]));
}

static bool put_block_id(struct dialect *dialect, struct found *found)
{
	g_autofree char *name = group(dialect, found, 0);
	g_string_append_printf(dialect->out, "<a id=\"^%s\"></a>", name);
	return true;
}

static bool put_callout(struct dialect *dialect, struct found *found)
{
	g_autofree char *margin = group(dialect, found, 0), *type = group(dialect, found, 1);
	g_autofree char *name = g_ascii_strdown(type, -1);
	g_string_append_printf(dialect->out, "%s#### <b class=\"callout-title callout-%s\">",
			       margin, name);
	*name = g_ascii_toupper(*name);
	if (found->groups[2][0] == found->groups[2][1])
		g_string_append(dialect->out, name);
	rewrite(dialect, found->groups[2][0], found->groups[2][1]);
	g_string_append(dialect->out, "</b>");
	return true;
}

/* Notion leaves no blank line before the Markdown in it. */
static bool put_aside(struct dialect *dialect, struct found *found G_GNUC_UNUSED)
{
	g_string_append(dialect->out, "<aside class=\"callout\">\n");
	return true;
}

/* md4c wants three signs under each of a table's heads, where GitHub is content with one. */
static bool widen_underline(struct dialect *dialect, struct found *found)
{
	const char *above = found->from > 0 ? start_of_line(dialect, found->from - 1) : NULL;
	if (!above || !memchr(above, '|', dialect->text + found->from - above))
		return false;
	for (const char *at = dialect->text + found->from; at < dialect->text + found->to; at++)
		g_string_append_len(dialect->out, *at == '-' ? "---" : at, *at == '-' ? 3 : 1);
	return true;
}

static bool put_formula(struct dialect *dialect, struct found *found)
{
	g_autofree char *formula = g_strndup(dialect->text + found->from, found->to - found->from);
	bool priced = g_ascii_isdigit(formula[1]);
	if (!strpbrk(formula, priced ? "\\^" : "\\^_=") || strstr(formula, "](") ||
	    nature_at(dialect, found->to - 1) != PROSE)
		return false;
	open_omission(dialect, "math", found->from);
	put_literal(dialect->out, formula);
	g_string_append(dialect->out, "</span>");
	return true;
}

/* From pandoc's "#id .class name=value". */
static void put_tag(GString *out, const char *tag, char *attributes)
{
	g_autoptr(GString) classes = g_string_new(NULL);
	g_auto(GStrv) words = g_strsplit(g_strdelimit(attributes, "{}<>'\\", ' '), " ", 0);
	g_string_append_printf(out, "<%s", tag);
	for (char **word = words; *word; word++) {
		char *sign = strchr(g_strdelimit(*word, "\"", ' '), '=');
		if (sign)
			g_string_append_printf(out, " %.*s=\"%s\"", (int)(sign - *word), *word,
					       g_strstrip(sign + 1));
		else if (**word == '#')
			g_string_append_printf(out, " id=\"%s\"", *word + 1);
		else
			g_string_append_printf(classes, " %s", *word + (**word == '.'));
	}
	g_string_append_printf(out, " class=\"%s\">", classes->str);
}

static bool put_span(struct dialect *dialect, struct found *found)
{
	g_autofree char *attributes = group(dialect, found, 1);
	put_tag(dialect->out, "span", attributes);
	rewrite(dialect, found->groups[0][0], found->groups[0][1]);
	g_string_append(dialect->out, "</span>");
	return true;
}

/* After a heading, or a picture, whose size it then gives. */
static bool put_attributes(struct dialect *dialect, struct found *found)
{
	g_autofree char *attributes = group(dialect, found, 0);
	if (found->from == 0 || (dialect->text[found->from - 1] != ')' &&
				 (!strchr("\n", dialect->text[found->to]) ||
				  *start_of_line(dialect, found->from) != '#')))
		return false;
	put_tag(dialect->out, "span data-attributes", g_strdelimit(attributes, "\n", ' '));
	g_string_append(dialect->out, "</span>");
	return true;
}

static bool put_division(struct dialect *dialect, struct found *found)
{
	g_autofree char *attributes = group(dialect, found, 0);
	if (!*attributes && dialect->divisions == 0)
		return false;
	dialect->divisions += *attributes ? 1 : -1;
	g_string_append_c(dialect->out, '\n');
	if (*attributes)
		put_tag(dialect->out, "div", attributes);
	g_string_append(dialect->out, *attributes ? "\n" : "</div>\n");
	return true;
}

static const struct rule {
	const char *first; /* the characters that it may begin with */
	const char *needs; /* somewhere in the text, to be worth trying */
	const char *pattern;
	bool (*put)(struct dialect *dialect, struct found *found);
	enum nature deepest; /* in which it applies */
} RULES[] = {
	{"%", "%%", "(?<![\\d\\\\])%%(?:[^%]++|%(?!%))*+%%", drop_comment},
	{"![", "[[", "(?<![\\\\\\[])!?\\[\\[([^\\[\\]\\n]{1,400}+)\\]\\](?!\\(|\\[[^\\[])",
	 put_wiki_link},
	{"=", "==", "(?<![\\w=\\\\/&?+])==(?![\\s=])((?:[^=\\n]++|=(?!=)|\\n(?!\\n))++)(?<!\\s)==",
	 put_highlight},
	{" [", "[^", NOTE_DEFINITION, drop_definition},
	{"[", "[^", "(?<!\\\\)" NOTE_LABEL, put_citation},
	{"^", "^[",
	 "(?<!\\\\)\\^\\[(?=[^\\[\\]\\n ]*+[ \\[])((?:[^\\[\\]\\n]++|\\[{1,2}[^\\[\\]\\n]*+\\]{1,2}){1,24}+)\\](?!\\()",
	 put_inline_note},
	{"^", "^", "(?<=\\s)(?!(?<=\\d )\\^\\d++$)\\^([A-Za-z0-9-]{4,64}+)$", put_block_id},
	{" >", "[!", "^((?: *+>)++ *+)\\[!([\\w-]{1,40}+)\\](?![(\\[])[+-]? *+(.*+)", put_callout},
	{"<", "<aside>", "^<aside>(?=\\n(?:[^\\s<]|<img ))", put_aside, HTML},
	{"|-:", "|",
	 "^(?=.*?(?<![:-])(?:--?|:-|-:)(?![:-]))(?!- )\\|?+(?: *+:?+-++:?+ *+\\|)++(?: *+:?+-++:?+)?+ *+$",
	 widen_underline},
	{"$", "$", FORMULA, put_formula},
	{"[", "]{", "(?<![\\\\!\\]])\\[([^\\[\\]]{1,2000}+)\\]" ATTRIBUTES, put_span},
	{"{", "{", "(?<!\\\\)\\{((?:[#.]|width=|height=)[^{}]{1,300}+)\\}", put_attributes},
	{":", ":::", "^:{3,}+ *+(\\{[^{}\\n]*+\\}|[\\w-]*+) *+:*+$", put_division},
};

/* Returns where the text goes on, which is `at` if no rule applies there. */
static int apply_rules(struct dialect *dialect, int at, int end)
{
	bool within_line = at > 0 && dialect->text[at - 1] != '\n';
	for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
		const struct rule *rule = &RULES[i];
		if (!(dialect->wanted >> i & 1) || !strchr(rule->first, dialect->text[at]) ||
		    (within_line && *rule->pattern == '^'))
			continue;
		dialect->regexes[i] =
			dialect->regexes[i]
				?: g_regex_new(rule->pattern,
					       G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_ANCHORED,
					       0, NULL);
		g_autoptr(GMatchInfo) match = NULL;
		if (!g_regex_match_full(dialect->regexes[i], dialect->text, end, at, 0, &match,
					NULL) ||
		    nature_at(dialect, at) > rule->deepest)
			continue;
		struct found found = found_in(match);
		if (rule->put(dialect, &found))
			return found.to;
	}
	return at;
}

static void rewrite(struct dialect *dialect, int from, int to)
{
	dialect->depth++;
	while (from < to) {
		int next = dialect->depth < DEEPEST ? apply_rules(dialect, from, to) : from;
		if (next == from) {
			do
				next++;
			while (next < to && !dialect->begins[(guchar)dialect->text[next]]);
			g_string_append_len(dialect->out, dialect->text + from, next - from);
		}
		from = next;
	}
	dialect->depth--;
}

/* A note may cite another. Those that nothing cites come last. */
static void put_notes(struct dialect *dialect)
{
	GPtrArray *cited = dialect->cited;
	if (dialect->notes->len > 0)
		g_string_append(dialect->out, "\n\n<hr><ol>");
	for (unsigned done = 0, next = 0; done < cited->len || next < dialect->notes->len;) {
		bool is_cited = done < cited->len;
		struct note *note = is_cited ? cited->pdata[done++] : dialect->notes->pdata[next++];
		if (!is_cited && note->number != 0)
			continue;
		g_string_append_printf(dialect->out, "<li id=\"note-%d\">\n\n", note->number);
		size_t start = dialect->out->len;
		rewrite(dialect, note->from, note->to);
		/* Its further paragraphs are indented, and yet no code. */
		g_auto(GStrv) lines = g_strsplit(dialect->out->str + start, "\n", 0);
		g_string_truncate(dialect->out, start);
		for (char **line = lines; *line; line++)
			g_string_append_printf(dialect->out, "%s%s", line == lines ? "" : "\n",
					       g_strchug(*line));
		if (is_cited)
			g_string_append_printf(dialect->out, " [↑](#cite-%d)", note->number);
		g_string_append(dialect->out, "\n\n");
	}
}

char *dialect_rewrite(const char *text, int first_line)
{
	GRegex *regexes[G_N_ELEMENTS(RULES)] = {0};
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free),
			     cited = g_ptr_array_new();
	struct dialect dialect = {
		text,           (int)strlen(text), first_line,        .out = g_string_new(NULL),
		.notes = notes, .cited = cited,    .regexes = regexes};
	for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
		if (!memmem(text, dialect.size, RULES[i].needs, strlen(RULES[i].needs)))
			continue;
		dialect.wanted |= 1U << i;
		for (const char *first = RULES[i].first; *first; first++)
			dialect.begins[(guchar)*first] = true;
	}
	rewrite(&dialect, 0, dialect.size);
	put_notes(&dialect);

	for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
		g_clear_pointer(&regexes[i], g_regex_unref);
	g_clear_pointer(&dialect.definitions, g_hash_table_unref);
	g_free(dialect.natures);
	return g_string_free(dialect.out, FALSE);
}
