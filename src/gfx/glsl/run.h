/* For the files of glsl/: the state of one run through a shader, and its variables. */
#pragma once

#include "gfx/glsl/graph.h"
#include "gfx/glsl/tokens.h"

enum { MOST_STEPS = 1 << 17, MOST_DEPTH = 200 };

/* An array or a structure is one node, on which all of its parts depend. */
struct type {
	int count, rows; /* of an array's elements; a count of 0 is a structure */
	bool array;
};

struct variable {
	const char *name;
	struct type type;
	struct lanes lanes;
	int guard; /* under which it was declared */
	bool output;
};

struct value {
	struct lanes lanes;
	struct type type;
	int variable;                 /* that it is a part of, from 1; or 0 */
	unsigned char at[MOST_LANES]; /* its lanes there */
};

struct function {
	const char *name;
	unsigned parameters; /* the token after its "(" */
};

/* A call or a loop, which a jump may leave. */
struct exit {
	int guard;
	bool taken, maybe_taken;
};

struct run {
	const GArray *tokens;
	unsigned at;
	int steps, depth;
	struct graph *graph;
	GArray *variables, *functions;
	GArray *members; /* of struct variable: of every structure */
	GHashTable *structures;
	unsigned globals, first_local;

	int guard;     /* the unknown conditions that this code is under */
	bool skipping; /* it is never reached, so it is only read past */
	struct exit call, loop;
	struct value result;
	int needed; /* the conditions of jumps */
};

static inline bool is_spent(const struct run *run)
{
	return run->steps > MOST_STEPS;
}

/* Empty at the end. */
static inline const char *peek(const struct run *run, unsigned ahead)
{
	return is_spent(run) ? "" : glsl_text_at(run->tokens, run->at + ahead);
}

static inline const char *take(struct run *run)
{
	const char *token = peek(run, 0);
	run->at++;
	run->steps++;
	return token;
}

static inline bool take_if(struct run *run, const char *token)
{
	return g_str_equal(peek(run, 0), token) && take(run);
}

static inline bool goes_on_until(struct run *run, const char *closing)
{
	return *peek(run, 0) && !take_if(run, closing);
}

static inline void skip_until(struct run *run, const char *closing)
{
	while (goes_on_until(run, closing))
		take(run);
}

static inline void descend(struct run *run)
{
	if (++run->depth > MOST_DEPTH)
		run->steps = MOST_STEPS + 1;
}

static inline struct value value_of(struct lanes lanes)
{
	return (struct value){lanes, {lanes.count, lanes.rows}};
}

static inline struct variable *variable_at(const struct run *run, unsigned index)
{
	return &g_array_index(run->variables, struct variable, index);
}

bool run_type_named(const struct run *run, const char *name, struct type *type);
/* A value of that type of which nothing is known, but that it comes from those nodes. */
struct value run_unknown(struct run *run, struct type type, const char *name, int a, int b);
/* A node that needs `node` and all of those lanes. */
int run_bundle(struct run *run, int node, struct lanes lanes);
struct value run_look_up(struct run *run, const char *name);
void run_store(struct run *run, const struct value *place, struct lanes lanes);
struct value run_member(struct run *run, struct value whole, const char *name);
struct value run_element(struct run *run, struct value whole, int index);
struct value run_construct(struct run *run, struct type type, const struct value *arguments,
			   int count);
void run_read_declarator(struct run *run, struct variable *variable);
/* Reads the qualifiers and the type that begin a declaration, if one begins here. */
bool run_read_type(struct run *run, struct variable *variable);
