#include "gfx/glsl/types.h"

#include "gfx/glsl/constant.h"

/* Small GPUs cannot index an array in a loop that is too long for the compiler to unroll. */
enum { MOST_UNROLLED = 128 };

#define PLAIN_TYPES \
	" float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4" \
	" mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "
#define QUALIFIERS " const uniform varying in out inout lowp mediump highp invariant centroid "

/* Symbols. */

void types_free_symbol(void *data)
{
	struct symbol *symbol = data;
	g_clear_pointer(&symbol->members, g_array_unref);
	g_free(symbol);
}

void types_add_symbol(struct rewriter *self, struct symbol given)
{
	given.hides = g_hash_table_lookup(self->symbols, given.name);
	struct symbol *symbol = g_memdup2(&given, sizeof given);
	g_hash_table_insert(self->symbols, (void *)symbol->name, symbol);
	g_ptr_array_add(self->in_scope, symbol);
	g_ptr_array_add(self->every_symbol, symbol);
}

void types_leave_scope(struct rewriter *self, unsigned scope)
{
	while (self->in_scope->len > scope) {
		const struct symbol *symbol =
			g_ptr_array_steal_index(self->in_scope, self->in_scope->len - 1);
		g_hash_table_insert(self->symbols, (void *)symbol->name, symbol->hides);
	}
}

static bool constant_named(const void *symbols, const char *name, int64_t *value)
{
	const struct symbol *symbol = g_hash_table_lookup((GHashTable *)symbols, name);
	*value = symbol ? symbol->number : 0;
	return symbol && symbol->known;
}

bool types_work_out(const struct rewriter *self, struct span span, int64_t *number)
{
	return glsl_constant(glsl_token_at(self->in, span.from), span.to - span.from,
			     constant_named, self->symbols, number);
}

/* Types. */

/* Those after a name are the outer ones. */
static struct span read_lengths(struct rewriter *self, struct variable *variable)
{
	unsigned from = self->at;
	for (int place = 0; variable->dimensions < MOST_DIMENSIONS && take_if(self, "["); place++) {
		struct length length = {read_until(self, "")};
		take_if(self, "]");
		if (!types_work_out(self, length.written, &length.number))
			length.number = 0;
		for (int i = variable->dimensions++; i > place; i--)
			variable->lengths[i] = variable->lengths[i - 1];
		variable->lengths[place] = length;
	}
	return (struct span){from, self->at};
}

struct span types_read_name(struct rewriter *self, struct variable *variable)
{
	unsigned from = self->at;
	if (glsl_is_name(peek(self, 0)))
		variable->name = glsl_text_at(self->in, self->at++);
	return (struct span){from, read_lengths(self, variable).to};
}

const char *types_define_structure(struct rewriter *self)
{
	g_autofree char *made_up = g_strdup_printf(GLSL_OURS "structure%u", self->at);
	const char *name = glsl_is_name(peek(self, 0))
				   ? glsl_text_at(self->in, self->at++)
				   : g_string_chunk_insert_const(self->words, made_up);
	say(self, "struct %s", name);
	unsigned from = self->at;
	struct span body = read_bracketed(self, "{", "}");
	copy_span(self, body);
	say(self, ";");

	GArray *members = g_array_new(false, false, sizeof(struct variable));
	self->at = MIN(from + 1, body.to);
	for (struct declaration each; types_read(self, &each); take_if(self, ";")) {
		do {
			struct variable member = each.variable;
			types_read_name(self, &member);
			if (member.name)
				g_array_append_val(members, member);
		} while (take_if(self, ","));
	}
	self->at = body.to;
	types_add_symbol(self, (struct symbol){name, members});
	return name;
}

struct span types_read_qualifiers(struct rewriter *self)
{
	unsigned from = self->at;
	for (;;) {
		const char *word = peek(self, 0);
		bool may_be_name = is_among(word, " flat smooth ") && glsl_is_name(peek(self, 1));
		if (is_among(word, QUALIFIERS) || may_be_name)
			self->at++;
		else if (self->depth == 0 && take_if(self, "layout"))
			read_bracketed(self, "(", ")");
		else
			return (struct span){from, self->at};
	}
}

void types_begin(struct rewriter *self, struct declaration *declaration, const char *name)
{
	const struct symbol *symbol = g_hash_table_lookup(self->symbols, name);
	declaration->variable = (struct variable){
		.type = name, .structure = symbol && symbol->members ? symbol : NULL};
	declaration->brackets = read_lengths(self, &declaration->variable);
}

bool types_read(struct rewriter *self, struct declaration *declaration)
{
	unsigned from = self->at;
	declaration->qualifiers = types_read_qualifiers(self);
	const char *name = peek(self, 0);
	if (glsl_is_name(name) && !is_among(name, " return precision else struct ")) {
		self->at++;
		types_begin(self, declaration, name);
		if (glsl_is_name(peek(self, 0)))
			return true;
	}
	self->at = from;
	return false;
}

/* Zeroing. */

static void zero_elements(struct rewriter *self, const char *place, const struct variable *variable,
			  int dimension)
{
	const struct length *length = &variable->lengths[dimension];
	int64_t around = self->elements;
	if (length->number > MOST_ELEMENTS / around)
		refuse(self, "this variable's elements pass", MOST_ELEMENTS);
	else
		self->elements *= MAX(length->number, 1);
	if (length->number > 0 && length->number <= MOST_UNROLLED) {
		for (int i = 0; i < length->number && !self->failed; i++) {
			g_autofree char *element = g_strdup_printf("%s[%d]", place, i);
			types_zero(self, element, variable, dimension + 1);
		}
	} else if (!is_empty(length->written)) {
		g_autofree char *index = g_strdup_printf(GLSL_OURS "%d", self->depth);
		g_autofree char *element = g_strdup_printf("%s[%s]", place, index);
		say(self, "for (int %s = 0; %s < int(", index, index);
		copy_span(self, length->written);
		say(self, "); %s++) {", index);
		types_zero(self, element, variable, dimension + 1);
		say(self, "}");
	}
	self->elements = around;
}

void types_zero(struct rewriter *self, const char *place, const struct variable *variable,
		int dimension)
{
	descend(self);
	charge(self, strlen(place));
	const GArray *members = variable->structure ? variable->structure->members : NULL;
	if (dimension < variable->dimensions) {
		zero_elements(self, place, variable, dimension);
	} else if (members) {
		for (unsigned i = 0; i < members->len && !self->failed; i++) {
			const struct variable *member = &g_array_index(members, struct variable, i);
			g_autofree char *part = g_strdup_printf("%s.%s", place, member->name);
			types_zero(self, part, member, 0);
		}
	} else if (is_among(variable->type, PLAIN_TYPES)) {
		say(self, "%s = %s(0);", place, variable->type);
	}
	self->depth--;
}
