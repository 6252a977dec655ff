#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "backend/kms/modes.h"
#include "base/clock.h"

#define MODE(width, height, hertz, ...) \
	{ \
		.clock = 4000 * (hertz), .htotal = 2000, .vtotal = 2000, .hdisplay = (width), \
		.vdisplay = (height), .vrefresh = (hertz), __VA_ARGS__ \
	}

static const drmModeModeInfo television[] = {
	MODE(4096, 2160, 24),
	MODE(3840, 2160, 30, .type = DRM_MODE_TYPE_PREFERRED),
	MODE(1920, 1080, 30, .flags = DRM_MODE_FLAG_INTERLACE),
	MODE(1920, 1080, 120),
	MODE(1920, 1080, 60),
	MODE(1920, 1080, 50),
	MODE(1600, 1200, 60),
	MODE(1280, 720, 60),
};
enum { COUNT = G_N_ELEMENTS(television) };

enum { PREFERRED = DRM_MODE_TYPE_PREFERRED, INTERLACED = DRM_MODE_FLAG_INTERLACE };

/* With CTA's and VESA's timings, in the kernel's order: preferred, largest, fastest. */
#define TIMING(width, height, kilohertz, sync_start, sync_end, across, down, ...) \
	{ \
		.clock = (kilohertz), .hdisplay = (width), .hsync_start = (sync_start), \
		.hsync_end = (sync_end), .htotal = (across), .vdisplay = (height), \
		.vtotal = (down), __VA_ARGS__ \
	}

struct screen {
	uint8_t edid[128];
	int width_mm, height_mm;
	drmModeModeInfo modes[16];
};

static const struct screen tv_4k = {
	{[54] = 0x08, 0xe8, 0x00, 0x30, 0xf2, 0x70, 0x5a, 0x80},
	1210,
	680,
	{
		TIMING(3840, 2160, 594000, 4016, 4104, 4400, 2250, .type = PREFERRED),
		TIMING(4096, 2160, 594000, 4184, 4272, 4400, 2250),
		TIMING(4096, 2160, 297000, 4184, 4272, 4400, 2250),
		TIMING(4096, 2160, 297000, 5116, 5204, 5500, 2250),
		TIMING(3840, 2160, 594000, 4896, 4984, 5280, 2250),
		TIMING(3840, 2160, 297000, 4016, 4104, 4400, 2250),
		TIMING(1920, 1080, 297000, 2008, 2052, 2200, 1125),
		TIMING(1920, 1080, 148500, 2008, 2052, 2200, 1125),
		TIMING(1920, 1080, 148352, 2008, 2052, 2200, 1125),
		TIMING(1920, 1080, 74250, 2008, 2052, 2200, 1125, .flags = INTERLACED),
		TIMING(1920, 1080, 148500, 2448, 2492, 2640, 1125),
		TIMING(1920, 1080, 74250, 2008, 2052, 2200, 1125),
		TIMING(1280, 1024, 108000, 1328, 1440, 1688, 1066),
		TIMING(1280, 720, 74250, 1390, 1430, 1650, 750),
	}};

static const struct screen panel_1366 = {
	{[54] = 0x66, 0x21, 0x56, 0xaa, 0x51, 0x00, 0x1e, 0x30},
	410,
	230,
	{
		TIMING(1366, 768, 85500, 1436, 1579, 1792, 798, .type = PREFERRED),
		TIMING(1280, 1024, 108000, 1328, 1440, 1688, 1066),
		TIMING(1440, 900, 106500, 1520, 1672, 1904, 934),
		TIMING(1280, 720, 74250, 1390, 1430, 1650, 750),
		TIMING(1024, 768, 65000, 1048, 1184, 1344, 806),
		TIMING(640, 480, 25175, 656, 752, 800, 525),
	}};

/* What vc4 lets through. A Pi 4 goes past 340 MHz only if config.txt says so. */
struct board {
	int most_kilohertz, max_side;
	bool even_timings, small_gpu;
};

static const struct board pi3 = {162000, 2048, false, true}, pi4 = {340000, 4096, true, true},
			  pi5 = {600000, 7680, false, true}, pc = {600000, 16384},
			  old_pc = {340000, 16384};

enum clue { BY_EDID = 1, BY_MILLIMETRES = 2, BY_BOTH = 3 };

static const char *chosen(const struct screen *screen, struct board board, enum clue clue,
			  int width, int height)
{
	drmModeModeInfo modes[G_N_ELEMENTS(screen->modes)];
	int count = 0;
	for (const drmModeModeInfo *mode = screen->modes; mode->clock; mode++)
		if ((int)mode->clock <= board.most_kilohertz &&
		    !(board.even_timings &&
		      (mode->hdisplay | mode->hsync_start | mode->hsync_end | mode->htotal) & 1))
			modes[count++] = *mode;
	struct mode_wish wish = {
		modes_find(modes, count,
			   &(struct backend_config){.mode_width = width, .mode_height = height}),
		clue & BY_EDID ? screen->edid : NULL,
		clue & BY_MILLIMETRES ? screen->width_mm : 0,
		screen->height_mm,
		board.max_side,
		board.small_gpu};
	g_autoptr(GArray) choices = modes_rank(modes, count, &wish);
	const struct mode_choice *best = (const void *)choices->data;
	static char text[64];
	g_snprintf(text, sizeof text, "%dx%d on %dx%d%s@%.2f", best->width, best->height,
		   best->mode.hdisplay, best->mode.vdisplay,
		   best->mode.flags & INTERLACED ? "i" : "",
		   1 / clock_seconds(mode_period(&best->mode)));
	return text;
}

static void a_4k_television_gets_1080p60_from_every_pi(void **state G_GNUC_UNUSED)
{
	const struct board boards[] = {pi3, pi4, pi5, old_pc};
	for (size_t i = 0; i < G_N_ELEMENTS(boards); i++)
		for (enum clue clue = BY_EDID; clue <= BY_BOTH; clue++)
			assert_string_equal(chosen(&tv_4k, boards[i], clue, 0, 0),
					    "1920x1080 on 1920x1080@60.00");
	assert_string_equal(chosen(&tv_4k, pc, BY_BOTH, 0, 0), "3840x2160 on 3840x2160@60.00");
	assert_string_equal(chosen(&tv_4k, pi4, BY_BOTH, 3840, 2160),
			    "3840x2160 on 3840x2160@30.00");
	assert_string_equal(chosen(&tv_4k, pi5, BY_BOTH, 1280, 720), "1280x720 on 1280x720@60.00");
}

static void a_panel_whose_own_mode_is_refused_keeps_its_shape(void **state G_GNUC_UNUSED)
{
	assert_string_equal(chosen(&panel_1366, pi3, BY_BOTH, 0, 0), "1366x768 on 1366x768@59.79");
	for (enum clue clue = BY_EDID; clue <= BY_BOTH; clue++)
		assert_string_equal(chosen(&panel_1366, pi4, clue, 0, 0),
				    "1280x720 on 1280x720@60.00");
}

static void a_large_panel_is_scaled_before_it_is_stretched(void **state G_GNUC_UNUSED)
{
	const struct screen large = {.modes = {MODE(2560, 1600, 60), MODE(1024, 768, 60)}};
	assert_string_equal(chosen(&large, (struct board){1e6, 2048}, 0, 0, 0),
			    "2048x1280 on 2560x1600@60.00");
	assert_string_equal(chosen(&large, pi4, 0, 0, 0), "1821x1138 on 2560x1600@60.00");
	const struct screen upright = {.modes = {MODE(1080, 1920, 60), MODE(1024, 768, 60)}};
	assert_string_equal(chosen(&upright, pi4, 0, 0, 0), "1080x1920 on 1080x1920@60.00");
}

static void a_plane_that_cannot_scale_still_has_a_mode_to_try(void **state G_GNUC_UNUSED)
{
	const drmModeModeInfo only = MODE(1200, 1920, 60, .type = PREFERRED);
	g_autoptr(GArray) choices =
		modes_rank(&only, 1, &(struct mode_wish){.max_side = 4096, .small_gpu = true});
	assert_int_equal(choices->len, 2);
	assert_int_equal(g_array_index(choices, struct mode_choice, 1).height, 1920);
}

static const drmModeModeInfo *named(int width, int height, int hertz)
{
	return modes_find(television, COUNT,
			  &(struct backend_config){
				  .mode_width = width, .mode_height = height, .mode_hz = hertz});
}

static void a_named_mode_is_progressive_and_near_sixty(void **state G_GNUC_UNUSED)
{
	assert_ptr_equal(named(1920, 1080, 0), &television[4]);
	assert_ptr_equal(named(1920, 1080, 60), &television[4]);
	assert_int_equal(mode_period(named(1920, 1080, 50)), 20 * MILLISECOND);
	assert_null(named(1920, 1080, 75));
	assert_null(named(0, 0, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_4k_television_gets_1080p60_from_every_pi),
		cmocka_unit_test(a_panel_whose_own_mode_is_refused_keeps_its_shape),
		cmocka_unit_test(a_large_panel_is_scaled_before_it_is_stretched),
		cmocka_unit_test(a_plane_that_cannot_scale_still_has_a_mode_to_try),
		cmocka_unit_test(a_named_mode_is_progressive_and_near_sixty),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
