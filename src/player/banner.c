#include "player/banner.h"

#include "base/alarm.h"
#include "ui/overlays.h"

#define PROBLEM_LASTS (30 * SECOND)

struct banner {
	struct stage *stage;
	struct frames *frames;
	sd_event_source *read; /* runs while it shows a problem */
};

static int on_read(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *banner)
{
	banner_show(banner, NULL, -1);
	return 0;
}

struct banner *banner_create(sd_event *loop, struct stage *stage, struct frames *frames)
{
	struct banner *banner = g_new(struct banner, 1);
	*banner = (struct banner){stage, frames, alarm_create(loop, on_read, banner)};
	return banner;
}

void banner_destroy(struct banner *banner)
{
	if (banner)
		sd_event_source_disable_unref(banner->read);
	g_free(banner);
}

void banner_show(struct banner *banner, const char *text, float progress)
{
	alarm_set(banner->read, NEVER);
	if (stage_is_open(banner->stage))
		notice_set_banner(stage_overlay(banner->stage, ROLE_NOTICE), text, progress);
	frames_request(banner->frames);
}

void banner_show_problem(struct banner *banner, const char *problem)
{
	banner_show(banner, problem, -1);
	alarm_set(banner->read, clock_now() + PROBLEM_LASTS);
}

void banner_drop_problem(struct banner *banner)
{
	if (sd_event_source_get_enabled(banner->read, NULL) > 0)
		banner_show(banner, NULL, -1);
}
