#include "programs/vitrine-model/recentre.h"

#include <string.h>

#include "programs/vitrine-model/ply.h"

struct rewrite {
	const char *word, *at, *end; /* the current word runs up to `at` */
	bool begins_line;
	const char *copied; /* how far the file has gone into `copy` */
	GString *copy;
	const double *origin;
};

/* A backslash carries on a line of an OBJ. */
static bool is_gap(char c)
{
	return g_ascii_isspace(c) || c == '\\';
}

static bool next_word(struct rewrite *text)
{
	text->begins_line = !text->word;
	for (; text->at < text->end && is_gap(*text->at); text->at++)
		text->begins_line |= *text->at == '\n' || *text->at == '\r';
	text->word = text->at;
	while (text->at < text->end && !is_gap(*text->at))
		text->at++;
	return text->at > text->word;
}

/* Like assimp, this takes a comma for the decimal point too. */
static bool read_number(const struct rewrite *text, double *number)
{
	char digits[128] = "", *stop;
	memcpy(digits, text->word, MIN((size_t)(text->at - text->word), sizeof digits - 1));
	*number = g_ascii_strtod(g_strdelimit(digits, ",", '.'), &stop);
	return stop > digits;
}

static void replace_word(struct rewrite *text, const char *with, size_t size)
{
	g_string_append_len(text->copy, text->copied, text->word - text->copied);
	g_string_append_len(text->copy, with, (gssize)size);
	text->copied = text->at;
}

static void move_word(struct rewrite *text, int axis)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	double number;
	if (!read_number(text, &number))
		return;
	g_ascii_formatd(digits, sizeof digits, "%.9g", number - text->origin[axis]);
	replace_word(text, digits, strlen(digits));
}

static void move_statements(struct rewrite *text, const char *keyword, bool by_lines)
{
	while (next_word(text)) {
		size_t length = text->at - text->word;
		if (length != strlen(keyword) || memcmp(text->word, keyword, length) != 0 ||
		    (by_lines && !text->begins_line))
			continue;
		for (int axis = 0; axis < 3 && next_word(text); axis++)
			move_word(text, axis);
	}
}

static bool move_text_property(struct rewrite *text, const struct ply_property *property)
{
	double count = 0;
	if (!next_word(text))
		return false;
	if (property->axis != PLY_NO_AXIS)
		move_word(text, property->axis);
	if (property->count_size)
		read_number(text, &count);
	for (int64_t i = 0; i < count; i++)
		if (!next_word(text))
			return false;
	return true;
}

static bool move_binary_property(struct rewrite *file, const struct ply_element *vertices, int i)
{
	const struct ply_property *property = &vertices->properties[i];
	union {
		uint64_t bits;
		double number;
	} value;
	file->word = file->at;
	if (!ply_skip_property(vertices, i, &file->at, file->end))
		return false;
	if (property->axis == PLY_NO_AXIS || property->size != sizeof value)
		return true;
	memcpy(&value, file->word, sizeof value);
	value.bits =
		vertices->big_endian ? GUINT64_FROM_BE(value.bits) : GUINT64_FROM_LE(value.bits);
	value.number -= file->origin[property->axis];
	value.bits = vertices->big_endian ? GUINT64_TO_BE(value.bits) : GUINT64_TO_LE(value.bits);
	replace_word(file, (const char *)&value, sizeof value);
	return true;
}

static void move_ply(struct rewrite *file)
{
	struct ply_element vertices = {0};
	ply_survey(file->at, file->end - file->at, &vertices);
	file->at = vertices.rows;
	for (uint64_t row = 0; row < vertices.count && vertices.property_count; row++)
		for (int i = 0; i < vertices.property_count; i++)
			if (!(vertices.is_text ? move_text_property(file, &vertices.properties[i])
					       : move_binary_property(file, &vertices, i)))
				return;
}

GBytes *recentre(enum model_format format, const char *bytes, size_t size, const double origin[3])
{
	g_autoptr(GString) copy = g_string_new(NULL);
	struct rewrite file = {
		.at = bytes, .end = bytes + size, .copied = bytes, .copy = copy, .origin = origin};
	if (format == MODEL_OBJ)
		move_statements(&file, "v", true);
	else if (format == MODEL_STL && !model_stl_is_binary(bytes, size))
		move_statements(&file, "vertex", false);
	else if (format == MODEL_PLY)
		move_ply(&file);
	if (copy->len == 0)
		return NULL;
	g_string_append_len(copy, file.copied, file.end - file.copied);
	/* A GString holds up to twice its length. */
	size = copy->len;
	return g_bytes_new_take(g_realloc(g_string_free(g_steal_pointer(&copy), false), size),
				size);
}
