#include <glib.h>
#include <math.h>

#include "base/clock.h"
#include "base/spelling.h"
#include "base/text.h"
#include "input/gesture.h"
#include "layer/common.h"

enum { MAX_WORDS = 6 };
#define LATEST_SECONDS 1e9
/* Times are written to a few decimals: 0.0167 means the frame at 1/60. */
#define ROUNDING (MILLISECOND / 10)

struct step {
	struct event event;
	bool placed;
	int line;
	int next; /* the step that this pointer travels to, or 0 */
};

struct replay {
	GArray *steps;
	unsigned done;
	int64_t start;
	const struct step *from[MAX_POINTERS]; /* where a travelling pointer set out */
	int64_t moved[MAX_POINTERS];
};

enum verb { DOWN, MOVE, UP, CANCEL, HOVER, PRESS, RELEASE, WHEEL, KEY };

static const char *const verbs[] = {"down",  "move",    "up",    "cancel", "hover",
				    "press", "release", "wheel", "key",    NULL};
static const struct {
	enum event_type type;
	bool needs_place;
	const char *arguments;
} forms[] = {
	[DOWN] = {EVENT_DOWN, true, "FINGER X Y"}, [MOVE] = {EVENT_MOVE, true, "FINGER X Y"},
	[UP] = {EVENT_UP, false, "FINGER"},        [CANCEL] = {EVENT_CANCEL, false, "FINGER"},
	[HOVER] = {EVENT_HOVER, true, "X Y"},      [PRESS] = {EVENT_DOWN, false, "[X Y]"},
	[RELEASE] = {EVENT_UP, false, "[X Y]"},    [WHEEL] = {EVENT_WHEEL, false, "NOTCHES"},
	[KEY] = {EVENT_KEY, false, "NAME"},
};

static struct step *step_at(const struct replay *replay, unsigned index)
{
	return &g_array_index(replay->steps, struct step, index);
}

static bool number_within(const char *word, double low, double high, double *number)
{
	return word && spelling_number(word, number) && *number >= low && *number <= high;
}

static bool read_arguments(enum verb verb, char **words, struct step *step, struct error *error)
{
	struct event *event = &step->event;
	double number, x, y;
	if (verb == KEY && words[0] && !words[1]) {
		struct binding binding;
		bool known = binding_parse(words[0], &binding, error);
		event->key = binding.key;
		event->code = binding.code;
		event->shift = binding.shift;
		return known;
	}
	if (verb == WHEEL && number_within(words[0], -1000, 1000, &number) && !words[1]) {
		event->notches = number;
		return true;
	}
	error_set(error, "expected \"SECONDS %s %s\"", verbs[verb], forms[verb].arguments);
	if (verb == KEY || verb == WHEEL)
		return false;
	if (verb <= CANCEL) {
		if (!number_within(*words++, 0, MAX_FINGERS - 1, &number) ||
		    number != floor(number))
			return error_set(error, "%s, with a finger from 0 to 9", error->text);
		event->pointer = (int)number;
	}
	if (!words[0])
		return !forms[verb].needs_place;
	if (!number_within(words[0], -1, 2, &x) || !number_within(words[1], -1, 2, &y) || words[2])
		return error_set(error, "%s, with X and Y as fractions of the picture",
				 error->text);
	event->at = (struct point){x, y};
	step->placed = true;
	return true;
}

static bool read_line(struct replay *replay, char *line, int number, struct error *error)
{
	char *words[MAX_WORDS + 2] = {0}, *rest;
	int count = 0;
	for (char *word = strtok_r(line, " \t", &rest); word && *word != '#' && count <= MAX_WORDS;
	     word = strtok_r(NULL, " \t", &rest))
		words[count++] = word;
	if (count == 0)
		return true;
	double seconds;
	if (!number_within(words[0], 0, LATEST_SECONDS, &seconds) || count == 1)
		return error_set(error,
				 "expected seconds and an event, as in \"0.5 down 0 0.2 0.5\"");
	int verb = spelling_find(words[1], verbs);
	if (verb < 0) {
		error_set(error, "no event \"%.40s\"", words[1]);
		return suggest_among(words[1], verbs, error);
	}
	struct step step = {{forms[verb].type, clock_from_seconds(seconds), POINTER_MOUSE},
			    .line = number};
	if (!read_arguments(verb, words + 2, &step, error))
		return false;
	g_array_append_val(replay->steps, step);
	return true;
}

static int by_time(const void *first, const void *second)
{
	const struct step *a = first, *b = second;
	return a->event.time == b->event.time  ? a->line - b->line
	       : a->event.time < b->event.time ? -1
					       : 1;
}

/* Gives each step its place and its successor. Returns a step that makes no sense, or NULL. */
static const struct step *link_steps(struct replay *replay)
{
	struct step *last[MAX_POINTERS] = {0};
	bool down[MAX_POINTERS] = {0};
	g_array_sort(replay->steps, by_time);
	for (unsigned i = 0; i < replay->steps->len; i++) {
		struct step *step = step_at(replay, i);
		struct event *event = &step->event;
		int pointer = event->pointer;
		bool mouse = pointer == POINTER_MOUSE;
		if (event->type == EVENT_KEY)
			continue;
		if (!mouse && down[pointer] == (event->type == EVENT_DOWN))
			return step;
		if (!step->placed)
			event->at = last[pointer] ? last[pointer]->event.at
						  : (struct point){0.5f, 0.5f};
		else if (last[pointer] && (mouse || down[pointer]))
			last[pointer]->next = (int)i;
		if (event->type == EVENT_HOVER && down[pointer])
			event->type = EVENT_MOVE;
		if (event->type != EVENT_WHEEL)
			down[pointer] = event->type == EVENT_DOWN || event->type == EVENT_MOVE;
		last[pointer] = step;
	}
	return NULL;
}

struct replay *replay_create(void)
{
	struct replay *replay = g_new0(struct replay, 1);
	replay->steps = g_array_new(false, false, sizeof(struct step));
	return replay;
}

struct replay *replay_parse(const char *text, const char *name, struct error *error)
{
	struct replay *replay = replay_create();
	g_autofree char *copy = g_strdup(text);
	char *rest = copy;
	for (int number = 1; rest; number++) {
		if (!read_line(replay, strsep(&rest, "\n"), number, error)) {
			error_prefix(error, "%s:%d: ", name, number);
			replay_destroy(replay);
			return NULL;
		}
	}
	const struct step *odd = link_steps(replay);
	if (odd) {
		error_set(error, "%s:%d: finger %d is %s down", name, odd->line, odd->event.pointer,
			  odd->event.type == EVENT_DOWN ? "already" : "not");
		g_clear_pointer(&replay, replay_destroy);
	}
	return replay;
}

struct replay *replay_load(const char *path, struct error *error)
{
	g_autofree char *text = text_read(path, path, GESTURE_MAX_BYTES, error);
	return text ? replay_parse(text, path, error) : NULL;
}

struct replay *replay_sweep(int fingers, double seconds)
{
	struct replay *replay = replay_create();
	for (int tick = 0; tick <= seconds * 30; tick++) {
		for (int finger = 0; finger < fingers; finger++) {
			double time = tick / 30.0, reach = fingers > 1 ? 1.4 : 1;
			struct step step = {{tick ? EVENT_MOVE : EVENT_DOWN,
					     clock_from_seconds(time),
					     finger,
					     {0.5 + 0.3 * reach * sin(2 * time + 2.4 * finger),
					      0.5 - 0.25 * reach * sin(3 * time + 1.1 * finger)},
					     .timing = true},
					    true,
					    finger};
			g_array_append_val(replay->steps, step);
		}
	}
	link_steps(replay);
	return replay;
}

void replay_append(struct replay *replay, const struct replay *more, int64_t pause, struct box part)
{
	int64_t begins = replay->steps->len ? replay_length(replay) + pause : 0;
	int first = (int)replay->steps->len;
	for (unsigned i = 0; i < more->steps->len; i++) {
		struct step step = *step_at(more, i);
		struct box at = box_part(part, (struct box){step.event.at.x, step.event.at.y});
		step.event.at = (struct point){at.x, at.y};
		step.event.time += begins;
		step.next += step.next ? first : 0;
		g_array_append_val(replay->steps, step);
	}
}

void replay_destroy(struct replay *replay)
{
	if (!replay)
		return;
	g_array_unref(replay->steps);
	g_free(replay);
}

void replay_start(struct replay *replay, int64_t now)
{
	*replay = (struct replay){.steps = replay->steps, .start = now};
}

static bool travel(struct replay *replay, int pointer, int64_t now, struct event *event)
{
	const struct step *from = replay->from[pointer];
	if (!from || now <= replay->moved[pointer] + ROUNDING)
		return false;
	const struct event *to = &step_at(replay, from->next)->event;
	float amount = (double)(now - replay->start - from->event.time) /
		       (double)(to->time - from->event.time);
	*event = (struct event){to->type == EVENT_MOVE || to->type == EVENT_UP ||
						to->type == EVENT_CANCEL
					? EVENT_MOVE
					: EVENT_HOVER,
				now,
				pointer,
				{mixf(from->event.at.x, to->at.x, amount),
				 mixf(from->event.at.y, to->at.y, amount)}};
	replay->moved[pointer] = now;
	return true;
}

bool replay_next(struct replay *replay, int64_t now, struct event *event)
{
	const struct step *step =
		replay->done < replay->steps->len ? step_at(replay, replay->done) : NULL;
	if (step && replay->start + step->event.time <= now + ROUNDING) {
		replay->done++;
		*event = step->event;
		event->time = MIN(event->time + replay->start, now);
		if (event->type != EVENT_KEY) {
			bool travels =
				step->next && point_distance(step_at(replay, step->next)->event.at,
							     event->at) > 0;
			replay->from[event->pointer] = travels ? step : NULL;
			replay->moved[event->pointer] = event->time;
		}
		return true;
	}
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++)
		if (travel(replay, pointer, now, event))
			return true;
	return false;
}

int64_t replay_wake(const struct replay *replay, int64_t now)
{
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++)
		if (replay->from[pointer])
			return now;
	if (replay->done == replay->steps->len)
		return NEVER;
	return replay->start + step_at(replay, replay->done)->event.time - ROUNDING;
}

int64_t replay_length(const struct replay *replay)
{
	return replay->steps->len ? step_at(replay, replay->steps->len - 1)->event.time : 0;
}
