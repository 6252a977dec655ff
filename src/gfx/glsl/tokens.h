/* GLSL source as words, numbers and signs, each of which knows where it was written. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "base/error.h"

enum { GLSL_MOST_TOKENS = 1 << 20 };

struct glsl_token {
	const char *text, *file;
	int line;
	bool begins_line, after_space;
};

struct glsl_lexer {
	const char *at, *file;
	int line;
	GStringChunk *words; /* holds the tokens' texts, and equal ones at one address */
	bool in_line;
	bool open_comment; /* the text has ended inside one, which began at `line` */
};

/* False at the end of the text or, with `same_line`, of the line. */
bool glsl_lex(struct glsl_lexer *lexer, bool same_line, struct glsl_token *token);
/* What is left of the line, as it was written. Free with g_free(). */
char *glsl_rest_of_line(struct glsl_lexer *lexer);
/* Sets `error` to "a.frag:3: " and the cause. Returns false. */
bool glsl_blame(const struct glsl_token *token, struct error *error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

static inline GArray *glsl_tokens_create(void)
{
	return g_array_new(false, false, sizeof(struct glsl_token));
}

static inline struct glsl_token *glsl_token_at(const GArray *tokens, unsigned index)
{
	return &g_array_index(tokens, struct glsl_token, index);
}

/* Empty past the end. */
static inline const char *glsl_text_at(const GArray *tokens, unsigned index)
{
	return index < tokens->len ? glsl_token_at(tokens, index)->text : "";
}

static inline bool glsl_is_name(const char *text)
{
	return g_ascii_isalpha(*text) || *text == '_';
}

/* `spaced_words` begins and ends with a space. */
static inline bool is_among(const char *word, const char *spaced_words)
{
	size_t length = strlen(word);
	for (const char *at = spaced_words; length && (at = strstr(at + 1, word));)
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	return false;
}
