#include "gfx/glsl/tokens.h"

static bool continues_line(const char *at)
{
	return at[0] == '\\' && at[1] == '\n';
}

static void skip_to_end_of_line(struct glsl_lexer *lexer)
{
	for (; *lexer->at && *lexer->at != '\n'; lexer->at++) {
		if (continues_line(lexer->at)) {
			lexer->at++;
			lexer->line++;
		}
	}
}

static void skip_comment(struct glsl_lexer *lexer)
{
	const char *end = strstr(lexer->at + 2, "*/");
	if (!end) {
		lexer->open_comment = true;
		lexer->at += strlen(lexer->at);
		return;
	}
	for (; lexer->at < end + 2; lexer->at++)
		lexer->line += *lexer->at == '\n';
}

/* Returns whether there was any. */
static bool skip_space(struct glsl_lexer *lexer, bool same_line)
{
	for (bool skipped = false;; skipped = true) {
		const char *at = lexer->at;
		if (continues_line(at)) {
			lexer->at += 2;
			lexer->line++;
		} else if (*at == '\n' && !same_line) {
			lexer->at++;
			lexer->line++;
			lexer->in_line = false;
		} else if (*at && strchr(" \t\r\f\v", *at)) {
			lexer->at++;
		} else if (at[0] == '/' && at[1] == '/') {
			skip_to_end_of_line(lexer);
		} else if (at[0] == '/' && at[1] == '*') {
			skip_comment(lexer);
		} else {
			return skipped;
		}
	}
}

static size_t number_length(const char *text)
{
	bool hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
	const char *at = text + 1;
	while (g_ascii_isalnum(*at) || *at == '.' ||
	       (!hexadecimal && (*at == '-' || *at == '+') && g_ascii_tolower(at[-1]) == 'e'))
		at++;
	return at - text;
}

static size_t token_length(const char *text)
{
	size_t length = 1;
	if (g_ascii_isdigit(text[*text == '.']))
		return number_length(text);
	if (glsl_is_name(text)) {
		while (g_ascii_isalnum(text[length]) || text[length] == '_')
			length++;
	} else if (*text & 0x80) {
		while (text[length] & 0x80)
			length++;
	} else if (text[1] == text[0] && strchr("<>+-&|^#", *text)) {
		length = 2 + (strchr("<>", *text) && text[2] == '=');
	} else if (text[1] == '=' && strchr("-+*/%<>=!&|^", *text)) {
		length = 2;
	}
	return length;
}

bool glsl_lex(struct glsl_lexer *lexer, bool same_line, struct glsl_token *token)
{
	bool spaced = skip_space(lexer, same_line);
	if (!*lexer->at || *lexer->at == '\n')
		return false;
	size_t length = token_length(lexer->at);
	g_autofree char *text = g_strndup(lexer->at, length);
	*token = (struct glsl_token){g_string_chunk_insert_const(lexer->words, text), lexer->file,
				     lexer->line, !lexer->in_line, spaced};
	lexer->at += length;
	lexer->in_line = true;
	return true;
}

char *glsl_rest_of_line(struct glsl_lexer *lexer)
{
	skip_space(lexer, true);
	return g_strchomp(g_strndup(lexer->at, strcspn(lexer->at, "\n")));
}

bool glsl_blame(const struct glsl_token *token, struct error *error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return error_set(error, "%s:%d: %s", token->file, token->line, cause);
}
