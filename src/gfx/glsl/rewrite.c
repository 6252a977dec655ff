/* Each variable gets a declaration of its own, so that statements can follow it. */
#include "gfx/glsl/rewrite.h"

#include "gfx/glsl/types.h"

static void statement(struct rewriter *self);

/* Declarations. */

static void write_type(struct rewriter *self, const struct declaration *declaration)
{
	struct glsl_token type = *glsl_token_at(self->in, declaration->brackets.from - 1);
	type.text = declaration->variable.type;
	g_array_append_val(self->out, type);
	copy_span(self, declaration->brackets);
}

static void note_global(struct rewriter *self, struct span name)
{
	const struct glsl_token *token = glsl_token_at(self->in, name.from);
	if (self->depth == 0 && !is_empty(name))
		g_hash_table_insert(self->result->globals, (void *)token->text, (void *)token);
}

static void zero_outputs(struct rewriter *self, struct span parameters)
{
	unsigned after = self->at;
	for (self->at = parameters.from + 1; self->at < parameters.to && !self->failed;
	     self->at++) {
		struct declaration parameter;
		if (types_read(self, &parameter) && span_has(self, parameter.qualifiers, " out ")) {
			types_read_name(self, &parameter.variable);
			types_zero(self, parameter.variable.name, &parameter.variable, 0);
		}
		read_until(self, ",");
	}
	self->at = after;
}

/* Up to a closing brace. Returns whether the last was a `return`. */
static bool statements(struct rewriter *self)
{
	bool returned = false;
	while (*peek(self, 0) && !is_next(self, "}")) {
		returned = is_next(self, "return");
		statement(self);
	}
	return returned;
}

/* A driver copies a function into each call of it, until its memory runs out. Of overloads the
 * shortest counts, so that no shader is refused unjustly. */
static void measure_inlined(struct rewriter *self, struct span function)
{
	const char *name = glsl_text_at(self->in, function.from);
	unsigned length = function.to - function.from;
	for (unsigned i = function.from + 1; i < function.to && length <= GLSL_MOST_TOKENS; i++)
		if (*glsl_text_at(self->in, i + 1) == '(')
			length += GPOINTER_TO_UINT(
				g_hash_table_lookup(self->inlined, glsl_text_at(self->in, i)));
	if (length > GLSL_MOST_TOKENS)
		refuse(self, "with the functions that it calls, this one's words and signs pass",
		       GLSL_MOST_TOKENS);
	unsigned other = GPOINTER_TO_UINT(g_hash_table_lookup(self->inlined, name));
	if (!other || length < other)
		g_hash_table_insert(self->inlined, (void *)name, GUINT_TO_POINTER(length));
}

static void function(struct rewriter *self, const struct declaration *declaration)
{
	struct span name = {self->at, self->at + 1};
	self->at++;
	struct span parameters = read_bracketed(self, "(", ")");
	copy_span(self, (struct span){declaration->qualifiers.from, self->at});
	if (!copy_if(self, "{")) {
		copy_if(self, ";");
		return;
	}
	note_global(self, name);
	unsigned scope = self->in_scope->len;
	int returns = self->returns;
	descend(self);
	zero_outputs(self, parameters);
	if (!statements(self) && self->returns > returns &&
	    !g_str_equal(declaration->variable.type, "void")) {
		write_type(self, declaration);
		say(self, GLSL_OURS "result;");
		types_zero(self, GLSL_OURS "result", &declaration->variable, 0);
		say(self, "return " GLSL_OURS "result;");
	}
	self->depth--;
	types_leave_scope(self, scope);
	measure_inlined(self, (struct span){name.from, self->at});
	if (!copy_if(self, "}"))
		self->result->unclosed = glsl_token_at(self->in, name.from);
}

/* One name of a declaration. */
struct declarator {
	struct variable variable;
	struct span name, value; /* the value begins with its "=" */
};

static bool has_value(const struct declarator *declarator)
{
	return !is_empty(declarator->value);
}

static void write_declarator(struct rewriter *self, const struct declaration *declaration,
			     struct span name, struct span value)
{
	write_type(self, declaration);
	copy_span(self, name);
	copy_span(self, value);
}

/* Returns whether it is a plain variable now, whose value the setup must give. */
static bool write_global(struct rewriter *self, const struct declaration *declaration,
			 const struct declarator *declarator)
{
	struct span qualifiers = declaration->qualifiers, none = {0};
	const struct variable *variable = &declarator->variable;
	bool plain = true;
	if (span_has(self, qualifiers, " const ")) {
		plain = false;
		copy_span(self, qualifiers);
	} else if (span_has(self, qualifiers, " uniform ")) {
		plain = has_value(declarator) && !self->rules->is_fed(variable->name);
		if (!plain) {
			say(self, "uniform%s",
			    span_has(self, qualifiers, " lowp mediump highp ") ? " highp" : "");
			write_declarator(self, declaration, declarator->name, none);
			return false;
		}
	} else if (span_has(self, qualifiers, " varying in ")) {
		plain = self->rules->varying(variable->name);
		say(self, "%s", plain ? "" : self->rules->version > 100 ? "in" : "varying");
	} else if (span_has(self, qualifiers, " out ") && !self->result->output) {
		self->result->output = variable->name;
		self->result->output_type = variable->type;
	}
	/* An array may take its length from its value. */
	plain &= variable->dimensions == 0 || !is_empty(variable->lengths[0].written);
	write_declarator(self, declaration, declarator->name, plain ? none : declarator->value);
	return plain;
}

static void set_up(struct rewriter *self, const struct declaration *declaration,
		   const struct declarator *declarator)
{
	const struct variable *variable = &declarator->variable;
	self->out = self->result->setup;
	if (has_value(declarator)) {
		say(self, "%s", variable->name);
		copy_span(self, declarator->value);
		say(self, ";");
	} else if (span_has(self, declaration->qualifiers, " varying in ")) {
		say(self, "%s = %s(%s);", variable->name, variable->type,
		    self->rules->varying(variable->name));
	} else {
		types_zero(self, variable->name, variable, 0);
	}
	self->out = self->result->tokens;
}

/* Returns whether another follows. */
static bool declare_one(struct rewriter *self, const struct declaration *declaration)
{
	struct declarator each = {declaration->variable};
	each.name = types_read_name(self, &each.variable);
	if (is_next(self, "="))
		each.value = read_until(self, ",;");
	bool more = is_next(self, ",") && glsl_is_name(peek(self, 1));
	/* Anything else is a mistake, which is left where it is for the compiler to meet. */
	bool ends = more || is_next(self, ";");
	bool global = self->depth == 0, unset = !has_value(&each);
	if (global && ends) {
		note_global(self, each.name);
		unset = write_global(self, declaration, &each);
	} else {
		copy_span(self, declaration->qualifiers);
		write_declarator(self, declaration, each.name, each.value);
	}
	if (!ends)
		return false;
	self->at++;
	say(self, ";");
	if (unset && global)
		set_up(self, declaration, &each);
	else if (unset)
		types_zero(self, each.variable.name, &each.variable, 0);
	if (has_value(&each) && span_has(self, declaration->qualifiers, " const ")) {
		struct symbol constant = {each.variable.name};
		each.value.from++;
		constant.known = types_work_out(self, each.value, &constant.number);
		types_add_symbol(self, constant);
	}
	return more;
}

static bool declare(struct rewriter *self)
{
	unsigned from = self->at;
	struct declaration declaration = {types_read_qualifiers(self)};
	if (take_if(self, "struct")) {
		types_begin(self, &declaration, types_define_structure(self));
		if (!glsl_is_name(peek(self, 0))) {
			take_if(self, ";");
			return true;
		}
	} else {
		self->at = from;
		if (!types_read(self, &declaration))
			return false;
		if (*peek(self, 1) == '(') {
			function(self, &declaration);
			return true;
		}
	}
	while (declare_one(self, &declaration))
		;
	return true;
}

/* Statements. */

static void simple_statement(struct rewriter *self)
{
	if (declare(self))
		return;
	self->returns += is_next(self, "return");
	struct span span = read_until(self, ";");
	/* With its semicolon, or else with one token at least. */
	self->at += is_next(self, ";") || (is_empty(span) && *peek(self, 0));
	copy_span(self, (struct span){span.from, self->at});
}

/* In braces, since it may become several. */
static void inner_statement(struct rewriter *self, bool is_turn)
{
	unsigned scope = self->in_scope->len;
	say(self, "{%s",
	    is_turn && self->rules->turns ? " if (--" GLSL_OURS "turns < 0) break;" : "");
	statement(self);
	say(self, "}");
	types_leave_scope(self, scope);
}

static void counted_loop(struct rewriter *self)
{
	self->at += 2;
	say(self, "{");
	simple_statement(self);
	say(self, "for (;");
	copy_span(self, read_until(self, ""));
	copy_if(self, ")");
	inner_statement(self, true);
	say(self, "}");
}

static void statement(struct rewriter *self)
{
	descend(self);
	unsigned scope = self->in_scope->len;
	if (copy_if(self, "{")) {
		statements(self);
		copy_if(self, "}");
		types_leave_scope(self, scope);
	} else if (copy_if(self, "if")) {
		/* A chain of `else if` is no deeper for being long. */
		bool otherwise;
		do {
			copy_span(self, read_bracketed(self, "(", ")"));
			inner_statement(self, false);
			otherwise = copy_if(self, "else");
		} while (otherwise && copy_if(self, "if"));
		if (otherwise)
			inner_statement(self, false);
	} else if (is_next(self, "for") && *peek(self, 1) == '(') {
		counted_loop(self);
		types_leave_scope(self, scope);
	} else if (copy_if(self, "while")) {
		copy_span(self, read_bracketed(self, "(", ")"));
		inner_statement(self, true);
	} else if (copy_if(self, "do")) {
		inner_statement(self, true);
		simple_statement(self);
	} else if (copy_if(self, "switch")) {
		copy_span(self, read_bracketed(self, "(", ")"));
		statement(self);
	} else if (copy_if(self, "case") || copy_if(self, "default")) {
		copy_span(self, read_until(self, ":"));
		copy_if(self, ":");
	} else {
		simple_statement(self);
	}
	self->depth--;
}

bool glsl_rewrite(struct glsl_rewriting *result, const GArray *tokens, GStringChunk *words,
		  const struct glsl_rules *rules, struct error *error)
{
	*result = (struct glsl_rewriting){glsl_tokens_create(), glsl_tokens_create(),
					  g_hash_table_new(g_str_hash, g_str_equal)};
	g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal),
			      inlined = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) in_scope = g_ptr_array_new(),
			     every_symbol = g_ptr_array_new_with_free_func(types_free_symbol);
	struct rewriter self = {tokens,         0,
				result->tokens, result,
				rules,          words,
				error,          .symbols = symbols,
				in_scope,       every_symbol,
				inlined,        .elements = 1};
	if (rules->turns && tokens->len > 0)
		say(&self, "int " GLSL_OURS "turns = %d;", rules->turns);
	while (*peek(&self, 0))
		if (!take_if(&self, ";"))
			simple_statement(&self);
	return !self.failed;
}

void glsl_rewriting_finish(struct glsl_rewriting *result)
{
	g_array_unref(result->tokens);
	g_array_unref(result->setup);
	g_hash_table_unref(result->globals);
}
