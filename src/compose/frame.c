#include "compose/frame.h"

#include <glib.h>
#include <math.h>
#include <systemd/sd-daemon.h>

#include "base/alarm.h"
#include "base/log.h"

struct frames {
	sd_event *loop;
	struct frame_listener listener;
	struct timebase time;
	sd_event_source *timer, *watchdog;
	int64_t refresh, watchdog_period;
	bool wanted, running, in_flight, follows_on;
	int64_t wake;
	int64_t began, shown, input_time;
	uint64_t drawn;
	int64_t recent[64]; /* when the last frames were shown, by `drawn` */
};

void frames_request(struct frames *frames)
{
	if (!frames->wanted && !frames->in_flight && !frames->running && !frames->time.virtual)
		alarm_set(frames->timer, 0);
	frames->wanted = true;
}

void frames_note_input(struct frames *frames, int64_t time)
{
	if (!frames->input_time && !frames->in_flight)
		frames->input_time = time;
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
	frames->in_flight = frames->listener.draw(frames->listener.data);
	frames->drawn += frames->in_flight;
}

/* The next vertical blank. */
static int64_t expected_display_time(const struct frames *frames, int64_t time)
{
	int64_t last = MIN(frames->shown, time);
	return MAX(last + ((time - last) / frames->refresh + 1) * frames->refresh,
		   frames->time.now);
}

static void schedule(struct frames *frames, int64_t earliest)
{
	if (frames->wanted || frames->wake == NEVER)
		alarm_set(frames->timer, frames->wanted ? 0 : NEVER);
	else
		alarm_set(frames->timer, MAX(frames->wake - frames->refresh, earliest));
}

static int on_timer(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct frames *frames = data;
	frames->running = true;
	frames->began = clock_now();
	frames->time.now = expected_display_time(frames, frames->began);
	frames->listener.input(frames->listener.data);
	advance(frames);
	draw(frames);
	frames->running = false;
	if (!frames->in_flight) {
		frames->follows_on = false;
		frames->input_time = 0;
		schedule(frames, frames->time.now);
	}
	return 0;
}

void frames_shown(struct frames *frames, int64_t shown_at)
{
	struct frame_report report = {shown_at - frames->began,
				      frames->input_time ? shown_at - frames->input_time : 0,
				      frames->follows_on};
	frames->in_flight = false;
	frames->input_time = 0;
	frames->shown = frames->recent[frames->drawn % G_N_ELEMENTS(frames->recent)] = shown_at;
	frames->listener.shown(frames->listener.data, report);
	if (frames->time.virtual)
		return;
	frames->follows_on = frames->wanted || frames->wake <= clock_now() + frames->refresh;
	/* Where the screen does not pace flips, as in a virtual machine, the clock does. */
	bool early = shown_at < frames->time.now - frames->refresh / 4;
	schedule(frames, early ? frames->time.now : 0);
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
	frames->began = clock_now();
	if (!frames->time.begun)
		settle(frames);
	frames->listener.input(frames->listener.data);
	settle(frames);
	draw(frames);
	while (frames->in_flight)
		sd_event_run(frames->loop, UINT64_MAX);
	frames->input_time = 0;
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
		json_pack("{sI sf sf sf}", "frames_drawn", (json_int_t)frames->drawn, "fps",
			  real ? frame_rate(frames) : 0, "frame_age_seconds",
			  clock_rough_seconds(real ? now - last : 0), "frame_overdue_seconds",
			  clock_rough_seconds(frames->in_flight ? now - frames->began : 0)));
}

/* A turning loop is not enough: a frame that was due must also have arrived. */
static int on_watchdog(sd_event_source *source, uint64_t usec G_GNUC_UNUSED, void *data)
{
	const struct frames *frames = data;
	if (frames->in_flight && clock_now() - frames->began > frames->watchdog_period / 2)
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
	frames_set_refresh(frames, 0);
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

void frames_set_refresh(struct frames *frames, int64_t refresh)
{
	frames->refresh = refresh > 0 ? refresh : SECOND / 60;
}

void frames_begin(struct frames *frames)
{
	frames->time.begun = true;
	frames->time.began = frames->time.now;
	frames_request(frames);
}

uint64_t frames_drawn(const struct frames *frames)
{
	return frames->drawn;
}
