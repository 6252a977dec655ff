/* The appliance's backend. Whatever happens (hotplug, a refused commit, closing time), the answer
 * is the same: once no frame is in flight, review() looks at the world afresh. */
#include <errno.h>
#include <string.h>

#include "backend/kms/backlight.h"
#include "backend/kms/node.h"
#include "backend/kms/renderer.h"
#include "backend/kms/search.h"
#include "backend/kms/seat.h"
#include "backend/kms/swapchain.h"
#include "backend/kms/vt.h"
#include "base/alarm.h"
#include "base/backoff.h"
#include "base/log.h"

#define BUSY_RETRY (2 * MILLISECOND)
/* For changes that send no event: a master that lets go, a TV whose modes come late. */
#define LOOK_AGAIN (2 * SECOND)
enum { SECOND_LOOKS = 5 };

struct kms {
	struct backend base;
	sd_event *loop;
	struct backend_config config;
	char *wanted_output;
	struct backend_listener listener;

	struct udev *udev;
	struct node_watch *hotplug;
	sd_event_source *card_events, *review_alarm, *frame_alarm, *greeting;
	struct seat *seat;
	struct vt vt;

	struct card card;
	struct swapchain *swapchain;
	int render_nodes; /* that there were when it was made */
	struct route route;
	uint32_t favourite; /* the first real screen used: it gets the show back after standby */
	struct mode_choice choice;
	unsigned refusals; /* how many choices, best first, the driver has turned down */
	int second_looks;
	bool powered, backlight_off;
	bool started; /* the route is lit in this mode, so a flip will do */
	bool review_due, lost;
	struct error problem;
	struct output announced;

	enum { FRAME_NONE, FRAME_BUSY, FRAME_FLIPPING, FRAME_OVER } frame;
	struct shot on_screen, committed, queued;
	struct swap_image *surface; /* the last that was drawn */
	int64_t shown_at;
	int ended; /* frames that the player has not yet heard of */
	struct backoff plane_refusals;
	int64_t planes_again;
};

static void review_soon(void *data)
{
	struct kms *kms = data;
	alarm_set(kms->review_alarm, 0);
}

static void end_frame(struct kms *kms, bool shown, int64_t time)
{
	if (shown)
		shot_move(&kms->on_screen, &kms->committed);
	shot_release(&kms->committed);
	/* Drivers with no vertical blank flip at once, and would have us draw flat out. */
	int64_t refresh = kms->base.output.refresh;
	bool too_soon = time < kms->shown_at + refresh / 2;
	kms->shown_at = too_soon ? kms->shown_at + refresh : time;
	kms->frame = FRAME_OVER;
	alarm_set(kms->frame_alarm, kms->shown_at);
}

static void drop_frame(struct kms *kms, int cause)
{
	/* Losing the card to another program is no fault of the mode. */
	bool refused = cause != EACCES && cause != ENODEV;
	if (refused && kms->started && planes_are_composed(&kms->committed.planes)) {
		/* The last picture stays up, and GL takes over. */
		log_problem("%s refused planes that it had accepted: %s", kms->route.name,
			    strerror(cause));
		kms->planes_again = clock_now() + backoff_fail(&kms->plane_refusals, clock_now());
	} else {
		if (refused)
			log_problem("%s refused %dx%d: %s", kms->route.name,
				    kms->choice.mode.hdisplay, kms->choice.mode.vdisplay,
				    strerror(cause));
		kms->refusals += refused && !kms->started;
		kms->started = false;
	}
	kms->review_due = true;
	kms->announced.active = false; /* so that the frame is drawn again */
	end_frame(kms, false, clock_now());
}

static void commit(struct kms *kms)
{
	int result = kms->started ? route_flip(&kms->route, &kms->card, &kms->choice,
					       &kms->committed, kms->on_screen.planes.count, kms)
				  : route_start(&kms->route, &kms->card, &kms->choice,
						kms->config.range, &kms->committed);
	if (result == -EBUSY) {
		kms->frame = FRAME_BUSY;
		alarm_set(kms->frame_alarm, clock_now() + BUSY_RETRY);
	} else if (result < 0) {
		drop_frame(kms, -result);
	} else if (kms->started) {
		kms->frame = FRAME_FLIPPING;
	} else {
		kms->started = true;
		log_info("showing %dx%d at %u Hz on %s of %s", kms->choice.width,
			 kms->choice.height, kms->choice.mode.vrefresh, kms->route.name,
			 kms->card.path);
		end_frame(kms, true, clock_now());
	}
}

static void on_flip(int fd G_GNUC_UNUSED, unsigned sequence G_GNUC_UNUSED, unsigned seconds,
		    unsigned microseconds, void *data)
{
	struct kms *kms = data;
	int64_t time = seconds * SECOND + microseconds * INT64_C(1000), now = clock_now();
	if (kms->frame != FRAME_FLIPPING)
		return;
	if (planes_are_composed(&kms->committed.planes))
		backoff_recover(&kms->plane_refusals, now);
	end_frame(kms, true, time > 0 && time < now ? time : now);
}

static int on_card_event(sd_event_source *source G_GNUC_UNUSED, int fd,
			 uint32_t events G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	drmHandleEvent(fd, &(drmEventContext){.version = 2, .page_flip_handler = on_flip});
	return 0;
}

static void release_shots(struct kms *kms)
{
	shot_release(&kms->on_screen);
	shot_release(&kms->committed);
	shot_release(&kms->queued);
	g_clear_pointer(&kms->surface, swap_image_release);
}

static void release_card(struct kms *kms)
{
	release_shots(kms);
	kms->card_events = sd_event_source_disable_unref(kms->card_events);
	g_clear_pointer(&kms->swapchain, swapchain_destroy);
	route_finish(&kms->route);
	card_close(&kms->card);
	kms->started = false;
}

/* The card is let go only at the end, since other threads may yet be using its context. */
static void lose_card(struct kms *kms)
{
	log_problem("leaving %s", kms->card.path);
	kms->base.output.active = kms->base.output.has_context = false;
	kms->lost = true;
	kms->listener.lost(kms->listener.data);
}

static bool adopt_card(struct kms *kms, struct search *search)
{
	if (kms->swapchain) {
		route_finish(&search->route);
		card_close(&search->card);
		lose_card(kms);
		return false;
	}
	kms->card = search->card;
	kms->route = search->route;
	kms->favourite = 0;
	kms->render_nodes = renderer_count_nodes();
	kms->swapchain = swapchain_create(&kms->card, kms->route.planes[0].id, &kms->problem);
	if (!kms->swapchain) {
		release_card(kms);
		return false;
	}
	card_open_buffers(&kms->card);
	kms->base.output.scanout = (struct buffer_maker){
		card_plane_takes(&kms->card, kms->route.planes[0].id, DRM_FORMAT_NV12)
			? card_make_buffer
			: NULL,
		&kms->card};
	sd_event_add_io(kms->loop, &kms->card_events, kms->card.fd, EPOLLIN, on_card_event, kms);
	sd_event_source_set_priority(kms->card_events, FLIP_PRIORITY);
	return true;
}

static void hold_console(struct kms *kms, bool hold)
{
	seat_grab_keyboards(kms->seat, hold);
	if (hold)
		vt_take(&kms->vt);
	else
		vt_restore(&kms->vt);
}

static bool card_present(const struct kms *kms)
{
	g_autoptr(drmModeRes) resources = drmModeGetResources(kms->card.fd);
	return resources != NULL;
}

static bool has_gained_a_gpu(const struct kms *kms)
{
	return !renderer_check(&(struct error){0}) && renderer_count_nodes() > kms->render_nodes;
}

/* On the card that is held, or else on another. */
static bool find_route(struct kms *kms, bool phantoms)
{
	struct route_wish wish = {kms->wanted_output, kms->favourite, phantoms};
	if (kms->swapchain && route_find(&kms->route, &kms->card, &wish))
		return true;
	struct search search;
	wish.favourite = 0;
	bool found = search_cards(&search, &wish, &kms->card);
	hold_console(kms, search.free_card);
	kms->problem = search.error;
	return found && adopt_card(kms, &search);
}

/* A TV in standby looks unplugged, so the card and its GL context are kept meanwhile. */
static bool find_screen(struct kms *kms)
{
	route_finish(&kms->route);
	if (kms->swapchain && (!card_present(kms) || has_gained_a_gpu(kms))) {
		lose_card(kms);
		return false;
	}
	if (kms->swapchain) {
		bool ours = card_claim(&kms->card, &kms->problem);
		hold_console(kms, ours);
		if (!ours)
			return false;
	}
	/* A phantom does not stand in for a real screen that sleeps. */
	bool any_will_do = !kms->favourite && !kms->wanted_output;
	if (!find_route(kms, false) && !(any_will_do && !kms->lost && find_route(kms, true)))
		return false;
	kms->problem.text[0] = '\0';
	if (!kms->favourite && !kms->route.phantom)
		kms->favourite = kms->route.connector->connector_id;
	return true;
}

static GArray *rank_modes(struct kms *kms)
{
	const struct backend_config *config = &kms->config;
	const drmModeConnector *screen = kms->route.connector;
	if (config->mode_width && !modes_find(screen->modes, screen->count_modes, config))
		error_set(
			&kms->problem,
			"display.mode: %s has no such mode of %dx%d; \"vitrine devices\" lists those it has",
			kms->route.name, config->mode_width, config->mode_height);
	return connector_rank_modes(&kms->card, screen, config, swapchain_max_side(kms->swapchain),
				    renderer_is_a_pis());
}

/* Only the first real commit tells whether the plane scales and the link carries the mode. */
static bool choose_mode(struct kms *kms)
{
	g_autoptr(GArray) choices = rank_modes(kms);
	if (kms->refusals >= choices->len) {
		kms->refusals = 0;
		return error_set(&kms->problem, "the driver refuses every mode of %s",
				 kms->route.name);
	}
	const struct mode_choice *choice =
		&g_array_index(choices, struct mode_choice, kms->refusals);
	struct output *output = &kms->base.output;
	if (memcmp(&choice->mode, &kms->choice.mode, sizeof choice->mode) != 0 ||
	    strcmp(output->name, kms->route.name) != 0 || route_broken(&kms->route, &kms->card))
		kms->started = false;
	if (choice->width != output->width || choice->height != output->height)
		release_shots(kms);
	kms->choice = *choice;
	g_strlcpy(output->name, kms->route.name, sizeof output->name);
	output->connector = (struct connector_id){atoi(strpbrk(kms->card.path, "0123456789")),
						  kms->route.connector->connector_id};
	output->width = choice->width;
	output->height = choice->height;
	output->panel_width = choice->mode.hdisplay;
	output->panel_height = choice->mode.vdisplay;
	output->refresh = mode_period(&choice->mode);
	return swapchain_resize(kms->swapchain, choice->width, choice->height, &kms->problem);
}

static void switch_backlight(struct kms *kms, bool on)
{
	if (kms->backlight_off == on)
		backlight_set(on);
	kms->backlight_off = !on;
}

static void look_again(struct kms *kms, bool has_screen)
{
	int64_t when = NEVER;
	if (!has_screen)
		when = clock_now() + LOOK_AGAIN;
	else if (route_doubtful(&kms->route) && kms->second_looks < SECOND_LOOKS)
		when = clock_now() + (LOOK_AGAIN << kms->second_looks++);
	alarm_set(kms->review_alarm, when);
}

static void state_problem(struct kms *kms)
{
	struct output *output = &kms->base.output;
	struct error renderer = {0};
	if (kms->swapchain)
		renderer_check(&renderer);
	const char *parts[] = {kms->problem.text, renderer.text, seat_problem(kms->seat)};
	char text[sizeof output->problem] = "";
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		if (*text && *parts[i])
			g_strlcat(text, "; ", sizeof text);
		g_strlcat(text, parts[i], sizeof text);
	}
	if (*text && strcmp(text, output->problem) != 0)
		log_problem("%s", text);
	g_strlcpy(output->problem, text, sizeof output->problem);
}

static void survey(struct kms *kms)
{
	kms->problem.text[0] = '\0';
	bool has_screen = find_screen(kms) && choose_mode(kms);
	if (kms->lost)
		return;
	if (!kms->powered && kms->swapchain)
		routes_stop(&kms->card);
	if (has_screen && route_built_in(&kms->route))
		switch_backlight(kms, kms->powered);
	kms->base.output.has_context = kms->swapchain != NULL;
	kms->base.output.active = has_screen && kms->powered;
	kms->started &= kms->base.output.active;
	state_problem(kms);
	look_again(kms, has_screen);
}

static void announce(struct kms *kms)
{
	const struct output *now = &kms->base.output, *before = &kms->announced;
	bool needs_frame = now->active && !kms->started;
	if (!needs_frame && now->active == before->active &&
	    now->has_context == before->has_context && strcmp(now->problem, before->problem) == 0)
		return;
	kms->announced = *now;
	kms->listener.output_changed(kms->listener.data);
}

static int on_greeting(sd_event_source *source G_GNUC_UNUSED, void *kms)
{
	announce(kms);
	return 0;
}

static void review(struct kms *kms)
{
	/* A flip on a card that has gone may never be answered. */
	if (kms->frame == FRAME_FLIPPING && !card_present(kms))
		drop_frame(kms, ENODEV);
	kms->review_due = kms->frame != FRAME_NONE;
	if (kms->review_due || kms->lost)
		return;
	survey(kms);
	if (!kms->lost)
		announce(kms);
}

static int on_review_alarm(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
			   void *kms)
{
	review(kms);
	return 0;
}

static int on_frame_alarm(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
			  void *data)
{
	struct kms *kms = data;
	if (kms->frame == FRAME_BUSY) {
		commit(kms);
		return 0;
	}
	kms->frame = FRAME_NONE;
	kms->ended++;
	int64_t shown_at = kms->shown_at;
	bool follows = kms->queued.planes.count > 0;
	bool next_ready = follows && swapchain_passed_mark(kms->swapchain);
	if (follows) {
		shot_move(&kms->committed, &kms->queued);
		if (kms->started)
			commit(kms);
		else
			end_frame(kms, false, clock_now());
	}
	/* Before the player hears of it, or a show in motion would never leave a gap. */
	if (kms->review_due && follows)
		return 0;
	if (kms->review_due)
		review(kms);
	for (; kms->ended > 0; kms->ended--)
		kms->listener.frame_done(kms->listener.data, shown_at, next_ready);
	return 0;
}

/* The event seldom says what changed. */
static void on_hotplug(void *data, struct udev_device *device G_GNUC_UNUSED)
{
	struct kms *kms = data;
	kms->refusals = kms->second_looks = 0;
	review_soon(kms);
}

static void kms_destroy(struct backend *backend)
{
	struct kms *kms = (struct kms *)backend;
	switch_backlight(kms, true);
	/* The kernel shows its console again when the card is closed. */
	release_card(kms);
	vt_restore(&kms->vt);
	seat_destroy(kms->seat);
	sd_event_source_disable_unref(kms->greeting);
	sd_event_source_disable_unref(kms->review_alarm);
	sd_event_source_disable_unref(kms->frame_alarm);
	node_watch_destroy(kms->hotplug);
	udev_unref(kms->udev);
	g_free(kms->wanted_output);
	g_free(kms);
}

static struct backend *kms_create(sd_event *loop, const struct backend_config *config,
				  const struct backend_listener *listener, struct error *error)
{
	struct kms *kms = g_new(struct kms, 1);
	*kms = (struct kms){
		.base = {&kms_backend,
			 {.refresh = SECOND / 60,
			  .shows_cursor = true,
			  .queues = true,
			  .has_planes = true}},
		.loop = loop,
		.config = *config,
		.wanted_output = g_strdup(config->output),
		.listener = *listener,
		.udev = udev_new(),
		.review_alarm = alarm_create(loop, on_review_alarm, kms),
		.frame_alarm = alarm_create(loop, on_frame_alarm, kms),
		.card = CARD_NONE,
		.plane_refusals = {10 * SECOND, 3600 * SECOND},
		.powered = true,
	};
	sd_event_source_set_priority(kms->frame_alarm, FLIP_PRIORITY);
	kms->hotplug = node_watch_create(loop, kms->udev, "drm", on_hotplug, kms);
	kms->seat = seat_create(loop, kms->udev, &kms->listener, review_soon, kms, error);
	if (!kms->seat) {
		kms_destroy(&kms->base);
		return NULL;
	}
	survey(kms);
	sd_event_add_defer(loop, &kms->greeting, on_greeting, kms);
	return &kms->base;
}

static void kms_read_input(struct backend *backend)
{
	seat_read(((struct kms *)backend)->seat);
}

static struct surface kms_acquire(struct backend *backend)
{
	return (struct surface){.age = swapchain_age(((struct kms *)backend)->swapchain)};
}

/* A mode is set with the surface alone, so that a refusal is known to be the mode's. */
static bool kms_test(struct backend *backend, const struct planes *planes)
{
	const struct kms *kms = (struct kms *)backend;
	return kms->started && clock_now() >= kms->planes_again &&
	       route_test(&kms->route, &kms->card, &kms->choice,
			  &(struct shot){*planes, kms->surface}) == 0;
}

static void kms_present(struct backend *backend, const struct planes *planes, bool drawn)
{
	struct kms *kms = (struct kms *)backend;
	if (drawn) {
		struct swap_image *image = swapchain_swap(kms->swapchain);
		swap_image_release(kms->surface);
		kms->surface = image;
	}
	if (kms->frame == FRAME_NONE) {
		kms->committed = shot_hold(planes, kms->surface);
		commit(kms);
	} else {
		kms->queued = shot_hold(planes, kms->surface);
		swapchain_mark(kms->swapchain);
	}
}

static void kms_set_power(struct backend *backend, bool on)
{
	struct kms *kms = (struct kms *)backend;
	if (on != kms->powered)
		review_soon(kms);
	kms->powered = on;
}

static void kms_list_touch_devices(const struct backend *backend, json_t *names)
{
	seat_list_touch_devices(((const struct kms *)backend)->seat, names);
}

const struct backend_type kms_backend = {
	.name = "kms",
	.create = kms_create,
	.destroy = kms_destroy,
	.read_input = kms_read_input,
	.test = kms_test,
	.acquire = kms_acquire,
	.present = kms_present,
	.set_power = kms_set_power,
	.list_touch_devices = kms_list_touch_devices,
};
