/* For the files of glsl/: the state of one rewriting, and the steps that read and write tokens. */
#pragma once

#include "gfx/glsl/rewrite.h"

enum { DEEPEST = 200, MOST_DIMENSIONS = 3, MOST_ELEMENTS = 1 << 14, MOST_WRITTEN = 16 << 20 };

/* Of the tokens that are read. */
struct span {
	unsigned from, to;
};

struct variable {
	const char *name, *type;
	const struct symbol *structure; /* if its type is one */
	int dimensions;
	struct length {
		struct span written;
		int64_t number; /* or 0 */
	} lengths[MOST_DIMENSIONS];
};

struct declaration {
	struct span qualifiers, brackets; /* before and after its type's name */
	struct variable variable;         /* with no name */
};

/* A structure, or a constant that may be an array's length. */
struct symbol {
	const char *name;
	GArray *members; /* of struct variable; NULL for a constant */
	int64_t number;
	bool known;
	struct symbol *hides;
};

struct rewriter {
	const GArray *in;
	unsigned at;
	GArray *out; /* the result's tokens, or its setup */
	struct glsl_rewriting *result;
	const struct glsl_rules *rules;
	GStringChunk *words;
	struct error *error;
	bool failed;
	int depth, returns;
	size_t written;
	GHashTable *symbols;
	GPtrArray *in_scope, *every_symbol;
	GHashTable *inlined; /* for each function's name: its tokens, with those of its calls */
	int64_t elements;    /* of the arrays around what is being zeroed, multiplied */
};

static inline bool is_empty(struct span span)
{
	return span.to == span.from;
}

static inline const char *peek(const struct rewriter *self, unsigned ahead)
{
	return self->failed ? "" : glsl_text_at(self->in, self->at + ahead);
}

static inline bool is_next(const struct rewriter *self, const char *text)
{
	return g_str_equal(peek(self, 0), text);
}

static inline bool take_if(struct rewriter *self, const char *text)
{
	bool there = is_next(self, text);
	self->at += there;
	return there;
}

static inline const struct glsl_token *last_read(const struct rewriter *self)
{
	return glsl_token_at(self->in, MAX(self->at, 1) - 1);
}

static inline void refuse(struct rewriter *self, const char *cause, int limit)
{
	if (!self->failed)
		glsl_blame(last_read(self), self->error, "%s the limit of %d", cause, limit);
	self->failed = true;
}

static inline void descend(struct rewriter *self)
{
	if (++self->depth > DEEPEST)
		refuse(self, "this is nested deeper than", DEEPEST);
}

static inline void charge(struct rewriter *self, size_t bytes)
{
	self->written += bytes;
	if (self->written > MOST_WRITTEN)
		refuse(self, "with its variables zeroed, the shader's megabytes pass",
		       MOST_WRITTEN >> 20);
}

G_GNUC_PRINTF(2, 3) static inline void say(struct rewriter *self, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	struct glsl_token token = *last_read(self);
	token.text = g_string_chunk_insert_const(self->words, text);
	charge(self, sizeof token + strlen(text));
	g_array_append_val(self->out, token);
}

static inline void copy_span(struct rewriter *self, struct span span)
{
	charge(self, (span.to - span.from) * sizeof(char *));
	if (!is_empty(span) && !self->failed)
		g_array_append_vals(self->out, glsl_token_at(self->in, span.from),
				    span.to - span.from);
}

static inline bool copy_if(struct rewriter *self, const char *text)
{
	bool there = take_if(self, text);
	copy_span(self, (struct span){self->at - there, self->at});
	return there;
}

/* Up to one of those signs that is inside no brackets, or to a closing bracket that has no pair. */
static inline struct span read_until(struct rewriter *self, const char *signs)
{
	unsigned from = self->at;
	for (int depth = 0; *peek(self, 0); self->at++) {
		char first = *peek(self, 0);
		if (depth == 0 && (strchr(signs, first) || strchr(")]}", first)))
			break;
		depth += !!strchr("([{", first) - !!strchr(")]}", first);
	}
	return (struct span){from, self->at};
}

static inline struct span read_bracketed(struct rewriter *self, const char *opening,
					 const char *closing)
{
	unsigned from = self->at;
	if (take_if(self, opening)) {
		read_until(self, "");
		take_if(self, closing);
	}
	return (struct span){from, self->at};
}

static inline bool span_has(const struct rewriter *self, struct span span, const char *spaced_words)
{
	for (unsigned i = span.from; i < span.to; i++)
		if (is_among(glsl_text_at(self->in, i), spaced_words))
			return true;
	return false;
}
