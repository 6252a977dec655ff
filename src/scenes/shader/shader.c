/* A user's own fragment shader, over the whole view. */
#include <glib.h>
#include <math.h>

#include "gfx/warmth.h"
#include "media/picture.h"
#include "scenes/registry.h"
#include "scenes/shader/fragment.h"
#include "scenes/shader/uniforms.h"

enum { SHADER, IMAGE, BASE, SCALE, SPEED, LOOP };
enum { MOST_PICTURE_SIDE = 4096 };

/* Seconds after which the clock starts again, before a float's steps would show. Both are whole
 * numbers and all but whole turns, so that fract() and sin() of the time pass over the seam. */
#define LOOP_FP32 7100.0
#define LOOP_FP16 44.0

static const struct param params[] = {
	[SHADER] = {"shader", PARAM_FILE, NULL, "The fragment shader.", PARAM_REQUIRED},
	[IMAGE] = {"image", PARAM_FILE, NULL, "The picture in uRevealImage, iChannel0 and u_tex0."},
	[BASE] = {"base", PARAM_FILE, NULL, "The picture in uBaseImage, iChannel1 and u_tex1."},
	[SCALE] =
		{"scale", PARAM_NUMBER, "1",
		 "The shader's resolution as a fraction of the screen's; 0.5 is a quarter of the work.",
		 PARAM_LIVE, 0.05, 1},
	[SPEED] = {"speed", PARAM_NUMBER, "1", "How fast the shader's clock runs.", PARAM_PANEL, 0,
		   4, .label = "Speed"},
	[LOOP] =
		{"loop", PARAM_DURATION, NULL,
		 "When the shader's clock starts again from 0; left out, after 7100s, or 44s on an fp16 GPU.",
		 PARAM_LIVE},
	{0},
};

struct shader {
	const struct layer_env *env;
	const struct value *values;
	struct view view;
	bool failed;
	struct error problem;

	struct fragment *fragment;
	bool tried, rehearsed;
	struct picture *pictures[CHANNEL_COUNT]; /* until they have been copied */
	struct program *straighten;
	struct texture target; /* none if it draws straight to the screen */

	struct uniforms uniforms;
	bool reads_clock, reads_pointer;
	double seconds;
	int64_t last_update;
	bool running, touched, click_drawn, stale;
};

/* With one picture, both channels show it. */
static int key_for(const struct shader *shader, int channel)
{
	return (channel == CHANNEL_BASE || !shader->values[IMAGE].path) && shader->values[BASE].path
		       ? BASE
		       : IMAGE;
}

static void *shader_create(const struct layer_env *env)
{
	struct shader *shader = g_new0(struct shader, 1);
	shader->env = env;
	shader->values = env->settings->values;
	const struct value *file = &shader->values[SHADER];
	shader->fragment = fragment_load(env->gfx, file->path, file->text);
	for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
		struct picture_spec spec = {shader->values[key_for(shader, channel)].path,
					    MOST_PICTURE_SIDE, MOST_PICTURE_SIDE, PICTURE_WHOLE};
		if (!spec.path)
			continue;
		shader->pictures[channel] = picture_request(env->media, &spec);
		shader->straighten = program_get(env->gfx, "straighten");
	}
	return shader;
}

static void shader_destroy(void *self)
{
	struct shader *shader = self;
	struct gfx *gfx = shader->env->gfx;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
		picture_release(shader->pictures[channel]);
		texture_finish(&shader->uniforms.upright[channel], gfx);
		texture_finish(&shader->uniforms.flipped[channel], gfx);
	}
	texture_finish(&shader->target, gfx);
	fragment_release(shader->fragment);
	g_free(shader);
}

static void make_texture(struct shader *shader, struct texture *texture, struct texture_spec spec)
{
	struct error error;
	spec.target = spec.smooth = true;
	if (texture_init(texture, shader->env->gfx, &spec, &error))
		return;
	settings_blame(shader->env->settings, SHADER, &shader->problem, "%s", error.text);
	shader->failed = true;
}

static void shader_configure(void *self, const struct view *view)
{
	struct shader *shader = self;
	struct uniforms *uniforms = &shader->uniforms;
	shader->view = *view;
	shader->stale = true;
	if (shader->failed || !shader->tried)
		return;
	float scale = shader->values[SCALE].number;
	/* One that is drawn only once can take its time. */
	if (shader->reads_clock || shader->reads_pointer)
		scale = fminf(scale, view->tier == TIER_FULL ? 1 : 0.5f) * view->detail;
	bool direct = scale == 1 && !shader->fragment->derivatives;
	if (!direct)
		scale = fminf(scale, (float)gfx_caps(shader->env->gfx)->max_texture /
					     MAX(view->width, view->height));
	uniforms->view_width = view->width;
	uniforms->view_height = view->height;
	uniforms->width = MAX(1, (int)lroundf(view->width * scale));
	uniforms->height = MAX(1, (int)lroundf(view->height * scale));
	if (direct)
		texture_finish(&shader->target, shader->env->gfx);
	else if (shader->target.width != uniforms->width ||
		 shader->target.height != uniforms->height)
		make_texture(shader, &shader->target,
			     (struct texture_spec){uniforms->width, uniforms->height});
}

static bool shader_event(void *self, const struct event *event)
{
	struct shader *shader = self;
	bool used = uniforms_follow(&shader->uniforms, event);
	shader->touched |= used;
	return used && event->type != EVENT_HOVER;
}

static bool pictures_have_arrived(struct shader *shader)
{
	bool arrived = true;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
		const struct picture *picture = shader->pictures[channel];
		arrived &= !picture || picture_state(picture) == PICTURE_READY;
		if (!picture || picture_state(picture) != PICTURE_FAILED)
			continue;
		settings_blame(shader->env->settings, key_for(shader, channel), &shader->problem,
			       "%s", picture_problem(picture));
		shader->failed = true;
	}
	return arrived;
}

/* Offline it is the first day of 2000, so that every render is the same. */
static void read_date(struct shader *shader)
{
	g_autoptr(GDateTime) now = shader->env->offline ? g_date_time_new_utc(2000, 1, 1, 0, 0, 0)
							: g_date_time_new_now_local();
	float *date = shader->uniforms.date;
	date[0] = g_date_time_get_year(now);
	date[1] = g_date_time_get_month(now) - 1;
	date[2] = g_date_time_get_day_of_month(now);
	date[3] = g_date_time_get_hour(now) * 3600 + g_date_time_get_minute(now) * 60 +
		  g_date_time_get_seconds(now) + (shader->env->offline ? shader->seconds : 0);
}

static void advance_clock(struct shader *shader, const struct tick *tick)
{
	struct uniforms *uniforms = &shader->uniforms;
	double loop = shader->values[LOOP].number, speed = shader->values[SPEED].number;
	if (loop <= 0)
		loop = gfx_caps(shader->env->gfx)->precision_bits > 10 ? LOOP_FP32 : LOOP_FP16;
	if (shader->running && tick->now > shader->last_update) {
		uniforms->step = clock_seconds(tick->now - shader->last_update) * speed;
		shader->seconds += clock_seconds(tick->now - shader->last_update) * speed;
		uniforms->frame = shader->seconds < loop ? uniforms->frame + 1 : 0;
		uniforms->seconds = shader->seconds = fmod(shader->seconds, loop);
		shader->stale = true;
	}
	if (shader->stale && uniforms_read_date(shader->fragment->program))
		read_date(shader);
	shader->last_update = tick->now;
	/* With reduced motion, time passes only under a finger. */
	shader->running = shader->reads_clock && tick->shown && speed > 0 &&
			  (!shader->view.reduce_motion || uniforms->grip.count > 0);
}

static void try_out(struct shader *shader)
{
	const struct program *program = shader->fragment->program;
	shader->tried = true;
	shader->failed = !fragment_try(shader->fragment, &shader->problem);
	shader->reads_clock = uniforms_read_clock(program);
	shader->reads_pointer = uniforms_read_pointer(program);
	shader_configure(shader, &shader->view);
}

static void load(struct shader *shader, const struct tick *tick, struct layer_status *status)
{
	const struct fragment *fragment = shader->fragment;
	if (!fragment->built)
		return;
	if (!fragment->program) {
		shader->failed = true;
		shader->problem = fragment->problem;
		return;
	}
	status->wants_pause = pictures_have_arrived(shader);
	if (status->wants_pause && tick->paused)
		try_out(shader);
}

static void shader_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct shader *shader = self;
	if (!shader->failed && !shader->tried)
		load(shader, tick, status);
	if (shader->failed || !shader->tried) {
		status->state = shader->failed ? LAYER_FAILED : LAYER_LOADING;
		status->problem = shader->problem.text;
		return;
	}
	/* Shadertoy marks a click for one frame. */
	if (shader->click_drawn) {
		shader->uniforms.clicked = false;
		shader->touched = true;
	}
	shader->click_drawn = shader->uniforms.clicked;
	shader->stale |= shader->touched && shader->reads_pointer;
	shader->touched = false;
	advance_clock(shader, tick);

	status->reduced_width = shader->target.width;
	status->reduced_height = shader->target.height;
	status->opaque = !shader->fragment->discards;
	status->one_coat = shader->target.id != 0;
	if (shader->stale)
		damage_add_all(&status->damage);
	if (shader->running || shader->click_drawn)
		status->wake = tick->now;
}

static void copy_picture(struct shader *shader, struct gfx *gfx, int channel, bool flipped)
{
	struct uniforms *uniforms = &shader->uniforms;
	const struct texture *original = picture_texture(shader->pictures[channel]);
	struct texture *copy = &(flipped ? uniforms->flipped : uniforms->upright)[channel];
	uniforms->picture_sizes[channel] = (struct point){original->width, original->height};
	if (!uniforms_read_texture(shader->fragment->program, channel, flipped))
		return;
	make_texture(shader, copy,
		     (struct texture_spec){original->width, original->height, .repeat = flipped});
	if (shader->failed)
		return;
	gfx_target(gfx, copy, (struct box){0, 0, copy->width, copy->height});
	gfx_use(gfx, shader->straighten, BLEND_NONE);
	gfx_bind(gfx, "u_texture", original);
	gfx_quad(gfx, (struct box){0, 0, copy->width, copy->height},
		 flipped ? (struct box){0, 1, 1, -1} : BOX_UNIT);
}

/* `flipped` is for the screen, whose y runs down; a target keeps GL's own way up. */
static void run(const struct shader *shader, struct gfx *gfx, struct box place, bool flipped)
{
	float width = shader->uniforms.width, height = shader->uniforms.height;
	float down = flipped ? -1 : 1;
	gfx_use(gfx, shader->fragment->program, BLEND_NONE);
	uniforms_set(&shader->uniforms, gfx);
	gfx_quad2(gfx, place, (struct box){0, flipped, 1, down},
		  (struct box){0, flipped * height, width, down * height});
}

static void rehearse(void *self, struct gfx *gfx)
{
	run(self, gfx, BOX_UNIT, true);
}

static void shader_prepare(void *self, struct gfx *gfx)
{
	struct shader *shader = self;
	if (shader->failed || !shader->tried)
		return;
	for (int channel = 0; channel < CHANNEL_COUNT && shader->pictures[channel]; channel++) {
		copy_picture(shader, gfx, channel, false);
		copy_picture(shader, gfx, channel, true);
		picture_release(g_steal_pointer(&shader->pictures[channel]));
	}
	/* Still in the pause. It may later be drawn into a target as well as the screen. */
	for (int on_screen = !shader->target.id; !shader->rehearsed && on_screen >= 0; on_screen--)
		gfx_rehearse(gfx, on_screen, rehearse, shader);
	shader->rehearsed = true;
	if (shader->stale && shader->target.id) {
		struct box whole = {0, 0, shader->target.width, shader->target.height};
		gfx_target(gfx, &shader->target, whole);
		gfx_clear(gfx, shader->view.background);
		run(shader, gfx, whole, false);
	}
	shader->stale = false;
}

static void shader_draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	const struct shader *shader = self;
	(void)below;
	if (shader->failed || !shader->tried)
		return;
	if (shader->target.id)
		gfx_copy(gfx, &shader->target, view_box(&shader->view), (struct box){0, 1, 1, -1},
			 BLEND_NONE);
	else
		run(shader, gfx, view_box(&shader->view), true);
}

const struct layer_type shader_scene = {
	.name = "shader",
	.summary = "Your own fragment shader, written for Shadertoy, glslViewer or plain WebGL.",
	.params = params,
	.extensions = "frag",
	.file_key = "shader",
	.warm_ahead = true,
	.demo = "0.5 down 0 0.30 0.60\n1.5 move 0 0.42 0.38\n2.5 move 0 0.58 0.35\n"
		"3.5 move 0 0.70 0.52\n4.5 move 0 0.60 0.68\n5.5 move 0 0.45 0.58\n5.7 up 0\n",
	.create = shader_create,
	.destroy = shader_destroy,
	.configure = shader_configure,
	.event = shader_event,
	.update = shader_update,
	.prepare = shader_prepare,
	.draw = shader_draw,
};
