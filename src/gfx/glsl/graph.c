#include "gfx/glsl/graph.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MOST_NODES = 1 << 17 };

/* Any function that is not listed is one plain operation for each lane. */
static const struct function {
	const char *names; /* each between spaces */
	struct glsl_work work;
} functions[] = {
	{" rcp inversesqrt sqrt ", {{[GLSL_ROOT] = 1}}},
	{" floor ceil fract round trunc % ", {{[GLSL_ROUNDING] = 1}}},
	{" sin cos ", {{[GLSL_WAVE] = 1}}},
	{" tan ", {{[GLSL_PLAIN] = 1, [GLSL_WAVE] = 2, [GLSL_ROOT] = 1}}},
	{" atan ", {{[GLSL_PLAIN] = 28, [GLSL_ROOT] = 2}}},
	{" asin acos ", {{[GLSL_PLAIN] = 12, [GLSL_ROOT] = 1}}},
	{" exp log exp2 log2 ", {{[GLSL_PLAIN] = 1, [GLSL_POWER] = 1}}},
	{" pow ", {{[GLSL_PLAIN] = 1, [GLSL_POWER] = 2}}},
	{" sinh cosh tanh ", {{[GLSL_PLAIN] = 4, [GLSL_POWER] = 2}}},
	{" ease ", {{[GLSL_PLAIN] = 6}}},
	{" mix sign fwidth reflect cross ", {{[GLSL_PLAIN] = 3}}},
	{" refract faceforward ", {{[GLSL_PLAIN] = 8}}},
	{" clamp step select < > <= >= == != ", {{[GLSL_PLAIN] = 2}}},
	{" sample ", {{[GLSL_SAMPLE] = 1}}},
};

struct node {
	struct glsl_work work;
	int inputs[2];
	bool constant, needed;
	double number;
};

struct graph {
	GArray *nodes;
	GHashTable *by_key;
};

static struct node *node_at(const struct graph *graph, int index)
{
	return &g_array_index(graph->nodes, struct node, index);
}

/* Takes `key`. */
static int intern(struct graph *graph, char *key, struct node node)
{
	int index = GPOINTER_TO_INT(g_hash_table_lookup(graph->by_key, key));
	if (index == NO_NODE && graph->nodes->len == MOST_NODES) {
		g_free(key);
		return NO_NODE;
	}
	if (index == NO_NODE) {
		index = (int)graph->nodes->len;
		g_array_append_val(graph->nodes, node);
	}
	g_hash_table_insert(graph->by_key, key, GINT_TO_POINTER(index));
	return index;
}

struct graph *graph_create(void)
{
	struct graph *graph = g_new(struct graph, 1);
	*graph = (struct graph){g_array_new(false, false, sizeof(struct node)),
				g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	g_array_append_val(graph->nodes, ((struct node){.constant = true, .number = NAN}));
	return graph;
}

void graph_destroy(struct graph *graph)
{
	g_array_unref(graph->nodes);
	g_hash_table_unref(graph->by_key);
	g_free(graph);
}

int graph_constant(struct graph *graph, double number)
{
	return intern(graph, g_strdup_printf("%a", number),
		      (struct node){.constant = true, .number = number});
}

double graph_number(const struct graph *graph, int node)
{
	return node_at(graph, node)->number;
}

static int add(struct graph *graph, const char *name, int a, int b, struct glsl_work work)
{
	bool constant = (a || b) && node_at(graph, a)->constant && node_at(graph, b)->constant &&
			!work.count[GLSL_SAMPLE];
	struct node node = {.inputs = {a, b}, .constant = constant, .number = NAN};
	if (!constant)
		node.work = work;
	return intern(graph, g_strdup_printf("%s %d %d", name, a, b), node);
}

int graph_link(struct graph *graph, const char *name, int a, int b)
{
	return add(graph, name, a, b, (struct glsl_work){0});
}

/* Only what loops are counted with. */
static double fold(const char *name, double a, double b)
{
	const struct {
		const char *name;
		double result;
	} results[] = {
		{"+", a + b},        {"-", a - b},        {"*", a * b},   {"/", a / b},
		{"<", a < b},        {">", a > b},        {"<=", a <= b}, {">=", a >= b},
		{"==", a == b},      {"!=", a != b},      {"&&", a && b}, {"||", a || b},
		{"min", fmin(a, b)}, {"max", fmax(a, b)},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(results) && !isnan(a) && !isnan(b); i++)
		if (g_str_equal(name, results[i].name))
			return results[i].result;
	return NAN;
}

static int operate(struct graph *graph, const char *name, int a, int b)
{
	double x = graph_number(graph, a), y = graph_number(graph, b), folded = fold(name, x, y);
	if (!isnan(folded))
		return graph_constant(graph, folded);
	bool product = g_str_equal(name, "*"), sum = g_str_equal(name, "+");
	if (g_str_equal(name, "/"))
		return operate(graph, "*", a, operate(graph, "rcp", b, NO_NODE));
	if (product && (x == 0 || y == 0))
		return graph_constant(graph, 0);
	if ((product || sum) && (x == product || y == product))
		return x == product ? b : a;
	if (g_str_equal(name, "pow") && y == 2)
		return operate(graph, "*", a, a);
	struct glsl_work work = {{[GLSL_PLAIN] = 1}};
	g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
		if (strstr(functions[i].names, spaced))
			work = functions[i].work;
	return (product || sum) && a > b ? add(graph, name, b, a, work)
					 : add(graph, name, a, b, work);
}

int graph_select(struct graph *graph, int condition, int yes, int no)
{
	double known = graph_number(graph, condition);
	if (!isnan(known) || yes == no)
		return known ? yes : no;
	return operate(graph, "select", condition, graph_link(graph, "or", yes, no));
}

static struct lanes each_lane(struct graph *graph, const char *name, struct lanes a, struct lanes b)
{
	struct lanes result = a.count >= b.count ? a : b;
	for (int i = 0; i < result.count; i++)
		result.node[i] = operate(graph, name, lane(&a, i), lane(&b, i));
	return result;
}

static struct lanes joined(struct graph *graph, const char *name, struct lanes lanes)
{
	int node = lane(&lanes, 0);
	for (int i = 1; i < lanes.count; i++)
		node = operate(graph, name, node, lanes.node[i]);
	return scalar(node);
}

static struct lanes dot(struct graph *graph, struct lanes a, struct lanes b)
{
	return joined(graph, "+", each_lane(graph, "*", a, b));
}

static struct lanes matrix_product(struct graph *graph, struct lanes a, struct lanes b)
{
	int inner = b.rows ? b.rows : b.count, rows = a.rows ? a.rows : 1;
	struct lanes result = {MIN(rows * b.count / inner, MOST_LANES),
			       a.rows && b.rows ? rows : 0};
	for (int i = 0; i < result.count; i++) {
		struct lanes row = {inner}, column = {inner};
		for (int k = 0; k < inner; k++) {
			row.node[k] = lane(&a, k * rows + i % rows);
			column.node[k] = lane(&b, i / rows * inner + k);
		}
		result.node[i] = dot(graph, row, column).node[0];
	}
	return result;
}

struct lanes graph_operator(struct graph *graph, const char *sign, struct lanes a, struct lanes b)
{
	if (g_str_equal(sign, "*") && (a.rows || b.rows) && a.count > 1 && b.count > 1)
		return matrix_product(graph, a, b);
	struct lanes result = each_lane(graph, sign, a, b);
	return g_str_equal(sign, "==") || g_str_equal(sign, "!=") ? joined(graph, "&&", result)
								  : result;
}

static struct lanes sample(struct graph *graph, struct lanes sampler, struct lanes at)
{
	int texel = operate(graph, "sample", lane(&sampler, 0),
			    graph_link(graph, "at", lane(&at, 0), lane(&at, 1)));
	struct lanes color = {4};
	for (int i = 0; i < 4; i++)
		color.node[i] = operate(graph, "unpack", texel, graph_constant(graph, i));
	return color;
}

struct lanes graph_call(struct graph *graph, const char *name, const struct lanes *arguments,
			int count)
{
	const struct lanes none = {0}, a = count > 0 ? arguments[0] : scalar(NO_NODE),
			   b = count > 1 ? arguments[1] : none, c = count > 2 ? arguments[2] : none;
	if (g_str_has_prefix(name, "tex"))
		return sample(graph, a, b);
	if (g_str_equal(name, "dot"))
		return dot(graph, a, b);
	if (g_str_equal(name, "any") || g_str_equal(name, "all"))
		return joined(graph, "&&", a);
	if (g_str_equal(name, "length") || g_str_equal(name, "distance")) {
		struct lanes apart = b.count ? each_lane(graph, "-", a, b) : a;
		return each_lane(graph, "sqrt", dot(graph, apart, apart), none);
	}
	if (g_str_equal(name, "normalize"))
		return each_lane(graph, "*", a,
				 each_lane(graph, "inversesqrt", dot(graph, a, a), none));
	if (g_str_equal(name, "mod")) {
		struct lanes whole = each_lane(graph, "floor", each_lane(graph, "/", a, b), none);
		return each_lane(graph, "-", a, each_lane(graph, "*", b, whole));
	}
	if (g_str_equal(name, "smoothstep"))
		return each_lane(graph, "ease",
				 each_lane(graph, "/", each_lane(graph, "-", c, a),
					   each_lane(graph, "-", b, a)),
				 none);
	struct lanes rest = b.count >= c.count ? b : c;
	for (int i = 0; c.count && i < rest.count; i++)
		rest.node[i] = graph_link(graph, "and", lane(&b, i), lane(&c, i));
	return each_lane(graph, name, a, rest);
}

/* A node's inputs were made before it. */
struct glsl_work graph_work(struct graph *graph, int root)
{
	struct glsl_work work = {0};
	node_at(graph, root)->needed = true;
	for (int i = (int)graph->nodes->len; i-- > 0;) {
		const struct node *node = node_at(graph, i);
		if (!node->needed && root != NO_NODE && graph->nodes->len < MOST_NODES)
			continue;
		node_at(graph, node->inputs[0])->needed = node_at(graph, node->inputs[1])->needed =
			true;
		for (int kind = 0; kind < GLSL_KINDS; kind++)
			work.count[kind] += node->work.count[kind];
	}
	return work;
}
