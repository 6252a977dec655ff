/* The data of an SVG path, for text to follow. */
#include <math.h>
#include <string.h>

#include "svg/repair.h"

enum { MOST_NUMBERS = 7 };
#define FARTHEST 1e5

struct point2 {
	double x, y;
};

struct pen {
	cairo_t *cairo;
	struct point2 at, handle; /* the last curve's last control point */
	char curve;               /* 'C' or 'Q' if the last step was of that kind */
};

static bool read_numbers(const char **text, char command, double *numbers, int count)
{
	for (int i = 0; i < count; i++) {
		char *end;
		*text += strspn(*text, ", \t\r\n");
		/* An arc's two flags need nothing between them. */
		if (command == 'A' && (i == 3 || i == 4) && (**text == '0' || **text == '1')) {
			numbers[i] = *(*text)++ - '0';
			continue;
		}
		numbers[i] = g_ascii_strtod(*text, &end);
		if (end == *text || !(fabs(numbers[i]) < FARTHEST))
			return false;
		*text = end;
	}
	return true;
}

/* In the space where the ellipse is a unit circle, the centre lies off the middle of the chord. */
static void trace_arc(struct pen *pen, const double *numbers, struct point2 to)
{
	double across = fabs(numbers[0]), down = fabs(numbers[1]), turn = numbers[2] * G_PI / 180;
	double dx = (pen->at.x - to.x) / 2, dy = (pen->at.y - to.y) / 2;
	double x = (cos(turn) * dx + sin(turn) * dy) / across;
	double y = (cos(turn) * dy - sin(turn) * dx) / down, half = hypot(x, y);
	if (across > 1e-3 && down > 1e-3 && half > 1e-6) {
		double grown = fmax(half, 1);
		x /= grown, y /= grown, half /= grown;
		double off = sqrt(fmax(1 / (half * half) - 1, 0)) *
			     (!numbers[3] == !numbers[4] ? -1 : 1);
		cairo_save(pen->cairo);
		cairo_translate(pen->cairo, to.x + dx, to.y + dy);
		cairo_rotate(pen->cairo, turn);
		cairo_scale(pen->cairo, across * grown, down * grown);
		(numbers[4] ? cairo_arc : cairo_arc_negative)(pen->cairo, off * y, -off * x, 1,
							      atan2(y + off * x, x - off * y),
							      atan2(off * x - y, -x - off * y));
		cairo_restore(pen->cairo);
	}
	cairo_line_to(pen->cairo, to.x, to.y);
}

static struct point2 towards(struct point2 from, struct point2 to, double amount)
{
	return (struct point2){from.x + amount * (to.x - from.x),
			       from.y + amount * (to.y - from.y)};
}

static void trace_curve(struct pen *pen, char command, const struct point2 *points,
			struct point2 to)
{
	char curve = command == 'C' || command == 'S' ? 'C' : 'Q';
	struct point2 first = command == curve      ? points[0]
			      : pen->curve == curve ? towards(pen->handle, pen->at, 2)
						    : pen->at;
	struct point2 second = pen->handle = curve == 'Q' ? first : points[command == 'C'];
	if (curve == 'Q') {
		second = towards(to, first, 2 / 3.0);
		first = towards(pen->at, first, 2 / 3.0);
	}
	cairo_curve_to(pen->cairo, first.x, first.y, second.x, second.y, to.x, to.y);
	pen->curve = curve;
}

static void trace_step(struct pen *pen, char letter, const double *numbers, int count)
{
	char command = g_ascii_toupper(letter);
	struct point2 from = letter == command ? (struct point2){0} : pen->at, points[3];
	for (int i = count % 2; i + 1 < count; i += 2)
		points[i / 2] = (struct point2){from.x + numbers[i], from.y + numbers[i + 1]};
	struct point2 to = command == 'H'   ? (struct point2){from.x + numbers[0], pen->at.y}
			   : command == 'V' ? (struct point2){pen->at.x, from.y + numbers[0]}
			   : command == 'Z' ? pen->at
					    : points[count / 2 - 1];
	if (strchr("CSQT", command))
		trace_curve(pen, command, points, to);
	else if (command == 'A')
		trace_arc(pen, numbers, to);
	else if (command == 'Z')
		cairo_close_path(pen->cairo);
	else
		(command == 'M' ? cairo_move_to : cairo_line_to)(pen->cairo, to.x, to.y);
	pen->curve = strchr("CSQT", command) ? pen->curve : 0;
	pen->at = to;
	if (command == 'Z')
		cairo_get_current_point(pen->cairo, &pen->at.x, &pen->at.y);
}

void outline_trace(cairo_t *cairo, const char *data)
{
	static const char commands[] = "ZHVMLTSQCA";
	static const int counts[] = {0, 1, 1, 2, 2, 2, 4, 4, 6, 7};
	struct pen pen = {cairo};
	for (char letter = '?'; *(data += strspn(data, ", \t\r\n"));) {
		if (g_ascii_isalpha(*data))
			letter = *data++;
		const char *command = strchr(commands, g_ascii_toupper(letter));
		double numbers[MOST_NUMBERS] = {0};
		if (!command || !read_numbers(&data, *command, numbers, counts[command - commands]))
			return;
		trace_step(&pen, letter, numbers, counts[command - commands]);
		/* More numbers repeat a command; but a move's are lines, and a close takes none. */
		letter = *command == 'Z' ? '?' : *command == 'M' ? (char)(letter - 1) : letter;
	}
}
