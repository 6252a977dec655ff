#include "programs/vitrine-model/ply.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static int size_of(const char *type)
{
	return strstr(type, "char") || strstr(type, "8")      ? 1
	       : strstr(type, "short") || strstr(type, "16")  ? 2
	       : strstr(type, "double") || strstr(type, "64") ? 8
							      : 4;
}

static int axis_of(const char *name)
{
	return name[0] >= 'x' && name[0] <= 'z' && !name[1] ? name[0] - 'x' : PLY_NO_AXIS;
}

bool ply_skip_property(const struct ply_element *element, int property, const char **at,
		       const char *end)
{
	int count_size = element->properties[property].count_size;
	int size = element->properties[property].size;
	if (count_size > end - *at)
		return false;
	uint64_t count = !count_size;
	for (int i = 0; i < count_size; i++)
		count = count << 8 | (uint8_t)(*at)[element->big_endian ? i : count_size - 1 - i];
	*at += count_size;
	if (count > (uint64_t)(end - *at) / size)
		return false;
	*at += count * size;
	return true;
}

/* Moves `at` past the element's rows, if they are all there. */
static bool skip_rows(const struct ply_element *element, const char **at, const char *end)
{
	for (uint64_t row = 0; row < element->count && element->property_count; row++) {
		if (*at >= end)
			return false;
		if (element->is_text) {
			const char *line_end = memchr(*at, '\n', end - *at);
			*at = line_end ? line_end + 1 : end;
		}
		for (int i = 0; !element->is_text && i < element->property_count; i++)
			if (!ply_skip_property(element, i, at, end))
				return false;
	}
	return true;
}

bool ply_survey(const char *bytes, size_t size, struct ply_element *vertices)
{
	const char *end = bytes + size,
		   *at = memmem(bytes, size, "end_header", strlen("end_header"));
	if (at && !memchr(bytes, '\n', at - bytes))
		return true; /* its lines end in some other way */
	if (!at || !(at = memchr(at, '\n', end - at)))
		return false;
	g_autofree char *header = g_strndup(bytes, ++at - bytes);
	char format[32] = "";
	struct ply_element other = {0}, *element = &other;
	for (char *rest = header, *line; (line = strsep(&rest, "\n"));) {
		char keyword[16] = "", first[32] = "", second[32] = "", third[32];
		int words = sscanf(line, "%15s %31s %31s %31s", keyword, first, second, third);
		if (strcmp(keyword, "format") == 0) {
			g_strlcpy(format, first, sizeof format);
		} else if (strcmp(keyword, "element") == 0 && words >= 3) {
			if (!skip_rows(element, &at, end))
				return false;
			element = strcmp(first, "vertex") == 0 ? vertices : &other;
			*element = (struct ply_element){at, g_ascii_strtoull(second, NULL, 10),
							strcmp(format, "ascii") == 0,
							strstr(format, "big")};
		} else if (strcmp(keyword, "property") == 0) {
			if (element->property_count == PLY_MOST_PROPERTIES) {
				element->count = 0;
				return true;
			}
			bool list = strcmp(first, "list") == 0 && words == 4;
			element->properties[element->property_count++] =
				list ? (struct ply_property){size_of(second), size_of(third),
							     PLY_NO_AXIS}
				     : (struct ply_property){0, size_of(first), axis_of(second)};
		}
	}
	return skip_rows(element, &at, end);
}
