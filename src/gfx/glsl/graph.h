/* The scalar operations of a shader, as a compiler would leave them: constants folded, nothing
 * worked out twice, and only what the result needs. */
#pragma once

#include <stdbool.h>

#include "gfx/glsl/work.h"

enum { MOST_LANES = 16, NO_NODE = 0 };

/* A scalar, a vector or a matrix, as the nodes of its components. */
struct lanes {
	int count;
	int rows; /* of a matrix; else 0 */
	int node[MOST_LANES];
};

struct graph *graph_create(void);
void graph_destroy(struct graph *graph);

int graph_constant(struct graph *graph, double number);
/* NAN unless it is a constant whose value is known. */
double graph_number(const struct graph *graph, int node);
/* Something unknown that costs nothing. With the same arguments it is the same node. */
int graph_link(struct graph *graph, const char *name, int a, int b);
int graph_select(struct graph *graph, int condition, int yes, int no);
struct lanes graph_operator(struct graph *graph, const char *sign, struct lanes a, struct lanes b);
/* One of GLSL's own functions. */
struct lanes graph_call(struct graph *graph, const char *name, const struct lanes *arguments,
			int count);

/* What it takes to work out this node, or all of them: with NO_NODE, or once the graph is full. */
struct glsl_work graph_work(struct graph *graph, int root);

static inline struct lanes scalar(int node)
{
	return (struct lanes){1, 0, {node}};
}

/* A scalar stands for every lane. */
static inline int lane(const struct lanes *lanes, int index)
{
	return lanes->count > 0 ? lanes->node[index % lanes->count] : NO_NODE;
}
