#include "gfx/glsl/constant.h"

enum { DEEPEST = 200, UNARY = 10 };

struct sum {
	const struct glsl_token *at, *end;
	bool (*name_value)(const void *data, const char *name, int64_t *value);
	const void *data;
	int depth;
	bool failed;
};

static const char *peek(const struct sum *sum)
{
	return sum->at < sum->end && !sum->failed ? sum->at->text : "";
}

static const char *take(struct sum *sum)
{
	const char *text = peek(sum);
	sum->at += *text != '\0';
	return text;
}

/* How tightly a sign binds; -1 if it joins nothing. */
static int precedence(const char *sign)
{
	static const char *const levels[UNARY] = {" || ",  " && ",    " | ",         " ^ ",
						  " & ",   " == != ", " < > <= >= ", " << >> ",
						  " + - ", " * / % "};
	int level = UNARY - 1;
	while (level >= 0 && !is_among(sign, levels[level]))
		level--;
	return level;
}

/* In 32 bits, as GLSL counts, so that nothing overflows the 64. */
static int64_t apply(const char *sign, int32_t a, int32_t b)
{
	bool doubled = sign[1] == sign[0], or_equal = sign[1] == '=';
	switch (*sign) {
	case '|':
		return doubled ? a || b : a | b;
	case '&':
		return doubled ? a && b : a & b;
	case '^':
		return a ^ b;
	case '=':
		return a == b;
	case '!':
		return a != b;
	case '<':
		return doubled ? a * (INT64_C(1) << (b & 31)) : a < b || (or_equal && a == b);
	case '>':
		return doubled ? a >> (b & 31) : a > b || (or_equal && a == b);
	case '+':
		return (int64_t)a + b;
	case '-':
		return (int64_t)a - b;
	case '*':
		return (int64_t)a * b;
	default:
		return !b ? 0 : *sign == '/' ? (int64_t)a / b : (int64_t)a % b;
	}
}

static int64_t expression(struct sum *sum, int tightest);

static int64_t operand(struct sum *sum)
{
	const char *text = take(sum);
	int64_t value = 0;
	if (is_among(text, " + - ! ~ ")) {
		value = (int32_t)expression(sum, UNARY);
		return *text == '+'   ? value
		       : *text == '-' ? -value
		       : *text == '!' ? !value
				      : ~value;
	}
	if (*text == '(') {
		value = expression(sum, 0);
		sum->failed |= *take(sum) != ')';
	} else if (glsl_is_name(text)) {
		sum->failed |= sum->name_value && !sum->name_value(sum->data, text, &value);
	} else {
		char *end;
		value = g_ascii_strtoll(text, &end, 0);
		sum->failed |= end == text || end[strspn(end, "uU")];
	}
	return value;
}

static int64_t expression(struct sum *sum, int tightest)
{
	sum->failed |= ++sum->depth > DEEPEST;
	int64_t value = operand(sum);
	for (int level; (level = precedence(peek(sum))) >= tightest;) {
		const char *sign = take(sum);
		value = apply(sign, (int32_t)value, (int32_t)expression(sum, level + 1));
	}
	sum->depth--;
	return value;
}

bool glsl_constant(const struct glsl_token *tokens, unsigned count,
		   bool (*name_value)(const void *data, const char *name, int64_t *value),
		   const void *data, int64_t *value)
{
	if (count == 0)
		return false;
	struct sum sum = {tokens, tokens + count, name_value, data};
	*value = expression(&sum, 0);
	return !sum.failed && sum.at == sum.end;
}
