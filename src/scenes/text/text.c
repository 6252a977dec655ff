/* Words: a label, a clock, a date or a ticker. */
#include "scenes/registry.h"
#include "scenes/text/keys.h"
#include "scenes/text/moment.h"
#include "scenes/text/reel.h"

/* A ticker that is made afresh makes up this much lost time, and so does not jump back. */
#define CATCH_UP (2 * SECOND)
/* While the right time is being printed, the last one stays for no longer than this. */
#define GRACE (2 * SECOND)

enum { MOST_LINES_DESCRIBED = 8, MOST_CHARACTERS_DESCRIBED = 200 };

struct scene {
	const struct layer_env *env;
	struct press *press;
	struct view view;
	struct box covered;
	struct type_style style;

	struct edition *shown;
	struct edition *next; /* on its way, or ready for the coming minute */
	struct moment moment; /* the latest that `shown` was right for */
	struct reel reel;
	bool running;
	struct galley_place resumed; /* until there is a `shown` */
	struct rect extent;
};

static void *create(const struct layer_env *env)
{
	return g_memdup2(&(struct scene){env, press_create(env)}, sizeof(struct scene));
}

static void destroy(void *self)
{
	struct scene *scene = self;
	edition_drop(scene->shown);
	edition_drop(scene->next);
	press_destroy(scene->press);
	g_free(scene);
}

static void configure(void *self, const struct view *view)
{
	struct scene *scene = self;
	scene->view = *view;
	scene->style = text_style(scene->env, view, scene->covered);
}

static double speed_of(const struct scene *scene)
{
	return scene->env->settings->values[TEXT_SPEED].number;
}

static struct galley_place place_of(const struct scene *scene)
{
	return scene->shown ? galley_place(edition_galley(scene->shown), scene->reel.distance)
			    : scene->resumed;
}

static void order(struct scene *scene, int64_t local)
{
	if (edition_is(scene->next, &scene->style, local))
		return;
	edition_drop(scene->next);
	scene->next = edition_order(scene->press, &scene->style, local);
}

static void warn_of_contrast(const struct scene *scene)
{
	const struct layer_env *env = scene->env;
	const struct galley *galley = edition_galley(scene->shown);
	float contrast = color_contrast(galley->style.ink, scene->view.background);
	/* WCAG asks less of large type. */
	float least = galley->size >= 2 * galley->style.readable_size ? LEAST_CONTRAST : 4.5f;
	if (!text_has_background(env) || galley->style.shadow.a > 0 || contrast >= least ||
	    !env->settings->values[TEXT_COLOR].given)
		return;
	struct error error;
	settings_blame(
		env->settings, TEXT_COLOR, &error,
		"the text is hard to read on its background: the contrast is %.1f, and should be %g or more",
		floorf(contrast * 10) / 10, least);
	env->calls->warn(env->host, error.text);
}

/* Puts the next edition in the shown one's place, if it can be drawn there. */
static bool take_next(struct scene *scene)
{
	const struct galley *galley = edition_galley(scene->next);
	if (!galley)
		return false;
	struct reel reel = {galley_distance(galley, place_of(scene)), scene->reel.moved};
	bool ready = reel_fetch(reel, scene->next, speed_of(scene));
	edition_sweep(scene->next);
	if (!ready)
		return false;
	edition_drop(scene->shown);
	scene->shown = g_steal_pointer(&scene->next);
	scene->reel = reel;
	edition_warn(scene->shown);
	warn_of_contrast(scene);
	return true;
}

/* Returns whether it moved. If the worker is late, it waits rather than show a gap. */
static bool move(struct scene *scene, const struct tick *tick, struct layer_status *status)
{
	const struct galley *galley = edition_galley(scene->shown);
	bool resumed = scene->reel.moved && tick->now - scene->reel.moved < CATCH_UP;
	if (tick->shown && !scene->running && !resumed)
		scene->reel.moved = tick->now;
	scene->running = tick->shown;
	struct reel before = scene->reel;
	if (tick->shown) {
		struct reel after = reel_advance(before, galley, tick->now, speed_of(scene));
		if (reel_fetch(after, scene->shown, speed_of(scene))) {
			scene->reel = after;
			status->wake = reel_due(after, galley, tick->now, speed_of(scene));
		} else {
			status->waiting = true;
		}
	}
	if (!tick->shown || status->waiting)
		reel_fetch(before, scene->shown, speed_of(scene));
	edition_sweep(scene->shown);
	return scene->reel.distance != before.distance;
}

/* Whether what is shown may stay up while its successor is printed. */
static bool is_nearly_right(const struct scene *scene, struct moment moment, int64_t wall)
{
	int64_t local = edition_local(scene->shown);
	return local == moment.local || !local ||
	       (wall >= scene->moment.ends && wall - scene->moment.ends < GRACE);
}

static void show(struct scene *scene, const struct tick *tick, struct layer_status *status)
{
	struct moment moment = moment_at(tick->wall, tick->zone, press_step(scene->press));
	bool changed = false, right = edition_is(scene->shown, &scene->style, moment.local);
	if (!right) {
		order(scene, moment.local);
		changed = right = take_next(scene);
	}
	if (!scene->shown) {
		status->state = LAYER_LOADING;
		return;
	}
	changed |= move(scene, tick, status);
	status->waiting |= !right;
	if (right)
		scene->moment = moment;
	if (moment.ends != NEVER)
		status->wake = MIN(status->wake, tick->now + (moment.ends - tick->wall));
	if (right && moment.ends != NEVER)
		order(scene, moment.coming);

	struct rect before = scene->extent;
	scene->extent = is_nearly_right(scene, moment, tick->wall)
				? reel_extent(scene->reel, edition_galley(scene->shown))
				: (struct rect){0};
	if (changed || !rect_equal(before, scene->extent)) {
		damage_add(&status->damage, before);
		damage_add(&status->damage, scene->extent);
	}
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct scene *scene = self;
	if (tick->covered.y != scene->covered.y) {
		scene->covered = tick->covered;
		configure(scene, &scene->view);
	}
	press_begin(scene->press);
	status->state = press_state(scene->press, &status->problem);
	if (status->state == LAYER_READY)
		show(scene, tick, status);
	if (press_state(scene->press, &status->problem) == LAYER_FAILED)
		status->state = LAYER_FAILED;
	else if (status->state == LAYER_LOADING || status->waiting)
		press_await(scene->press);
	status->see_through = true;
	status->extent = scene->extent;
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below G_GNUC_UNUSED)
{
	const struct scene *scene = self;
	if (!rect_empty(scene->extent))
		reel_draw(scene->reel, scene->shown, gfx);
}

static void describe(const void *self, json_t *status)
{
	const struct scene *scene = self;
	if (!scene->shown)
		return;
	const GPtrArray *all = edition_lines(scene->shown);
	guint line = place_of(scene).line;
	json_t *lines = json_array();
	for (guint i = 0; i < MIN(all->len, MOST_LINES_DESCRIBED); i++) {
		char start[4 * MOST_CHARACTERS_DESCRIBED + 1];
		json_array_append_new(lines,
				      json_string(g_utf8_strncpy(start, all->pdata[i],
								 MOST_CHARACTERS_DESCRIBED)));
	}
	json_object_set_new(status, "text",
			    json_pack("{so si sf sI}", "lines", lines, "line", line + 1, "size",
				      round(edition_galley(scene->shown)->size * 8) / 8,
				      "texture_bytes",
				      (json_int_t)edition_texture_bytes(scene->shown)));
}

static GVariant *bookmark(const void *self)
{
	const struct scene *scene = self;
	struct galley_place place = place_of(scene);
	return g_variant_ref_sink(
		g_variant_new("(uudx)", place.line, place.hash, place.along, scene->reel.moved));
}

static void resume(void *self, GVariant *bookmark)
{
	struct scene *scene = self;
	struct galley_place *place = &scene->resumed;
	if (!scene->shown)
		g_variant_get(bookmark, "(uudx)", &place->line, &place->hash, &place->along,
			      &scene->reel.moved);
}

const struct layer_type text_scene = {
	.name = "text",
	.summary = "A label, a clock, a date or a ticker, as large as fits.",
	.params = text_params,
	.worded = true,
	.adapts = true,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.draw = draw,
	.describe = describe,
	.bookmark = bookmark,
	.resume = resume,
};
