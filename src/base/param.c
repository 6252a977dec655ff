#include "base/param.h"

#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/path.h"
#include "base/spelling.h"
#include "base/text.h"

enum { MAX_REPEATS = 400 };

static void value_finish(struct value *value)
{
	for (struct value *item = value, *next; item; item = next) {
		next = item->next;
		g_free(item->text);
		g_free(item->path);
		g_free(item->in_force);
		if (item != value)
			g_free(item);
	}
	*value = (struct value){0};
}

void param_describe(const struct param *param, char *text, size_t size)
{
	static const char *const fixed[] = {
		[PARAM_DURATION] = "a time such as 30s or 1m30s",
		[PARAM_RATIO] = "a ratio such as 16:9, or free",
		[PARAM_FLAG] = "yes or no",
		[PARAM_COLOR] = "a colour such as #ffaa00",
		[PARAM_BOX] = "x, y, width, height as fractions that stay within 0 to 1",
		[PARAM_SPOT] =
			"x, y, width, height, or for a pin x, y, as fractions that stay within 0 to 1",
		[PARAM_TEXT] = "text",
		[PARAM_FILE] = "a file",
	};
	enum param_type type = param->type;
	g_autofree char *choices =
		param->choices ? g_strjoinv(", ", (char **)param->choices) : NULL;
	if (type == PARAM_NUMBER || type == PARAM_INTEGER)
		snprintf(text, size, "a %snumber from %.10g to %.10g",
			 type == PARAM_INTEGER ? "whole " : "", param->min, param->max);
	else if (type == PARAM_DURATION && param->max > 0)
		snprintf(text, size, "%s, from %gs to %gs", fixed[type], param->min, param->max);
	else if (type == PARAM_CHOICE)
		snprintf(text, size, "one of %s", choices);
	else if (param->flags & PARAM_OR_FOLDER)
		g_strlcpy(text, "a folder or a file", size);
	else if (type == PARAM_FILE && choices)
		snprintf(text, size, "%s or a file", choices);
	else
		g_strlcpy(text, fixed[type], size);
}

static bool in_range(const struct param *param, double number)
{
	return param->min == param->max || (number >= param->min && number <= param->max);
}

static bool inside_unit(struct box box)
{
	const float rounding = 1e-3f;
	return box.x >= 0 && box.y >= 0 && box.width > 0 && box.height > 0 &&
	       box.x + box.width <= 1 + rounding && box.y + box.height <= 1 + rounding;
}

static bool read_pin(const char *text, struct box *box)
{
	struct point at = {-1, -1};
	spelling_point(text, &at);
	*box = (struct box){at.x, at.y};
	return at.x >= 0 && at.x <= 1 && at.y >= 0 && at.y <= 1;
}

static bool read_plain(const struct param *param, const char *typed, struct value *value)
{
	g_autofree char *text = g_strstrip(text_plain_spaces(typed));
	double *number = &value->number;
	bool flag;
	switch (param->type) {
	case PARAM_NUMBER:
		return spelling_number(text, number) && in_range(param, *number);
	case PARAM_INTEGER:
		return spelling_number(text, number) && in_range(param, *number) &&
		       *number == floor(*number);
	case PARAM_DURATION:
		return spelling_duration(text, number) && in_range(param, *number) && *number >= 0;
	case PARAM_RATIO:
		return spelling_ratio(text, number) && (*number == 0 || in_range(param, *number));
	case PARAM_FLAG:
		if (!spelling_flag(text, &flag))
			return false;
		*number = flag;
		return true;
	case PARAM_COLOR:
		return spelling_color(text, &value->color);
	case PARAM_BOX:
		return spelling_box(text, &value->box) && inside_unit(value->box);
	case PARAM_SPOT:
		return (spelling_box(text, &value->box) && inside_unit(value->box)) ||
		       read_pin(text, &value->box);
	default:
		*number = spelling_find(text, param->choices);
		return *number >= 0;
	}
}

static bool read_value(const struct param *param, const char *text, const char *folder,
		       struct value *value, struct error *error)
{
	if (param->type == PARAM_TEXT) {
		if (param->check && !param->check(text, error))
			return false;
	} else if (param->type == PARAM_FILE) {
		if (!read_plain(param, text, value)) {
			if (!*text)
				return error_set(error, "%s needs a file's name", param->name);
			if (!folder)
				return error_set(error, "no file \"%s\"", text);
			value->path = (param->flags & PARAM_OR_FOLDER
					       ? path_resolve_either
					       : path_resolve)(folder, folder, text, error);
			if (!value->path)
				return suggest_among(text, param->choices, error);
		}
	} else if (!read_plain(param, text, value)) {
		char expected[256];
		param_describe(param, expected, sizeof expected);
		if (param->flags & PARAM_SECRET)
			return error_set(error, "%s must be %s", param->name, expected);
		error_set(error, "%s must be %s, not \"%.80s\"", param->name, expected, text);
		return suggest_among(text, param->choices, error);
	} else if (param->type != PARAM_RATIO) {
		return true;
	}
	value->text = g_strdup(text);
	return true;
}

void settings_init(struct settings *settings, const char *name, const struct param *params)
{
	int count = 0;
	while (params && params[count].name)
		count++;
	*settings = (struct settings){name, params, g_new0(struct value, count), count};
	for (int i = 0; i < count; i++) {
		struct error error;
		if (params[i].initial &&
		    !read_value(&params[i], params[i].initial, NULL, &settings->values[i], &error))
			g_error("bad default: %s", error.text);
	}
}

void settings_finish(struct settings *settings)
{
	for (int i = 0; i < settings->count; i++)
		value_finish(&settings->values[i]);
	g_free(settings->values);
	*settings = (struct settings){0};
}

int settings_find(const struct settings *settings, const char *key)
{
	for (int i = 0; i < settings->count; i++)
		if (spelling_same(key, settings->params[i].name))
			return i;
	return -1;
}

bool settings_parse(struct settings *settings, int index, const char *text, const char *folder,
		    int line, struct error *error)
{
	const struct param *param = &settings->params[index];
	struct value *slot = &settings->values[index],
		     value = {.given = true, .line = line, .is_live = !line};
	bool again = slot->given && slot->line > 0 && line > 0;
	if (again && !(param->flags & PARAM_REPEATS))
		return error_set(error, "%s was already given on line %d", param->name, slot->line);
	for (int repeats = 1; again && slot->next; slot = slot->next)
		if (++repeats == MAX_REPEATS)
			return error_set(error, "more than %d lines of %s", repeats, param->name);
	if (!read_value(param, text, folder, &value, error))
		return false;
	if (again) {
		slot->next = g_memdup2(&value, sizeof value);
	} else {
		value_finish(slot);
		*slot = value;
	}
	return true;
}

bool value_equal(const struct value *a, const struct value *b)
{
	for (; a && b; a = a->next, b = b->next)
		if (a->given != b->given || a->number != b->number ||
		    !color_equal(a->color, b->color) || !box_equal(a->box, b->box) ||
		    g_strcmp0(a->text, b->text) != 0)
			return false;
	return a == b;
}

void settings_decide(const struct settings *settings, int index, struct value in_force)
{
	struct value *value = &settings->values[index];
	value->in_force = value->in_force ?: g_new(struct value, 1);
	*value->in_force = in_force;
}

/* As it was written, unless a slider has moved it since. */
static void format_ratio(const struct value *value, char *text, size_t size)
{
	double written;
	if (value->number == 0)
		g_strlcpy(text, "free", size);
	else if (value->text && strlen(value->text) < size &&
		 spelling_ratio(value->text, &written) && written == value->number)
		g_strlcpy(text, value->text, size);
	else
		snprintf(text, size, "%.7g", value->number);
}

void settings_format(const struct settings *settings, int index, char *text, size_t size)
{
	const struct param *param = &settings->params[index];
	const struct value *value = value_in_force(&settings->values[index]);
	uint8_t rgb[3];
	switch (param->type) {
	case PARAM_NUMBER:
	case PARAM_INTEGER:
		snprintf(text, size, "%.7g", value->number);
		break;
	case PARAM_RATIO:
		format_ratio(value, text, size);
		break;
	case PARAM_DURATION:
		snprintf(text, size, "%gs", value->number);
		break;
	case PARAM_FLAG:
		g_strlcpy(text, value->number != 0 ? "yes" : "no", size);
		break;
	case PARAM_CHOICE:
		g_strlcpy(text, param->choices[(int)value->number], size);
		break;
	case PARAM_COLOR:
		color_to_bytes(value->color, rgb, 3);
		snprintf(text, size, "#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
		break;
	case PARAM_BOX:
	case PARAM_SPOT:
		snprintf(text, size, value->box.width > 0 ? "%.4f, %.4f, %.4f, %.4f" : "%.4f, %.4f",
			 value->box.x, value->box.y, value->box.width, value->box.height);
		break;
	case PARAM_TEXT:
	case PARAM_FILE:
		g_strlcpy(text, value->text ? value->text : "", size);
		break;
	}
}

bool settings_blame(const struct settings *settings, int index, struct error *error,
		    const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	const struct value *value = &settings->values[index];
	if (value->given && value->is_live)
		return error_set(error, BLAME_LIVE "%s: %s", settings->params[index].name, cause);
	int line = value->line ? value->line : settings->line;
	if (settings->file && line)
		return error_set(error, "%s:%d: %s", settings->file, line, cause);
	return error_set(error, "%s", cause);
}
