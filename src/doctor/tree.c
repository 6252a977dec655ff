#include "doctor/tree.h"

#include <math.h>
#include <unistd.h>

#include "backend/kms/node.h"

char *tree_text(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
	size_t size;
	if (!g_file_get_contents(path, &text, &size, NULL))
		return NULL;
	for (size_t i = 0; i < size; i++)
		if (!text[i])
			text[i] = '\n';
	return g_strstrip(g_utf8_make_valid(text, -1));
}

bool tree_number(const char *folder, const char *name, double *number)
{
	g_autofree char *text = tree_text(folder, name);
	char *end = NULL;
	*number = text ? g_ascii_strtod(text, &end) : 0;
	return end != text && isfinite(*number);
}

bool tree_has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	return access(path, F_OK) == 0;
}

GPtrArray *tree_list(const char *folder, const char *pattern)
{
	g_autofree char *whole = g_build_filename(folder, pattern, NULL);
	return node_list(whole);
}

void tree_copy_text(json_t *object, const char *key, const char *folder, const char *name)
{
	g_autofree char *text = tree_text(folder, name);
	if (text)
		json_object_set_new(object, key, json_string(text));
}

void tree_copy_whole(json_t *object, const char *key, const char *folder, const char *name,
		     double unit)
{
	double number;
	if (tree_number(folder, name, &number))
		json_object_set_new(object, key, json_integer(llround(number / unit)));
}
