#include "programs/vitrine-model/whole.h"

#include <glib.h>
#include <string.h>

#include "programs/vitrine-model/ply.h"

static bool stl_is_whole(const char *bytes, size_t size)
{
	enum { TAIL = 1024 };
	if (model_stl_is_binary(bytes, size))
		return size >= model_stl_size(bytes);
	size_t tail = MIN(size, TAIL);
	g_autofree char *end = g_strndup(bytes + size - tail, tail);
	return strcasestr(end, "endsolid") != NULL;
}

/* Whether its corners are three or more, and all written alike: "1/2/3" or "1//3" or "1". */
static bool obj_face_is_whole(char *corners)
{
	int count = 0, first_slashes = 0;
	for (char *corner; (corner = strsep(&corners, " \t"));) {
		if (!*corner)
			continue;
		if (*corner == '#')
			break;
		int slashes = 0;
		for (const char *c = corner; *c; c++)
			slashes += *c == '/' && c[1];
		if (!count++)
			first_slashes = slashes;
		if (slashes < first_slashes)
			return false;
	}
	return count >= 3;
}

/* OBJ declares no length. But a cut seldom falls on a line's end, and no whole file stops at a
 * vertex that no face has used yet, or in the middle of a face. */
static bool obj_is_whole(const char *bytes, size_t size)
{
	const char *line = memrchr(bytes, '\n', size);
	if (!line || bytes[size - 1] == '\r' || (line > bytes + 1 && memchr(line - 2, '\\', 2)))
		return true;
	g_autofree char *last = g_strndup(line + 1, bytes + size - line - 1);
	if (last[0] == 'f' && (!last[1] || g_ascii_isspace(last[1])))
		return obj_face_is_whole(last + 1);
	return last[0] != 'v';
}

bool model_is_whole(enum model_format format, const char *bytes, size_t size)
{
	switch (format) {
	case MODEL_STL:
		return stl_is_whole(bytes, size);
	case MODEL_PLY:
		return ply_survey(bytes, size, &(struct ply_element){0});
	case MODEL_OBJ:
		return obj_is_whole(bytes, size);
	default:
		return true;
	}
}
