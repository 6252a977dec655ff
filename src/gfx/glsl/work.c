/* Runs the shader once, on nodes in place of numbers: calls are followed and loops unrolled. */
#include "gfx/glsl/work.h"

#include <math.h>
#include <string.h>

#include "gfx/glsl/preprocess.h"
#include "gfx/glsl/run.h"

enum { MOST_ARGUMENTS = 16, TURNS_IF_BROKEN_OFF = 32, TURNS_IF_UNKNOWN = 8 };

static struct value expression(struct run *run, int tightest);
static void statement(struct run *run);

/* Reads the parameters as new variables, and says whether the arguments fit them. */
static bool bind_parameters(struct run *run, const struct value *arguments, int count)
{
	struct variable parameter;
	int bound = 0;
	if (g_str_equal(peek(run, 1), ")"))
		take_if(run, "void");
	for (; run_read_type(run, &parameter); take_if(run, ",")) {
		run_read_declarator(run, &parameter);
		if (bound == count || parameter.type.count != arguments[bound].type.count)
			return false;
		parameter.lanes = arguments[bound++].lanes;
		g_array_append_val(run->variables, parameter);
	}
	return take_if(run, ")") && bound == count;
}

static bool follow(struct run *run, const struct function *function, const struct value *arguments,
		   int count, struct value *result)
{
	struct run caller = *run;
	run->at = function->parameters;
	run->first_local = run->variables->len;
	bool fits = bind_parameters(run, arguments, count);
	if (fits) {
		run->call = (struct exit){run->guard};
		run->result = (struct value){0};
		statement(run);
		*result = run->result.lanes.count ? run->result : value_of(scalar(NO_NODE));
		result->variable = 0;
		run->skipping = false;
		for (int i = 0; i < count; i++)
			if (variable_at(run, run->first_local + i)->output)
				run_store(run, &arguments[i],
					  variable_at(run, run->first_local + i)->lanes);
	}
	g_array_set_size(run->variables, run->first_local);
	caller.steps = run->steps;
	caller.needed = run->needed;
	*run = caller;
	return fits;
}

static struct value call(struct run *run, const char *name, const struct value *arguments,
			 int count)
{
	struct value result = value_of(scalar(NO_NODE));
	if (run->skipping)
		return result;
	for (unsigned i = 0; i < run->functions->len; run->steps += ++i % 64 == 0) {
		struct function function = g_array_index(run->functions, struct function, i);
		if (g_str_equal(function.name, name) &&
		    follow(run, &function, arguments, count, &result))
			return result;
	}
	struct lanes lanes[3];
	for (int i = 0; i < MIN(count, 3); i++)
		lanes[i] = arguments[i].lanes;
	return value_of(graph_call(run->graph, name, lanes, MIN(count, 3)));
}

static struct value primary(struct run *run)
{
	const char *word = take(run);
	if (g_ascii_isdigit(word[*word == '.']) || is_among(word, " true false "))
		return value_of(scalar(
			graph_constant(run->graph, *word == 't' ? 1 : g_ascii_strtod(word, NULL))));
	if (*word == '(') {
		struct value inner = expression(run, 0);
		take_if(run, ")");
		return inner;
	}
	struct type type;
	bool constructs = run_type_named(run, word, &type);
	if (constructs && (type.array = take_if(run, "[")))
		skip_until(run, "]");
	if (!take_if(run, "("))
		return run_look_up(run, word);
	g_autofree struct value *arguments = g_new(struct value, MOST_ARGUMENTS);
	int count = 0;
	for (; goes_on_until(run, ")"); take_if(run, ",")) {
		count = MIN(count + 1, MOST_ARGUMENTS);
		arguments[count - 1] = expression(run, 1);
	}
	return constructs ? run_construct(run, type, arguments, count)
			  : call(run, word, arguments, count);
}

static struct lanes with_number(struct run *run, const char *sign, struct lanes lanes,
				double number)
{
	return graph_operator(run->graph, sign, lanes, scalar(graph_constant(run->graph, number)));
}

enum { ASSIGNMENT = 1, CHOICE, UNARY = 12 };

static struct value operand(struct run *run)
{
	if (is_among(peek(run, 0), " - + ! ~ ++ -- ")) {
		const char *sign = take(run);
		struct value value = expression(run, UNARY);
		double amount = *sign == '-' ? -1 : 1;
		struct lanes result =
			*sign == '!' ? with_number(run, "==", value.lanes, 0)
				     : with_number(run, sign[1] ? "+" : "*", value.lanes, amount);
		if (sign[1])
			run_store(run, &value, result);
		return value_of(result);
	}
	for (struct value value = primary(run);;) {
		if (take_if(run, ".")) {
			value = run_member(run, value, take(run));
		} else if (take_if(run, "[")) {
			value = run_element(run, value, expression(run, 0).lanes.node[0]);
			take_if(run, "]");
		} else if (is_among(peek(run, 0), " ++ -- ")) {
			run_store(run, &value,
				  with_number(run, "+", value.lanes, *take(run) == '-' ? -1 : 1));
		} else {
			return value;
		}
	}
}

/* How tightly an operator binds; -1 if it is none. */
static int precedence(const char *sign)
{
	static const char *const levels[UNARY] = {
		" , ",         " = += -= *= /= %= <<= >>= &= |= ^= ",
		" ? ",         " || ",
		" ^^ ",        " && ",
		" | ^ & ",     " == != ",
		" < > <= >= ", " << >> ",
		" + - ",       " * / % "};
	int level = UNARY - 1;
	while (level >= 0 && !is_among(sign, levels[level]))
		level--;
	return level;
}

/* With the operators that bind at least so tightly. */
static struct value expression(struct run *run, int tightest)
{
	descend(run);
	struct value left = operand(run);
	for (int level; (level = precedence(peek(run, 0))) >= tightest;) {
		const char *sign = take(run);
		struct value right =
			expression(run, level == CHOICE ? 0 : level + (level != ASSIGNMENT));
		if (level == CHOICE) {
			take_if(run, ":");
			struct lanes other = expression(run, ASSIGNMENT).lanes;
			for (int i = 0; i < right.lanes.count; i++)
				right.lanes.node[i] =
					graph_select(run->graph, left.lanes.node[0],
						     right.lanes.node[i], lane(&other, i));
		} else if (level > 0 && !g_str_equal(sign, "=")) {
			g_autofree char *plain =
				g_strndup(sign, strlen(sign) - (level == ASSIGNMENT));
			right = value_of(
				graph_operator(run->graph, plain, left.lanes, right.lanes));
		}
		if (level == ASSIGNMENT)
			run_store(run, &left, right.lanes);
		left = right;
	}
	run->depth--;
	return left;
}

static void skip_function(struct run *run, const char *name)
{
	struct function function = {name, run->at};
	skip_until(run, ")");
	if (!take_if(run, "{"))
		return;
	g_array_append_val(run->functions, function);
	for (int depth = 1; depth > 0 && *peek(run, 0);) {
		char first = *take(run);
		depth += (first == '{') - (first == '}');
	}
}

/* A declaration, or else an expression. */
static void simple_statement(struct run *run)
{
	struct variable first;
	if (run_read_type(run, &first)) {
		do {
			struct variable each = first;
			run_read_declarator(run, &each);
			if (take_if(run, "(")) {
				skip_function(run, each.name);
				return;
			}
			struct value given =
				take_if(run, "=")
					? expression(run, ASSIGNMENT)
					: run_unknown(run, each.type, each.name, NO_NODE, NO_NODE);
			each.lanes = run_construct(run, each.type, &given, 1).lanes;
			g_array_append_val(run->variables, each);
		} while (take_if(run, ","));
	} else if (!g_str_equal(peek(run, 0), ";")) {
		expression(run, 0);
	}
	take_if(run, ";");
}

static void guarded_statement(struct run *run, int condition, bool wanted)
{
	double known = graph_number(run->graph, condition);
	int guard = run->guard;
	bool left_out = !run->skipping && !isnan(known) && (known != 0) != wanted;
	run->skipping |= left_out;
	if (isnan(known))
		run->guard = graph_link(run->graph, wanted ? "if" : "else", guard, condition);
	statement(run);
	run->guard = guard;
	run->skipping &= !left_out;
}

static void branch(struct run *run)
{
	take_if(run, "(");
	int condition = expression(run, 0).lanes.node[0];
	take_if(run, ")");
	guarded_statement(run, condition, true);
	if (take_if(run, "else"))
		guarded_statement(run, condition, false);
}

static void loop_step(struct run *run)
{
	if (!g_str_equal(peek(run, 0), ")"))
		expression(run, 0);
	take_if(run, ")");
}

/* Its turns are run with the body last read, so that the run ends after it. */
static void loop(struct run *run, const char *keyword)
{
	struct exit outer = run->loop;
	bool skipped = run->skipping, counted = *keyword == 'f', tested = *keyword != 'd';
	unsigned scope = run->variables->len;
	run->loop = (struct exit){run->guard};
	if (tested && take_if(run, "(") && counted)
		simple_statement(run);
	unsigned start = run->at;
	for (int turn = 0;; turn++, run->at = start) {
		int condition = tested && !g_str_equal(peek(run, 0), ";")
					? expression(run, 0).lanes.node[0]
					: NO_NODE;
		double known = graph_number(run->graph, condition);
		run->needed = run->skipping ? run->needed
					    : run_bundle(run, run->needed, scalar(condition));
		bool over = skipped || is_spent(run) || known == 0 || run->loop.taken ||
			    run->call.taken || (isnan(known) && turn >= TURNS_IF_UNKNOWN) ||
			    (run->loop.maybe_taken && turn >= TURNS_IF_BROKEN_OFF);
		take_if(run, ";");
		unsigned step = run->at;
		run->skipping = true;
		if (tested)
			loop_step(run);
		run->skipping = over;
		statement(run);
		run->skipping = skipped || run->call.taken;
		if (over)
			break;
		run->at = step;
		if (counted)
			loop_step(run);
	}
	if (!tested)
		skip_until(run, ";");
	run->loop = outer;
	g_array_set_size(run->variables, scope);
}

static void jump(struct run *run, const char *keyword)
{
	bool returns = *keyword == 'r';
	struct value value =
		returns && !g_str_equal(peek(run, 0), ";") ? expression(run, 0) : (struct value){0};
	take_if(run, ";");
	if (run->skipping)
		return;
	for (int i = 0; i < MIN(run->result.lanes.count, value.lanes.count); i++)
		value.lanes.node[i] = graph_select(run->graph, run->guard, value.lanes.node[i],
						   run->result.lanes.node[i]);
	if (returns)
		run->result = value;
	struct exit *exit = returns ? &run->call : &run->loop;
	run->needed = run_bundle(run, run->needed, scalar(run->guard));
	run->skipping = *keyword != 'd' && run->guard == exit->guard;
	if (returns || *keyword == 'b') {
		exit->taken = run->skipping;
		run->loop.maybe_taken = true;
	}
}

static void statement(struct run *run)
{
	descend(run);
	unsigned scope = run->variables->len;
	if (take_if(run, "{")) {
		while (goes_on_until(run, "}"))
			statement(run);
		g_array_set_size(run->variables, scope);
	} else if (take_if(run, "if") || take_if(run, "switch")) {
		branch(run);
	} else if (take_if(run, "case") || take_if(run, "default")) {
		skip_until(run, ":");
	} else if (take_if(run, "precision")) {
		skip_until(run, ";");
	} else if (is_among(peek(run, 0), " for while do ")) {
		loop(run, take(run));
	} else if (is_among(peek(run, 0), " return break continue discard ")) {
		jump(run, take(run));
	} else {
		simple_statement(run);
	}
	run->depth--;
}

static struct run run_create(const GArray *tokens)
{
	return (struct run){tokens,
			    .graph = graph_create(),
			    .variables = g_array_new(false, true, sizeof(struct variable)),
			    .functions = g_array_new(false, false, sizeof(struct function)),
			    .members = g_array_new(false, false, sizeof(struct variable)),
			    .structures = g_hash_table_new(g_str_hash, g_str_equal)};
}

static void run_finish(struct run *run)
{
	graph_destroy(run->graph);
	g_array_unref(run->variables);
	g_array_unref(run->functions);
	g_array_unref(run->members);
	g_hash_table_unref(run->structures);
}

struct glsl_work glsl_work_of(const char *source)
{
	const struct glsl_file known = {"", "#define GL_ES 1\nout vec4 gl_FragColor;"};
	auto_glsl_unit struct glsl_unit unit;
	glsl_preprocess(&unit,
			(const struct glsl_file *[]){&known, &(struct glsl_file){"", source}, NULL},
			(struct glsl_includer){0}, &(struct error){0});
	struct run run = run_create(unit.tokens);
	while (*peek(&run, 0))
		statement(&run);
	run.globals = run.variables->len;
	call(&run, "main", NULL, 0);
	for (unsigned i = 0; i < run.globals; i++)
		if (variable_at(&run, i)->output)
			run.needed = run_bundle(&run, run.needed, variable_at(&run, i)->lanes);
	/* One that could not be followed to its end is charged for all that it did until then. */
	struct glsl_work work = graph_work(run.graph, is_spent(&run) ? NO_NODE : run.needed);
	run_finish(&run);
	return work;
}
