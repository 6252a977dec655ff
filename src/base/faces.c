#include "base/faces.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"

/* File by file: given the folder, fontconfig would follow links out of the show, and cache it. */
static void list_faces(GPtrArray *faces, const char *folder, const char *directory, int depth)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(directory, name, NULL);
		g_autofree char *real = realpath(path, NULL);

		if (!real || path_is_litter(name) || !path_inside(folder, real))
			continue;
		if (g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
			if (path_has_extension(name, "ttf otf ttc otc woff woff2"))
				g_ptr_array_add(faces, g_steal_pointer(&real));
		} else if (depth > 0) {
			list_faces(faces, folder, real, depth - 1);
		}
	}
}

static int by_name(const void *first, const void *second)
{
	return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *faces_list(const char *folder)
{
	GPtrArray *faces = g_ptr_array_new_with_free_func(free);
	g_autofree char *own = path_resolve_either(folder, folder, "fonts", &(struct error){0});
	if (own)
		list_faces(faces, folder, own, 2);
	g_ptr_array_sort(faces, by_name);
	return faces;
}
