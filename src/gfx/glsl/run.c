#include "gfx/glsl/run.h"

#include <math.h>

bool run_type_named(const struct run *run, const char *name, struct type *type)
{
	int side = *name ? CLAMP(name[strlen(name) - 1] - '0', 1, 4) : 1;
	*type = (struct type){0};
	if (is_among(name, " void float int uint bool sampler2D samplerCube "))
		type->count = 1;
	else if (is_among(name, " mat2 mat3 mat4 "))
		*type = (struct type){side * side, side};
	else if (is_among(name + (*name && *name != 'v'), " vec2 vec3 vec4 "))
		type->count = side;
	return type->count || g_hash_table_contains(run->structures, name);
}

static bool is_whole(struct type type)
{
	return type.array || !type.count;
}

struct value run_unknown(struct run *run, struct type type, const char *name, int a, int b)
{
	struct value value = {{is_whole(type) ? 1 : type.count, is_whole(type) ? 0 : type.rows},
			      type};
	for (int i = 0; i < value.lanes.count; i++)
		value.lanes.node[i] = b = graph_link(run->graph, name, a, b);
	return value;
}

int run_bundle(struct run *run, int node, struct lanes lanes)
{
	for (int i = 0; i < lanes.count; i++)
		node = graph_link(run->graph, "with", node, lanes.node[i]);
	return node;
}

struct value run_look_up(struct run *run, const char *name)
{
	for (unsigned i = run->variables->len; i-- > 0; run->steps += i % 64 == 0) {
		const struct variable *variable = variable_at(run, i);
		if ((i >= run->first_local || i < run->globals) &&
		    g_str_equal(variable->name, name))
			return (struct value){
				variable->lanes,
				variable->type,
				(int)i + 1,
				{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
	}
	return run_unknown(run, (struct type){4}, name, NO_NODE, NO_NODE);
}

void run_store(struct run *run, const struct value *place, struct lanes lanes)
{
	if (run->skipping || !place->variable || place->variable > (int)run->variables->len)
		return;
	struct variable *variable = variable_at(run, place->variable - 1);
	if (is_whole(variable->type)) {
		variable->lanes.node[0] = run_bundle(run, variable->lanes.node[0], lanes);
		return;
	}
	for (int i = 0; i < place->lanes.count; i++) {
		int *node = &variable->lanes.node[place->at[i]];
		*node = variable->guard == run->guard
				? lane(&lanes, i)
				: graph_select(run->graph, run->guard, lane(&lanes, i), *node);
	}
}

/* These lanes of `whole`, which may then be stored to. */
static struct value part_of(struct value whole, const int *indices, int count)
{
	struct value part = {{count}, {count}, whole.variable};
	for (int i = 0; i < count; i++) {
		part.lanes.node[i] = lane(&whole.lanes, indices[i]);
		part.at[i] = whole.at[indices[i] % whole.lanes.count];
	}
	return part;
}

struct value run_member(struct run *run, struct value whole, const char *name)
{
	static const char letters[] = "xyzwrgbastpq";
	int indices[4], count = 0;
	for (; !is_whole(whole.type) && count < 4 && name[count] && strchr(letters, name[count]);
	     count++)
		indices[count] = (int)(strchr(letters, name[count]) - letters) % 4;
	if (count > 0)
		return part_of(whole, indices, count);
	struct type type = {1};
	for (unsigned i = 0; i < run->members->len; run->steps += ++i % 64 == 0)
		if (g_str_equal(g_array_index(run->members, struct variable, i).name, name))
			type = g_array_index(run->members, struct variable, i).type;
	struct value part = run_unknown(run, type, name, whole.lanes.node[0], NO_NODE);
	part.variable = whole.variable;
	return part;
}

struct value run_element(struct run *run, struct value whole, int index)
{
	if (whole.type.array) {
		whole.type.array = false;
		struct value part = run_unknown(run, whole.type, "[]", whole.lanes.node[0], index);
		part.variable = whole.variable;
		return part;
	}
	int count = MAX(whole.lanes.rows, 1);
	int first = (int)fmin(fmax(graph_number(run->graph, index), 0), 3) * count;
	return part_of(whole, (int[]){first, first + 1, first + 2, first + 3}, count);
}

struct value run_construct(struct run *run, struct type type, const struct value *arguments,
			   int count)
{
	struct lanes given = {0};
	int all = NO_NODE, zero = graph_constant(run->graph, 0);
	for (const struct value *argument = arguments; argument < arguments + count; argument++) {
		all = is_whole(type) ? run_bundle(run, all, argument->lanes) : all;
		for (int i = 0; i < argument->lanes.count && given.count < MOST_LANES; i++)
			given.node[given.count++] = argument->lanes.node[i];
	}
	if (is_whole(type))
		return (struct value){scalar(all), type};
	struct lanes made = {type.count, type.rows};
	for (int i = 0; i < made.count; i++)
		made.node[i] = type.rows && given.count == 1 && i % (type.rows + 1)
				       ? zero
				       : lane(&given, i);
	return value_of(made);
}

void run_read_declarator(struct run *run, struct variable *variable)
{
	variable->name = is_among(peek(run, 0), " , ) ; ") ? "" : take(run);
	if (take_if(run, "[")) {
		variable->type.array = true;
		skip_until(run, "]");
	}
}

static void read_structure(struct run *run)
{
	if (!g_str_equal(peek(run, 0), "{"))
		g_hash_table_add(run->structures, (void *)take(run));
	descend(run);
	for (take_if(run, "{"); goes_on_until(run, "}"); take(run)) {
		struct variable first;
		run_read_type(run, &first);
		do {
			struct variable each = first;
			run_read_declarator(run, &each);
			g_array_append_val(run->members, each);
		} while (take_if(run, ","));
	}
	run->depth--;
}

bool run_read_type(struct run *run, struct variable *variable)
{
	*variable = (struct variable){.guard = run->guard};
	while (is_among(peek(run, 0),
			" const uniform varying in out inout highp mediump lowp flat layout ")) {
		variable->output |= is_among(peek(run, 0), " out inout ");
		if (g_str_equal(take(run), "layout"))
			skip_until(run, ")");
	}
	if (take_if(run, "struct")) {
		read_structure(run);
		return true;
	}
	if (!run_type_named(run, peek(run, 0), &variable->type) || g_str_equal(peek(run, 1), "("))
		return false;
	take(run);
	if ((variable->type.array = take_if(run, "[")))
		skip_until(run, "]");
	return true;
}
