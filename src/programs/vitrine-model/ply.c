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

static bool find_element(const char *bytes, size_t size, const char *name,
			 struct ply_element *found)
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
			element = strcmp(first, name) == 0 ? found : &other;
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
							     PLY_NO_AXIS,
							     g_str_has_suffix(g_strchomp(line),
									      " texcoord")}
				     : (struct ply_property){0, size_of(first), axis_of(second)};
		}
	}
	return skip_rows(element, &at, end);
}

bool ply_survey(const char *bytes, size_t size, struct ply_element *vertices)
{
	return find_element(bytes, size, "vertex", vertices);
}

static bool read_word(const char **at, const char *end, float *number)
{
	char digits[64] = "";
	while (*at < end && g_ascii_isspace(**at))
		++*at;
	for (size_t i = 0; *at < end && !g_ascii_isspace(**at); ++*at)
		if (i < sizeof digits - 1)
			digits[i++] = **at;
	*number = (float)g_ascii_strtod(digits, NULL);
	return digits[0];
}

static bool read_text_property(const struct ply_property *property, const char **at,
			       const char *end, GArray *uvs)
{
	float count = 1, number;
	if (property->count_size && !read_word(at, end, &count))
		return false;
	for (int64_t i = 0; (double)i < count; i++) {
		if (!read_word(at, end, &number))
			return false;
		if (property->is_uvs)
			g_array_append_val(uvs, number);
	}
	return true;
}

static bool read_binary_property(const struct ply_element *faces, int i, const char **at,
				 const char *end, GArray *uvs)
{
	const struct ply_property *property = &faces->properties[i];
	const char *start = *at;
	if (!ply_skip_property(faces, i, at, end))
		return false;
	if (!property->is_uvs || property->size != sizeof(float))
		return true;
	for (start += property->count_size; start < *at; start += sizeof(float)) {
		uint32_t bits;
		memcpy(&bits, start, sizeof bits);
		bits = faces->big_endian ? GUINT32_FROM_BE(bits) : GUINT32_FROM_LE(bits);
		g_array_append_val(uvs, bits);
	}
	return true;
}

GArray *ply_corner_uvs(const char *bytes, size_t size)
{
	struct ply_element faces = {0};
	g_autoptr(GArray) uvs = g_array_new(false, false, sizeof(float));
	if (!find_element(bytes, size, "face", &faces))
		return NULL;
	const char *at = faces.rows, *end = bytes + size;
	for (uint64_t row = 0; row < faces.count; row++) {
		for (int i = 0; i < faces.property_count; i++)
			if (!(faces.is_text
				      ? read_text_property(&faces.properties[i], &at, end, uvs)
				      : read_binary_property(&faces, i, &at, end, uvs)))
				return NULL;
		if (uvs->len != 6 * (row + 1))
			return NULL;
	}
	return g_steal_pointer(&uvs);
}
