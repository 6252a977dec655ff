#include "programs/vitrine-model/whole.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/path.h"

enum { MOST_PROPERTIES = 256 };

static uint64_t number_at(const char *bytes, int size, bool big_endian)
{
	uint64_t number = 0;
	for (int i = 0; i < size; i++)
		number = number << 8 | (uint8_t)bytes[big_endian ? i : size - 1 - i];
	return number;
}

static bool stl_is_whole(const char *bytes, size_t size)
{
	enum { COUNT_AT = 80, BINARY_HEADER = 84, FACET = 50, TAIL = 1024 };
	if (size >= BINARY_HEADER && memchr(bytes, '\0', BINARY_HEADER))
		return size >= BINARY_HEADER + FACET * number_at(bytes + COUNT_AT, 4, false);
	size_t tail = MIN(size, TAIL);
	g_autofree char *end = g_strndup(bytes + size - tail, tail);
	return strcasestr(end, "endsolid") != NULL;
}

struct ply_element {
	uint64_t count;
	int property_count;
	struct {
		int count_size; /* for a list; else 0 */
		int size;
	} properties[MOST_PROPERTIES];
};

static int ply_size(const char *type)
{
	return strstr(type, "char") || strstr(type, "8")      ? 1
	       : strstr(type, "short") || strstr(type, "16")  ? 2
	       : strstr(type, "double") || strstr(type, "64") ? 8
							      : 4;
}

/* Moves `at` past the element's rows, if they are all there. */
static bool ply_skip(const struct ply_element *element, const char *format, const char **at,
		     const char *end)
{
	bool text = strcmp(format, "ascii") == 0, big_endian = strstr(format, "big");
	for (uint64_t row = 0; row < element->count && element->property_count; row++) {
		if (*at >= end)
			return false;
		if (text) {
			const char *line_end = memchr(*at, '\n', end - *at);
			*at = line_end ? line_end + 1 : end;
		}
		for (int i = 0; !text && i < element->property_count; i++) {
			int count_size = element->properties[i].count_size;
			if (count_size > end - *at)
				return false;
			uint64_t count = count_size ? number_at(*at, count_size, big_endian) : 1;
			*at += count_size;
			if (count > (uint64_t)(end - *at) / element->properties[i].size)
				return false;
			*at += count * element->properties[i].size;
		}
	}
	return true;
}

static bool ply_is_whole(const char *bytes, size_t size)
{
	const char *end = bytes + size,
		   *at = memmem(bytes, size, "end_header", strlen("end_header"));
	if (at && !memchr(bytes, '\n', at - bytes))
		return true; /* its lines end in some other way */
	if (!at || !(at = memchr(at, '\n', end - at)))
		return false;
	g_autofree char *header = g_strndup(bytes, ++at - bytes);
	char format[32] = "", type[32], item[32];
	struct ply_element element = {0};
	for (char *rest = header, *line; (line = strsep(&rest, "\n"));) {
		char keyword[16] = "", first[32] = "";
		int words = sscanf(line, "%15s %31s %31s %31s", keyword, first, type, item);
		if (strcmp(keyword, "format") == 0) {
			g_strlcpy(format, first, sizeof format);
		} else if (strcmp(keyword, "element") == 0 && words >= 3) {
			if (!ply_skip(&element, format, &at, end))
				return false;
			element = (struct ply_element){g_ascii_strtoull(type, NULL, 10)};
		} else if (strcmp(keyword, "property") == 0) {
			if (element.property_count == MOST_PROPERTIES)
				return true;
			bool list = strcmp(first, "list") == 0 && words == 4;
			element.properties[element.property_count].count_size =
				list ? ply_size(type) : 0;
			element.properties[element.property_count++].size =
				ply_size(list ? item : first);
		}
	}
	return ply_skip(&element, format, &at, end);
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

static bool gltf_is_whole(const char *bytes, size_t size)
{
	if (size >= 4 && memcmp(bytes, "glTF", 4) == 0)
		return size >= 12 && size >= number_at(bytes + 8, 4, false);
	int depth = 0;
	bool quoted = false;
	for (const char *c = bytes; c < bytes + size; c++) {
		if (quoted && *c == '\\')
			c++;
		else if (*c == '"')
			quoted = !quoted;
		else if (!quoted)
			depth += (*c == '{') - (*c == '}');
	}
	return depth <= 0;
}

bool model_is_whole(const char *name, const char *bytes, size_t size)
{
	return path_has_extension(name, "stl")   ? stl_is_whole(bytes, size)
	       : path_has_extension(name, "ply") ? ply_is_whole(bytes, size)
	       : path_has_extension(name, "obj") ? obj_is_whole(bytes, size)
						 : gltf_is_whole(bytes, size);
}
