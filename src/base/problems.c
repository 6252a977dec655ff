#include "base/problems.h"

enum { SAMPLED = 20 };

GPtrArray *problems_create(void)
{
	return g_ptr_array_new_with_free_func(g_free);
}

bool problems_has(const GPtrArray *problems, const char *problem)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)problems, problem, g_str_equal, NULL);
}

bool problems_note(GPtrArray *problems, const char *problem)
{
	if (problems_has(problems, problem))
		return false;
	g_ptr_array_add(problems, g_strdup(problem));
	return true;
}

void problems_append(GPtrArray *problems, const GPtrArray *more)
{
	for (unsigned i = 0; i < more->len; i++)
		g_ptr_array_add(problems, g_strdup(more->pdata[i]));
}

void problems_sample(GPtrArray *problems, const GPtrArray *more)
{
	for (unsigned i = 0; i < MIN(more->len, SAMPLED); i++)
		problems_note(problems, more->pdata[i]);
	if (more->len > SAMPLED)
		g_ptr_array_add(problems, g_strdup_printf("and %u more", more->len - SAMPLED));
}
