#include "compose/frame.h"

#include <glib.h>
#include <math.h>
#include <systemd/sd-daemon.h>

#include "base/alarm.h"
#include "base/log.h"

/* So many frames in a row must fit before the overlap ends; twice as many if it has just ended. */
enum { FIRST_PROOF = 30, LONGEST_PROOF = 960 };

struct flight {
	int64_t began, due, input_time;
	bool follows_on;
};

struct frames {
	sd_event *loop;
	struct frame_listener listener;
	struct timebase time;
	sd_event_source *timer, *watchdog;
	int64_t refresh, watchdog_period;
	bool queues, wanted, running;
	int64_t wake;
	struct flight next, flights[2];
	int in_flight;
	int64_t overdue; /* from then on, the next frame need not wait for the one in flight */
	int fitting, proof;
	int64_t shown;
	uint64_t presented, arrived;
	int64_t recent[64]; /* when the last frames were shown, by `arrived` */
};

static int64_t next_blank(const struct frames *frames, int64_t time)
{
	int64_t last = MIN(frames->shown, time);
	return last + ((time - last) / frames->refresh + 1) * frames->refresh;
}

/* A frame that began any sooner would fall just short of a distant deadline, and need another. */
static int64_t start_for_wake(const struct frames *frames)
{
	int64_t start = frames->wake - (1 + frames->in_flight) * frames->refresh;
	return frames->wake - frames->time.now > SECOND / 2 ? next_blank(frames, start) : start;
}

static void schedule(struct frames *frames, int64_t earliest)
{
	int64_t when = frames->wanted          ? 0
		       : frames->wake == NEVER ? NEVER
					       : MAX(start_for_wake(frames), earliest);
	if (frames->in_flight > frames->queues)
		when = NEVER;
	else if (frames->in_flight)
		when = MAX(when, frames->overdue);
	alarm_set(frames->timer, when);
}

void frames_request(struct frames *frames)
{
	bool news = !frames->wanted && !frames->running && !frames->time.virtual;
	frames->wanted = true;
	if (news)
		schedule(frames, 0);
}

void frames_note_input(struct frames *frames, int64_t time)
{
	if (!frames->next.input_time && (frames->running || !frames->in_flight))
		frames->next.input_time = time;
}

/* Returns whether something is still on its way. */
static bool advance(struct frames *frames)
{
	const struct frame_listener *listener = &frames->listener;
	bool waiting = false;
	int64_t planned = listener->plan(listener->data);
	frames->wanted = false;
	int64_t wake = listener->update(listener->data, &waiting);
	frames->wake = MIN(planned, wake);
	return waiting;
}

static void draw(struct frames *frames)
{
	frames->next.due = frames->time.now;
	if (frames->listener.draw(frames->listener.data)) {
		frames->flights[frames->in_flight++] = frames->next;
		frames->presented++;
	}
	frames->next = (struct flight){0};
}

/* News of a flip takes a moment to come. */
static int64_t grace(const struct frames *frames)
{
	return frames->refresh / 8;
}

static int on_timer(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct frames *frames = data;
	frames->running = true;
	frames->next.began = clock_now();
	frames->next.follows_on |= frames->in_flight > 0;
	int64_t blank = next_blank(frames, frames->next.began);
	frames->time.now = MAX(blank + frames->in_flight * frames->refresh, frames->time.now);
	frames->listener.input(frames->listener.data);
	advance(frames);
	draw(frames);
	frames->running = false;
	frames->overdue = MAX(blank, clock_now()) + grace(frames);
	schedule(frames, blank);
	return 0;
}

/* Whether the frame that is still in flight needed its second refresh, or others lately have. */
static bool keeps_overlapping(struct frames *frames, bool next_ready)
{
	bool fitted = next_ready &&
		      clock_now() - frames->flights[0].began < frames->refresh + grace(frames);
	frames->fitting = fitted ? frames->fitting + 1 : 0;
	if (frames->fitting < frames->proof)
		return true;
	frames->fitting = 0;
	frames->proof = MIN(2 * frames->proof, LONGEST_PROOF);
	return false;
}

void frames_shown(struct frames *frames, int64_t shown_at, bool next_ready)
{
	struct flight flight = frames->flights[0];
	struct frame_report report = {shown_at - MAX(flight.began, MIN(frames->shown, shown_at)),
				      flight.input_time ? shown_at - flight.input_time : 0,
				      flight.follows_on};
	frames->flights[0] = frames->flights[1];
	frames->in_flight--;
	frames->shown = frames->recent[frames->arrived++ % G_N_ELEMENTS(frames->recent)] = shown_at;
	frames->listener.shown(frames->listener.data, report);
	if (frames->time.virtual)
		return;
	if (frames->in_flight) {
		frames->overdue = keeps_overlapping(frames, next_ready)
					  ? 0
					  : shown_at + frames->refresh + grace(frames);
		schedule(frames, 0);
		return;
	}
	frames->next.follows_on = frames->wanted || frames->wake <= clock_now() + frames->refresh;
	if (!frames->next.follows_on)
		frames->proof = FIRST_PROOF;
	frames->fitting = 0;
	/* Where the screen does not pace flips, as in a virtual machine, the clock does. */
	bool early = shown_at < flight.due - frames->refresh / 4;
	schedule(frames, early ? flight.due : 0);
}

static void settle(struct frames *frames)
{
	while (advance(frames) || !frames->time.begun)
		sd_event_run(frames->loop,
			     frames->wanted || frames->wake <= frames->time.now ? 200 : 20000);
}

void frames_step(struct frames *frames, int64_t now)
{
	frames->time.now = now;
	if (!frames->wanted && now < frames->wake)
		return;
	frames->next.began = clock_now();
	if (!frames->time.begun)
		settle(frames);
	frames->listener.input(frames->listener.data);
	settle(frames);
	draw(frames);
	while (frames->in_flight)
		sd_event_run(frames->loop, UINT64_MAX);
}

static double frame_rate(const struct frames *frames)
{
	int64_t since = clock_now() - SECOND, first = frames->shown;
	int count = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(frames->recent); i++) {
		if (frames->recent[i] > since) {
			count++;
			first = MIN(first, frames->recent[i]);
		}
	}
	return count == G_N_ELEMENTS(frames->recent)
		       ? round((count - 1) / clock_seconds(frames->shown - first) * 8) / 8
		       : count;
}

void frames_describe(const struct frames *frames, json_t *status)
{
	bool real = !frames->time.virtual;
	int64_t now = clock_now(), last = frames->shown ? frames->shown : frames->time.began;
	json_object_update_new(
		status,
		json_pack("{sI sb sf sf sf}", "frames_shown", (json_int_t)frames->presented,
			  "overlapping", frames->in_flight > 1, "fps",
			  real ? frame_rate(frames) : 0, "frame_age_seconds",
			  clock_rough_seconds(real ? now - last : 0), "frame_overdue_seconds",
			  clock_rough_seconds(frames->in_flight ? now - frames->flights[0].began
								: 0)));
}

/* A turning loop is not enough: a frame that was due must also have arrived. */
static int on_watchdog(sd_event_source *source, uint64_t usec G_GNUC_UNUSED, void *data)
{
	const struct frames *frames = data;
	if (frames->in_flight &&
	    clock_now() - frames->flights[0].began > frames->watchdog_period / 2)
		log_problem("the screen has stopped taking frames");
	else
		sd_notify(false, "WATCHDOG=1");
	alarm_set(source, clock_now() + frames->watchdog_period / 3);
	return 0;
}

struct frames *frames_create(sd_event *loop, int64_t virtual_start, struct frame_listener listener)
{
	bool virtual = virtual_start != NEVER;
	int64_t now = virtual ? virtual_start : clock_now();
	struct frames *frames = g_new(struct frames, 1);
	*frames = (struct frames){loop,
				  listener,
				  {virtual, .now = now, .began = now},
				  alarm_create(loop, on_timer, frames),
				  alarm_create(loop, on_watchdog, frames)};
	frames->proof = FIRST_PROOF;
	frames_set_screen(frames, 0, false);
	uint64_t usec;
	if (!virtual && sd_watchdog_enabled(false, &usec) > 0) {
		frames->watchdog_period = (int64_t)usec * 1000;
		alarm_set(frames->watchdog, 0);
	}
	frames_request(frames);
	return frames;
}

void frames_destroy(struct frames *frames)
{
	sd_event_source_disable_unref(frames->timer);
	sd_event_source_disable_unref(frames->watchdog);
	g_free(frames);
}

const struct timebase *frames_time(const struct frames *frames)
{
	return &frames->time;
}

void frames_set_screen(struct frames *frames, int64_t refresh, bool queues)
{
	frames->queues = queues;
	frames->refresh = refresh > 0 ? refresh : SECOND / 60;
}

void frames_begin(struct frames *frames)
{
	frames->time.begun = true;
	frames->time.began = frames->time.now;
	frames_request(frames);
}

uint64_t frames_presented(const struct frames *frames)
{
	return frames->presented;
}
