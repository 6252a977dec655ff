#include "remote/view.h"

#include <glib.h>
#include <xkbcommon/xkbcommon.h>

#include "base/clock.h"
#include "base/member.h"
#include "control/picture.h"

enum {
	LONGEST_SIDE = 800,
	/* Pictures take one part in this many of the player's time, at most. Someone who is playing
	 * through the view needs more of them than someone who only looks. */
	SHARE_WATCHING = 12,
	SHARE_PLAYING = 4,
	MOST_EVENTS = 256,
	SILENCE_MICROSECONDS = 4000000,
};
#define SHORTEST_GAP (SECOND / 25)
#define PLAYING_LASTS (2 * SECOND)
/* An edit draws more than one frame. After a rest, the last need not wait its turn. */
#define PREVIEW_CREDIT (SECOND / 2)

struct live_view {
	struct player *player;
	int64_t next_picture, playing_until;
	sd_event_source *silence;
	bool held[MAX_POINTERS];
	struct point last[MAX_POINTERS];
};

static const char *const event_names[] = {
	[EVENT_DOWN] = "down",     [EVENT_MOVE] = "move",   [EVENT_UP] = "up",
	[EVENT_CANCEL] = "cancel", [EVENT_HOVER] = "hover", [EVENT_WHEEL] = "wheel",
	[EVENT_KEY] = "key",
};

/* A browser that loses its network in mid-stroke must not leave a finger on the screen. */
static int on_silence(sd_event_source *source, uint64_t now, void *data)
{
	(void)source, (void)now;
	struct live_view *view = data;
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++) {
		if (view->held[pointer])
			player_inject(view->player, (struct event){EVENT_CANCEL, .pointer = pointer,
								   .at = view->last[pointer]});
		view->held[pointer] = false;
	}
	return 0;
}

struct live_view *live_view_create(struct player *player)
{
	struct live_view *view = g_new0(struct live_view, 1);
	view->player = player;
	sd_event_add_time(player_loop(player), &view->silence, CLOCK_MONOTONIC, UINT64_MAX, 0,
			  on_silence, view);
	return view;
}

void live_view_destroy(struct live_view *view)
{
	sd_event_source_disable_unref(view->silence);
	g_free(view);
}

void live_view_watch(struct live_view *view, struct request *request)
{
	json_int_t frame = player_facts(view->player).frames_shown;
	const json_t *after = json_object_get(request->message, "after");
	int64_t start = clock_now();
	json_int_t side = member_whole(request->message, "side");
	if ((after && json_integer_value(after) == frame) ||
	    (!side && start < view->next_picture)) {
		request_answer(request, reply_success(NULL));
		return;
	}
	struct image image;
	struct error error;
	/* An editor's preview is small already, and has no visitors to spare. */
	bool is_preview = player_options(view->player)->preview;
	side = is_preview ? INT_MAX : side > 0 ? MIN(side, LONGEST_SIDE) : LONGEST_SIDE;
	if (!player_capture(view->player, (int)side, &image, &error)) {
		request_answer(request, reply_failure(error.text));
		return;
	}
	int file;
	json_t *reply = picture_reply(&image, &file);
	g_free(image.rgba);
	json_object_set_new(reply, "frame", json_integer(frame));
	int share = is_preview || start < view->playing_until ? SHARE_PLAYING : SHARE_WATCHING;
	int64_t from = is_preview ? MAX(view->next_picture, start - PREVIEW_CREDIT) : start;
	view->next_picture = from + MAX(SHORTEST_GAP, (clock_now() - start) * share);
	request_answer_with_file(request, reply, file);
}

static bool read_event(json_t *description, struct event *event)
{
	const char *type, *key = "";
	int finger = -1, shift = false;
	double x = 0, y = 0, notches = 0;
	if (json_unpack(description, "{ss s?i s?F s?F s?F s?s s?b}", "type", &type, "finger",
			&finger, "x", &x, "y", &y, "notches", &notches, "key", &key, "shift",
			&shift) ||
	    finger < -1 || finger >= MAX_FINGERS)
		return false;
	*event = (struct event){
		/* From the top, where a visitor's fingers are not. */
		.pointer = finger < 0 ? POINTER_MOUSE : MAX_FINGERS - 1 - finger,
		.at = {CLAMP(x, 0, 1), CLAMP(y, 0, 1)},
		.notches = CLAMP(notches, -100, 100),
		.key = xkb_keysym_from_name(key, XKB_KEYSYM_NO_FLAGS),
		.shift = shift,
	};
	for (event->type = 0; event->type < G_N_ELEMENTS(event_names); event->type++)
		if (g_str_equal(type, event_names[event->type]))
			return event->type < EVENT_HOVER || finger < 0;
	return false;
}

/* Requests get lost, and layers are promised whole gestures. */
static bool follows(struct live_view *view, const struct event *event)
{
	bool *held = &view->held[event->pointer], was_held = *held;
	if (event->type == EVENT_WHEEL || event->type == EVENT_KEY)
		return true;
	view->last[event->pointer] = event->at;
	if (event->type == EVENT_DOWN || event->type == EVENT_HOVER) {
		*held |= event->type == EVENT_DOWN;
		return !was_held;
	}
	*held &= event->type == EVENT_MOVE;
	return was_held || (event->type == EVENT_CANCEL && event->pointer == POINTER_MOUSE);
}

void live_view_input(struct live_view *view, struct request *request)
{
	const json_t *events = json_object_get(request->message, "events");
	bool understood = json_is_array(events) && json_array_size(events) <= MOST_EVENTS;
	for (size_t i = 0; understood && i < json_array_size(events); i++) {
		struct event event;
		understood = read_event(json_array_get(events, i), &event);
		if (understood && follows(view, &event))
			player_inject(view->player, event);
	}
	view->playing_until = clock_now() + PLAYING_LASTS;
	sd_event_source_set_time_relative(view->silence, SILENCE_MICROSECONDS);
	sd_event_source_set_enabled(view->silence, SD_EVENT_ONESHOT);
	request_answer(request,
		       understood ? reply_success(NULL)
				  : reply_failure("expected a list of up to 256 input events"));
}
