/* Where things lie in a PLY file. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PLY_MOST_PROPERTIES = 256, PLY_NO_AXIS = -1 };

struct ply_element {
	const char *rows;
	uint64_t count;
	bool is_text, big_endian;
	int property_count;
	struct ply_property {
		int count_size; /* for a list; else 0 */
		int size;
		int axis; /* for x, y and z */
		bool is_uvs;
	} properties[PLY_MOST_PROPERTIES];
};

/* Fills `vertices` if it finds them. False only if the file is cut short. */
bool ply_survey(const char *bytes, size_t size, struct ply_element *vertices);
/* The floats u and v of each corner of each face, as MeshLab saves them; or NULL unless every face
 * has those of three corners. */
GArray *ply_corner_uvs(const char *bytes, size_t size);
/* Moves `at` past one property of a binary row, if it is all there. */
bool ply_skip_property(const struct ply_element *element, int property, const char **at,
		       const char *end);
