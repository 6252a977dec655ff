#include "media/speaker.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/alarm.h"
#include "base/backoff.h"
#include "base/log.h"
#include "media/helper.h"

#define FIRST_RETRY (100 * MILLISECOND)
#define LONGEST_RETRY (10 * SECOND)
/* A healthy one does some work many times a second, with or without a device. */
#define HUNG_AFTER (2 * SECOND)

struct speaker {
	sd_event *loop;
	struct speaker_listener listener;
	struct sound_route route;
	bool lit, held;
	GQueue streams;
	uint32_t last_id;

	struct helper *helper;
	int64_t cpu_time, looked_at;
	struct backoff breakdowns;
	sd_event_source *retry;
	struct error problem;
};

struct sound_stream {
	struct speaker *speaker;
	int samples; /* kept for the next vitrine-sound */
	struct sound_order order;
	bool heard;
};

static void set_problem(struct speaker *speaker, const char *cause)
{
	g_autofree char *valid = g_utf8_make_valid(cause, -1);
	if (*valid && !g_str_equal(valid, speaker->problem.text))
		log_problem("playing without sound: %s", valid);
	error_set(&speaker->problem, "%s", valid);
}

static void on_message(void *data, struct wire_message *message)
{
	struct speaker *speaker = data;
	set_problem(speaker, message->bytes);
	backoff_recover(&speaker->breakdowns, clock_now());
}

static void break_down(struct speaker *speaker, const char *cause)
{
	g_clear_pointer(&speaker->helper, helper_destroy);
	set_problem(speaker, cause);
	int64_t now = clock_now();
	alarm_set(speaker->retry, now + backoff_fail(&speaker->breakdowns, now));
}

static void on_ended(void *speaker, const char *cause G_GNUC_UNUSED)
{
	break_down(speaker, "vitrine-sound has ended, and is being started again");
}

static void tell(const struct sound_stream *stream, uint32_t type)
{
	if (stream->speaker->helper)
		helper_send(stream->speaker->helper, type, &stream->order, sizeof stream->order,
			    &stream->samples, type == SOUND_OPEN);
}

static void tell_route(const struct speaker *speaker)
{
	if (speaker->helper)
		helper_send(speaker->helper, SOUND_ROUTE, &speaker->route, sizeof speaker->route,
			    NULL, 0);
}

static void start(struct speaker *speaker)
{
	const struct helper_spec spec = {.program = "vitrine-sound",
					 .message = on_message,
					 .ended = on_ended,
					 .data = speaker};
	struct error error;
	if (!(speaker->helper = helper_start(speaker->loop, &spec, &error))) {
		break_down(speaker, error.text);
		return;
	}
	speaker->cpu_time = -1;
	speaker->looked_at = clock_now();
	tell_route(speaker);
	for (const GList *each = speaker->streams.head; each; each = each->next)
		tell(each->data, SOUND_OPEN);
}

static bool has_audible(const struct speaker *speaker, bool playing)
{
	for (const GList *each = speaker->streams.head; each; each = each->next) {
		const struct sound_clock *clock = &((struct sound_stream *)each->data)->order.clock;
		if (clock->volume > 0 && (clock->playing || !playing))
			return true;
	}
	return false;
}

static void start_or_stop(struct speaker *speaker)
{
	if (!speaker->lit || !(speaker->held || has_audible(speaker, false))) {
		g_clear_pointer(&speaker->helper, helper_destroy);
		alarm_set(speaker->retry, NEVER);
		set_problem(speaker, "");
	} else if (!speaker->helper && sd_event_source_get_enabled(speaker->retry, NULL) <= 0) {
		start(speaker);
	}
}

static int on_retry(sd_event_source *source G_GNUC_UNUSED, uint64_t when G_GNUC_UNUSED, void *data)
{
	start(data);
	return 0;
}

struct speaker *speaker_create(sd_event *loop, struct speaker_listener listener)
{
	struct speaker *speaker = g_new(struct speaker, 1);
	*speaker = (struct speaker){loop, listener, .breakdowns = {FIRST_RETRY, LONGEST_RETRY},
				    .retry = alarm_create(loop, on_retry, speaker)};
	return speaker;
}

void speaker_destroy(struct speaker *speaker)
{
	if (!speaker)
		return;
	helper_destroy(speaker->helper);
	sd_event_source_disable_unref(speaker->retry);
	g_free(speaker);
}

void speaker_set_route(struct speaker *speaker, const char *wanted, const char *connector, bool lit)
{
	g_strlcpy(speaker->route.wanted, wanted, sizeof speaker->route.wanted);
	g_strlcpy(speaker->route.connector, connector, sizeof speaker->route.connector);
	speaker->lit = lit;
	tell_route(speaker);
	start_or_stop(speaker);
}

void speaker_hold(struct speaker *speaker, bool hold)
{
	speaker->held = hold;
	start_or_stop(speaker);
}

void speaker_watch(struct speaker *speaker)
{
	int64_t now = clock_now();
	if (!speaker->helper || now - speaker->looked_at < HUNG_AFTER)
		return;
	int64_t before = speaker->cpu_time;
	speaker->cpu_time = helper_cpu_time(speaker->helper);
	speaker->looked_at = now;
	if (before >= 0 && speaker->cpu_time == before)
		break_down(speaker, "vitrine-sound has hung, and is being started again");
}

const char *speaker_problem(const struct speaker *speaker)
{
	return speaker->problem.text[0] ? speaker->problem.text : NULL;
}

const char *speaker_state(const struct speaker *speaker)
{
	if (!speaker->helper || speaker_problem(speaker))
		return "closed";
	return has_audible(speaker, true) ? "playing" : "silent";
}

struct sound_stream *sound_stream_open(struct speaker *speaker, int samples)
{
	struct sound_stream *stream = g_new0(struct sound_stream, 1);
	stream->speaker = speaker;
	stream->samples = samples;
	stream->order.stream = ++speaker->last_id;
	stream->order.clock.volume = 1;
	g_queue_push_tail(&speaker->streams, stream);
	tell(stream, SOUND_OPEN);
	start_or_stop(speaker);
	return stream;
}

void sound_stream_close(struct sound_stream *stream)
{
	if (!stream)
		return;
	tell(stream, SOUND_CLOSE);
	g_queue_remove(&stream->speaker->streams, stream);
	start_or_stop(stream->speaker);
	close(stream->samples);
	g_free(stream);
}

void sound_stream_set_clock(struct sound_stream *stream, const struct sound_clock *clock)
{
	struct speaker *speaker = stream->speaker;
	stream->order.clock = *clock;
	tell(stream, SOUND_CLOCK);
	bool heard = clock->volume > 0 && (clock->playing || stream->heard);
	if (heard != stream->heard)
		speaker->listener.heard(speaker->listener.data, heard);
	stream->heard = heard;
	start_or_stop(speaker);
}
