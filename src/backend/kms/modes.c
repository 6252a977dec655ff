#include "backend/kms/modes.h"

#include <math.h>

#include "base/clock.h"

static bool interlaced(const drmModeModeInfo *mode)
{
	return mode->flags & DRM_MODE_FLAG_INTERLACE;
}

int64_t mode_period(const drmModeModeInfo *mode)
{
	if (!mode->clock || !mode->htotal || !mode->vtotal)
		return SECOND / 60;
	int64_t period = (int64_t)mode->htotal * mode->vtotal * MILLISECOND / mode->clock;
	return interlaced(mode) ? period / 2 : period;
}

static double hertz_from(const drmModeModeInfo *mode, int hertz)
{
	return fabs(1 / clock_seconds(mode_period(mode)) - hertz);
}

const drmModeModeInfo *modes_find(const drmModeModeInfo *modes, int count,
				  const struct backend_config *config)
{
	const drmModeModeInfo *best = NULL;
	double least = INFINITY;
	for (const drmModeModeInfo *mode = modes; mode < modes + count; mode++) {
		double miss = hertz_from(mode, config->mode_hz ? config->mode_hz : 60);
		if (mode->hdisplay != config->mode_width || mode->vdisplay != config->mode_height ||
		    (config->mode_hz && miss >= 1))
			continue;
		miss += interlaced(mode) ? 100 : 0;
		if (miss < least) {
			least = miss;
			best = mode;
		}
	}
	return best;
}

const drmModeModeInfo *modes_preferred(const drmModeModeInfo *modes, int count)
{
	for (int i = 0; i < count; i++)
		if (modes[i].type & DRM_MODE_TYPE_PREFERRED)
			return &modes[i];
	return modes; /* the kernel lists the largest first */
}

/* The panel's own pixels, or a guess at them that has its shape. */
struct panel {
	double width, height;
};

/* A driver drops the modes that it cannot send, even the preferred one; the EDID still has it. */
static struct panel panel_of(const drmModeModeInfo *modes, int count, const struct mode_wish *wish)
{
	enum { FIRST_TIMING = 54 };
	const drmModeModeInfo *best = wish->named ? wish->named : modes_preferred(modes, count);
	if (wish->named || best->type & DRM_MODE_TYPE_PREFERRED)
		return (struct panel){best->hdisplay, best->vdisplay};
	const uint8_t *timing = wish->edid ? wish->edid + FIRST_TIMING : NULL;
	if (timing && (timing[0] || timing[1])) {
		int width = timing[2] | (timing[4] & 0xf0) << 4;
		int height = (timing[5] | (timing[7] & 0xf0) << 4) << (timing[17] >> 7);
		if (width && height)
			return (struct panel){width, height};
	}
	if (wish->width_mm > 0 && wish->height_mm > 0)
		return (struct panel){best->hdisplay,
				      (double)best->hdisplay * wish->height_mm / wish->width_mm};
	return (struct panel){best->hdisplay, best->vdisplay};
}

static bool is_smooth(const drmModeModeInfo *mode)
{
	return mode_period(mode) < SECOND / 49;
}

/* The screen's shape comes first, and then smooth motion. After those, more pixels are better, up
 * to the screen's own, and so is a rate near 60 Hz. */
static double merit_of(const struct mode_choice *choice, struct panel panel, bool named)
{
	const drmModeModeInfo *mode = &choice->mode;
	bool scaled = choice->width < mode->hdisplay;
	bool own = mode->type & DRM_MODE_TYPE_PREFERRED && is_smooth(mode) && !interlaced(mode);
	double size = mode->hdisplay * mode->vdisplay / panel.width / panel.height;
	if (!scaled && (named || (own && size == 1)))
		return 2;
	double stretch = fabs(log(mode->hdisplay * panel.height / mode->vdisplay / panel.width));
	double share = choice->width * choice->height / panel.width / panel.height;
	double merit = share <= 1.01 ? share : 0.1 / share;
	merit *= stretch < 0.03 ? 1 : 1e-6 / stretch;
	merit *= is_smooth(mode) ? 1 : 1e-2;
	merit *= interlaced(mode) ? 0.25 : 1;
	/* Scaling in the plane costs memory traffic that a smaller mode does not, and then the
	 * screen had better not scale it again. */
	merit *= !scaled ? 1 : size == 1 ? 0.75 : 0.5;
	return merit / (1 + hertz_from(mode, 60) / 20);
}

static int by_merit(const void *a, const void *b)
{
	const struct mode_choice *first = a, *second = b;
	return (first->merit < second->merit) - (first->merit > second->merit);
}

static struct mode_choice fitted(const drmModeModeInfo *mode, const struct mode_wish *wish,
				 bool to_1080p)
{
	int width = mode->hdisplay, height = mode->vdisplay;
	double scale = fmin(1, (double)wish->max_side / MAX(width, height));
	if (to_1080p)
		scale = fmin(scale, sqrt(1920.0 * 1080 / width / height));
	return (struct mode_choice){*mode, (int)(width * scale + 1e-6),
				    (int)(height * scale + 1e-6)};
}

GArray *modes_rank(const drmModeModeInfo *modes, int count, const struct mode_wish *wish)
{
	GArray *choices = g_array_new(false, false, sizeof(struct mode_choice));
	struct panel panel = panel_of(modes, count, wish);
	for (const drmModeModeInfo *mode = modes; mode < modes + count; mode++) {
		struct mode_choice choice =
			fitted(mode, wish, wish->small_gpu && mode != wish->named);
		choice.merit = merit_of(&choice, panel, mode == wish->named);
		g_array_append_val(choices, choice);
		/* Not every plane scales, and a slow picture is better than none. */
		struct mode_choice larger = fitted(mode, wish, false);
		larger.merit = choice.merit / 10;
		if (larger.width > choice.width)
			g_array_append_val(choices, larger);
	}
	g_array_sort(choices, by_merit);
	return choices;
}
