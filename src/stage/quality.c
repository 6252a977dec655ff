#include "stage/quality.h"

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "gfx/context.h"
#include "ui/tap.h"

enum { PROBE_SIDE = 512, PROBE_PASSES = 8, MOST_GOVERNORS = 1000 };

struct quality {
	int chosen, first_level;
	struct view view;      /* what does not depend on the level */
	GHashTable *governors; /* by scene name, so that one heavy scene does not cost the others */
};

/* Nanoseconds to blend a million textured pixels; 0 if that cannot be tried. */
static int64_t time_gpu(struct gfx *gfx)
{
	struct texture source = {0}, target = {0};
	struct texture_spec spec = {PROBE_SIDE, PROBE_SIDE, .target = true};
	struct error error;
	int64_t best = 0;
	if (texture_init(&source, gfx, &spec, &error) &&
	    texture_init(&target, gfx, &spec, &error)) {
		/* The first round pays for compiling. */
		for (int round = 0; round < 3; round++) {
			int64_t began = clock_now();
			gfx_target(gfx, &target, BOX_UNIT);
			for (int pass = 0; pass < (round ? PROBE_PASSES : 1); pass++)
				gfx_copy(gfx, &source, BOX_UNIT, BOX_UNIT, BLEND_OVER);
			gfx_finish(gfx);
			int64_t took = clock_now() - began;
			best = round < 2 ? took : MIN(best, took);
		}
	}
	texture_finish(&source, gfx);
	texture_finish(&target, gfx);
	return best * 1000000 / (PROBE_PASSES * PROBE_SIDE * PROBE_SIDE);
}

static int64_t remembered_cost(struct gfx *gfx)
{
	g_autofree char *name = g_strdup_printf("gpu-%08x", g_str_hash(gfx_caps(gfx)->renderer));
	g_autofree char *path = path_in_cache(name);
	struct error ignored;
	g_autofree char *text = text_read(path, name, 1024, &ignored);
	gint64 cost;
	if (text && g_ascii_string_to_signed(text, 10, 1, 1000 * SECOND, &cost, NULL))
		return cost;
	cost = time_gpu(gfx);
	g_autofree char *measured = g_strdup_printf("%" G_GINT64_FORMAT, cost);
	text_write(path, measured, strlen(measured), 0644, &ignored);
	return cost;
}

struct quality *quality_create(void)
{
	struct quality *quality = g_new0(struct quality, 1);
	quality->governors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return quality;
}

void quality_destroy(struct quality *quality)
{
	g_hash_table_unref(quality->governors);
	g_free(quality);
}

void quality_configure(struct quality *quality, struct gfx *gfx, struct rect bounds, int chosen,
		       bool reduce_motion)
{
	bool resized = rect_area(bounds) != rect_area(view_rect(&quality->view));
	quality->chosen = chosen;
	quality->view = (struct view){bounds.width,
				      bounds.height,
				      MIN(bounds.width, bounds.height) / 1080.0f,
				      .background = {0, 0, 0, 1},
				      .reduce_motion = reduce_motion,
				      .floor = bounds.height,
				      .unit = design_unit(bounds.width, bounds.height)};
	if (!resized)
		return;
	g_hash_table_remove_all(quality->governors);
	if (chosen == QUALITY_AUTO)
		quality->first_level =
			governor_first_level(gfx_caps(gfx)->renderer,
					     remembered_cost(gfx) * rect_area(bounds) / 1000000);
}

/* The files of a bare folder are alike, and there may be thousands: they go by their type. */
static const char *governor_key(const struct scene *scene)
{
	const struct show_scene *written = show_scene(scene->show, scene->index);
	return written->file ? zone_type(scene_own(scene))->name : written->name;
}

void quality_meet_scene(const struct quality *quality, struct scene *scene, int64_t now)
{
	const struct governor *known = g_hash_table_lookup(quality->governors, governor_key(scene));
	if (known)
		scene->governor = *known;
	else
		governor_init(&scene->governor, quality->first_level, now);
	governor_rest(&scene->governor, now);
}

void quality_leave_scene(struct quality *quality, const struct scene *scene)
{
	if (g_hash_table_size(quality->governors) > MOST_GOVERNORS)
		g_hash_table_remove_all(quality->governors);
	g_hash_table_insert(quality->governors, g_strdup(governor_key(scene)),
			    g_memdup2(&scene->governor, sizeof scene->governor));
}

struct view quality_view(const struct quality *quality, const struct scene *scene)
{
	static const int levels[] = {[QUALITY_FULL] = LEVEL_FULL,
				     [QUALITY_LIGHT] = LEVEL_LIGHT,
				     [QUALITY_PLAIN] = LEVEL_PLAIN};
	int level = quality->chosen != QUALITY_AUTO ? levels[quality->chosen]
		    : scene                         ? scene->governor.level
						    : quality->first_level;
	struct view view = quality->view;
	view.tier = level_tier(level);
	view.detail = level_detail(level);
	view.reduce_motion |= level == LEVEL_PLAIN;
	return view;
}

const char *quality_name(enum tier tier)
{
	return tier == TIER_FULL ? "full" : tier == TIER_LIGHT ? "light" : "plain";
}

void quality_frame(const struct quality *quality, struct scene *scene, int64_t now, int64_t cost,
		   int64_t refresh, bool undisturbed)
{
	if (quality->chosen != QUALITY_AUTO ||
	    !(governor_frame(&scene->governor, now, cost, refresh) ||
	      (undisturbed && governor_rest(&scene->governor, now))))
		return;
	struct view view = quality_view(quality, scene);
	log_info("scene %s: quality is now %s, at %.0f%% detail", scene->name,
		 quality_name(view.tier), view.detail * 100);
	scene_reconfigure(scene);
}
