#include "gfx/glsl/tokens.h"

#include <string.h>

enum { MOST_TOKENS = 1 << 20, MOST_NESTING = 64 };

/* What is skipped, and then in the first group a token or the end of a line. */
#define TOKEN \
	"//[^\n]*|(?s:/\\*.*?\\*/)|\\\\\r?\n|" \
	"(\n|[A-Za-z_]\\w*|\\.?\\d[\\w.]*(?:(?<=[eE])[-+]\\w+)?|<<=?|>>=?|\\+\\+|--|&&|\\|\\||\\^\\^|" \
	"[-+*/%<>=!&|^]=|\\S)"

struct macro {
	GPtrArray *parameters; /* NULL if it takes none */
	GPtrArray *body;
	bool expanding;
};

struct preprocessor {
	GHashTable *macros;
	bool (*holds)(const GPtrArray *);
	int skipping;      /* how many #ifs deep, in a branch that is left out */
	bool found_branch; /* of the outermost of those */
	int depth, work;
};

static void free_macro(void *data)
{
	struct macro *macro = data;
	if (macro->parameters)
		g_ptr_array_unref(macro->parameters);
	g_ptr_array_unref(macro->body);
	g_free(macro);
}

static const char *token_at(const GPtrArray *tokens, unsigned index)
{
	return index < tokens->len ? tokens->pdata[index] : "";
}

static bool is_at(const GPtrArray *tokens, unsigned index, const char *text)
{
	return g_str_equal(token_at(tokens, index), text);
}

/* Reads the list that opens at `*index`, and leaves that at its closing bracket. */
static GPtrArray *read_arguments(const GPtrArray *tokens, unsigned *index)
{
	GPtrArray *arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	for (int depth = 0; *index < tokens->len; ++*index) {
		char first = *token_at(tokens, *index);
		depth += (first == '(') - (first == ')');
		if (depth == 0)
			break;
		if (depth == 1 && (first == '(' || first == ','))
			g_ptr_array_add(arguments, g_ptr_array_new());
		else
			g_ptr_array_add(arguments->pdata[arguments->len - 1],
					tokens->pdata[*index]);
	}
	return arguments;
}

static void expand(struct preprocessor *self, const GPtrArray *tokens, GPtrArray *out)
{
	self->depth++;
	for (unsigned i = 0; i < tokens->len && self->work++ < MOST_TOKENS; i++) {
		struct macro *macro = g_hash_table_lookup(self->macros, tokens->pdata[i]);
		if (!macro || macro->expanding || self->depth > MOST_NESTING ||
		    (macro->parameters && !is_at(tokens, i + 1, "("))) {
			g_ptr_array_add(out, tokens->pdata[i]);
			continue;
		}
		i += macro->parameters != NULL;
		g_autoptr(GPtrArray) arguments =
			macro->parameters ? read_arguments(tokens, &i) : NULL;
		g_autoptr(GPtrArray) filled = g_ptr_array_new();
		for (unsigned j = 0, which; j < macro->body->len && self->work++ < MOST_TOKENS;
		     j++) {
			void *word = macro->body->pdata[j];
			if (arguments && g_ptr_array_find(macro->parameters, word, &which) &&
			    which < arguments->len)
				expand(self, arguments->pdata[which], filled);
			else
				g_ptr_array_add(filled, word);
		}
		macro->expanding = true;
		expand(self, filled, out);
		macro->expanding = false;
	}
	self->depth--;
}

/* `line` is "#", "define", the name and the rest. */
static void define(struct preprocessor *self, const GPtrArray *line, bool takes_arguments)
{
	struct macro *macro = g_new(struct macro, 1);
	*macro = (struct macro){takes_arguments ? g_ptr_array_new() : NULL, g_ptr_array_new()};
	for (unsigned i = 3; i < line->len; i++) {
		if (!takes_arguments)
			g_ptr_array_add(macro->body, line->pdata[i]);
		else if (is_at(line, i, ")"))
			takes_arguments = false;
		else if (!is_at(line, i, "(") && !is_at(line, i, ","))
			g_ptr_array_add(macro->parameters, line->pdata[i]);
	}
	g_hash_table_insert(self->macros, (void *)token_at(line, 2), macro);
}

static bool is_defined(const struct preprocessor *self, const char *name)
{
	return g_hash_table_contains(self->macros, name) || g_str_has_prefix(name, "GL_");
}

static bool condition_holds(struct preprocessor *self, const GPtrArray *line)
{
	if (g_str_has_suffix(token_at(line, 1), "def"))
		return is_defined(self, token_at(line, 2)) == is_at(line, 1, "ifdef");
	g_autoptr(GPtrArray) written = g_ptr_array_new();
	g_autoptr(GPtrArray) expanded = g_ptr_array_new();
	for (unsigned i = 2; i < line->len; i++) {
		const char *word = line->pdata[i];
		if (g_str_equal(word, "defined")) {
			unsigned bracket = is_at(line, i + 1, "(");
			word = is_defined(self, token_at(line, i + 1 + bracket)) ? "1" : "0";
			i += 1 + 2 * bracket;
		}
		g_ptr_array_add(written, (void *)word);
	}
	expand(self, written, expanded);
	return self->holds(expanded);
}

static void obey(struct preprocessor *self, const GPtrArray *line, bool takes_arguments)
{
	const char *word = token_at(line, 1);
	if (g_str_has_prefix(word, "if")) {
		if (!self->skipping)
			self->found_branch = false;
		self->skipping += self->skipping || !condition_holds(self, line);
	} else if (g_str_has_prefix(word, "el")) {
		self->found_branch |= !self->skipping;
		if (self->skipping <= 1)
			self->skipping = self->found_branch || (g_str_equal(word, "elif") &&
								!condition_holds(self, line));
	} else if (self->skipping) {
		self->skipping -= g_str_equal(word, "endif");
	} else if (g_str_equal(word, "define")) {
		define(self, line, takes_arguments);
	} else if (g_str_equal(word, "undef")) {
		g_hash_table_remove(self->macros, token_at(line, 2));
	}
}

GPtrArray *glsl_tokens(const char *source, GStringChunk *words, bool (*holds)(const GPtrArray *))
{
	g_autoptr(GHashTable) macros =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_macro);
	struct preprocessor self = {macros, holds};
	GPtrArray *out = g_ptr_array_new();
	g_autoptr(GPtrArray) code = g_ptr_array_new();
	g_autoptr(GPtrArray) directive = g_ptr_array_new();
	g_autoptr(GRegex) pattern = g_regex_new(TOKEN, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	bool takes_arguments = false;
	for (g_regex_match(pattern, source, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		int start = -1, end;
		if (!g_match_info_fetch_pos(match, 1, &start, &end) || start < 0)
			continue;
		g_autofree char *text = g_strndup(source + start, end - start);
		char *word = g_string_chunk_insert_const(words, text);
		if (*word == '\n' && directive->len > 0) {
			expand(&self, code, out);
			obey(&self, directive, takes_arguments);
			g_ptr_array_set_size(code, 0);
			g_ptr_array_set_size(directive, 0);
		} else if (*word == '#' || directive->len > 0) {
			if (directive->len == 2)
				takes_arguments = source[end] == '(';
			g_ptr_array_add(directive, word);
		} else if (*word != '\n' && !self.skipping) {
			g_ptr_array_add(code, word);
		}
	}
	expand(&self, code, out);
	return out;
}
