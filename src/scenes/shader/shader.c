/* A user's own fragment shader, over the whole view. */
#include <glib.h>
#include <math.h>

#include "base/time-zone.h"
#include "gfx/warmth.h"
#include "scenes/registry.h"
#include "scenes/shader/uniforms.h"

enum { SCALE = RECIPE_KEYS, SPEED, LOOP, FLOATS };
enum { USUAL_RATE = 60, MOST_FRAMES = 1 << 24 /* that a float can count */ };

/* Seconds after which the clock starts again, before a float's steps would show. Both are whole
 * numbers and all but whole turns, so that fract() and sin() of the time pass over the seam. */
#define LOOP_FP32 7100.0
#define LOOP_FP16 44.0

#define BUFFER(index, letter, capital) \
	[KEY_BUFFER_A + \
		(index)] = {"buffer-" letter, PARAM_FILE, NULL, \
			    "The shader of Shadertoy's Buffer " capital ".", \
			    .label = "Buffer " capital}, \
		[KEY_BUFFER_A_CHANNELS + (index)] = { \
			"buffer-" letter ".channels", PARAM_TEXT, NULL, \
			"That buffer's own channels; left out, it has those of the picture.", \
			.label = "Channels of Buffer " capital}

static const struct param params[] = {
	[KEY_SHADER] = {"shader", PARAM_FILE, NULL,
			"The fragment shader, or Shadertoy's exported JSON.", PARAM_REQUIRED},
	[KEY_IMAGE] = {"image", PARAM_FILE, NULL,
		       "The picture or clip in uRevealImage, iChannel0 and u_tex0.",
		       .label = "First picture"},
	[KEY_BASE] = {"base", PARAM_FILE, NULL,
		      "The picture or clip in uBaseImage, iChannel1 and u_tex1.",
		      .label = "Second picture"},
	[KEY_COMMON] = {"common", PARAM_FILE, NULL, "Code that goes before every pass.",
			.label = "Common code"},
	[KEY_CHANNELS] =
		{"channels", PARAM_TEXT, NULL,
		 "What iChannel0 onward read, as in \"buffer-a, image\"; left out, the buffers and then the pictures."},
	BUFFER(0, "a", "A"),
	BUFFER(1, "b", "B"),
	BUFFER(2, "c", "C"),
	BUFFER(3, "d", "D"),
	[SCALE] =
		{"scale", PARAM_NUMBER, "1",
		 "The shader's resolution as a fraction of the screen's; 0.5 is a quarter of the work.",
		 PARAM_LIVE, 0.05, 1, .label = "Resolution"},
	[SPEED] = {"speed", PARAM_NUMBER, "1", "How fast the shader's clock runs.", PARAM_PANEL, 0,
		   4, .label = "Speed"},
	[LOOP] =
		{"loop", PARAM_DURATION, NULL,
		 "When the shader's clock starts again from 0; left out, after 7100s, or 44s on an fp16 GPU.",
		 PARAM_LIVE, .label = "Restart its clock after"},
	[FLOATS] =
		{"floats", PARAM_FLAG, "yes",
		 "Buffers hold floats where the GPU has them; no is for a shader written for 8 bits, and gives it those everywhere.",
		 .label = "Buffers hold floats"},
	{0},
};

struct shader {
	const struct layer_env *env;
	const struct value *values;
	struct view view;
	bool failed;
	struct error problem;

	struct piece *piece;
	bool tried, rehearsed;
	struct texture target; /* none if it draws straight to the screen */

	struct uniforms uniforms;
	double seconds;
	int64_t last_update;
	int64_t click_shown; /* when a frame had the click, or NEVER */
	bool running, touched;
	bool stale; /* the picture is to be drawn again */
	bool due;   /* and before that, the buffers' next frame */
};

static void *shader_create(const struct layer_env *env)
{
	struct shader *shader = g_new0(struct shader, 1);
	shader->env = env;
	shader->values = env->settings->values;
	shader->piece =
		piece_load(env->gfx, env->folder, env->settings, shader->values[FLOATS].number);
	shader->uniforms.rate = USUAL_RATE;
	shader->uniforms.step = 1.0f / USUAL_RATE;
	shader->click_shown = NEVER;
	shader->due = true;
	return shader;
}

static void shader_destroy(void *self)
{
	struct shader *shader = self;
	inlets_destroy(shader->uniforms.inlets);
	buffers_destroy(shader->uniforms.buffers);
	texture_finish(&shader->target, shader->env->gfx);
	piece_release(shader->piece);
	g_free(shader);
}

/* A buffer that feeds back goes on only with the clock. Others are made afresh. */
static void outdate(struct shader *shader)
{
	shader->stale = true;
	shader->due |= !shader->piece->feeds_back;
}

static float choose_scale(const struct shader *shader, const struct view *view)
{
	const struct piece *piece = shader->piece;
	float scale = shader->values[SCALE].number;
	/* One that is drawn only once can take its time. */
	if (piece->reads_clock || piece->reads_pointer || piece->reads_clips)
		scale = fminf(scale, view->tier == TIER_FULL ? 1 : 0.5f) * view->detail;
	if (scale == 1 && !piece_image(piece)->fragment.derivatives && piece->buffer_count == 0)
		return 1;
	return fminf(scale, (float)gfx_caps(shader->env->gfx)->max_texture /
				    MAX(view->width, view->height));
}

static bool make_targets(struct shader *shader, bool direct, struct error *error)
{
	struct gfx *gfx = shader->env->gfx;
	struct texture_spec spec = {shader->uniforms.width, shader->uniforms.height, .smooth = true,
				    .target = true};
	if (direct)
		texture_finish(&shader->target, gfx);
	return (direct ||
		(shader->target.width == spec.width && shader->target.height == spec.height) ||
		texture_init(&shader->target, gfx, &spec, error)) &&
	       buffers_resize(shader->uniforms.buffers, spec.width, spec.height, error);
}

static void shader_configure(void *self, const struct view *view)
{
	struct shader *shader = self;
	struct uniforms *uniforms = &shader->uniforms;
	shader->view = *view;
	if (shader->failed || !shader->tried)
		return;
	outdate(shader);
	float scale = choose_scale(shader, view);
	int width = MAX(1, (int)lroundf(view->width * scale));
	int height = MAX(1, (int)lroundf(view->height * scale));
	uniforms->resized |= width != uniforms->width || height != uniforms->height;
	uniforms->view_width = view->width;
	uniforms->view_height = view->height;
	uniforms->width = width;
	uniforms->height = height;
	struct error error;
	if (!make_targets(shader, scale == 1 && !piece_image(shader->piece)->fragment.derivatives,
			  &error))
		shader->failed = !settings_blame(shader->env->settings, KEY_SHADER,
						 &shader->problem, "%s", error.text);
}

static bool shader_event(void *self, const struct event *event)
{
	struct shader *shader = self;
	bool used = uniforms_follow(&shader->uniforms, event);
	shader->touched |= used;
	if (event->type == EVENT_DOWN && shader->uniforms.grip.count == 1)
		shader->click_shown = NEVER;
	return used && event->type != EVENT_HOVER;
}

/* With no clock, a render begins on the first day of 2000, so that every one is the same. */
static void read_date(struct shader *shader, const struct tick *tick)
{
	int64_t wall = tick->wall;
	if (!wall)
		wall = shader->env->offline
			       ? 946684800 * SECOND + clock_from_seconds(shader->seconds)
			       : clock_read(CLOCK_REALTIME);
	time_t seconds = wall / SECOND;
	if (tick->wall || !shader->env->offline)
		seconds += time_zone_offset(tick->zone, seconds);
	struct tm now;
	gmtime_r(&seconds, &now);
	float *date = shader->uniforms.date;
	date[0] = now.tm_year + 1900;
	date[1] = now.tm_mon;
	date[2] = now.tm_mday;
	date[3] = now.tm_hour * 3600 + now.tm_min * 60 + now.tm_sec + clock_seconds(wall % SECOND);
}

static void advance_clock(struct shader *shader, double elapsed)
{
	struct uniforms *uniforms = &shader->uniforms;
	double asked = shader->values[LOOP].number, step = elapsed * shader->values[SPEED].number;
	double loop = asked > 0                                         ? asked
		      : gfx_caps(shader->env->gfx)->precision_bits > 10 ? LOOP_FP32
									: LOOP_FP16;
	uniforms->step = step;
	uniforms->rate = mixf(uniforms->rate, 1 / elapsed, 0.1f);
	shader->seconds += step;
	/* Frame 0 would have it begin again, which it does only if that was asked for. */
	if (shader->seconds < loop || (shader->piece->feeds_back && asked <= 0)) {
		uniforms->frame =
			uniforms->frame + 1 < MOST_FRAMES ? uniforms->frame + 1 : MOST_FRAMES / 2;
	} else {
		uniforms->frame = 0;
		buffers_forget(uniforms->buffers);
	}
	uniforms->seconds = shader->seconds = fmod(shader->seconds, loop);
	shader->stale = shader->due = true;
}

/* Shadertoy marks a click for one frame. */
static void follow_pointer(struct shader *shader, const struct tick *tick)
{
	if (tick->now > shader->click_shown) {
		shader->uniforms.clicked = false;
		shader->click_shown = NEVER;
		shader->touched = true;
	}
	if (shader->touched && shader->piece->reads_pointer)
		outdate(shader);
	shader->touched = false;
	if (shader->uniforms.clicked && (shader->due || !shader->piece->feeds_back))
		shader->click_shown = tick->now;
}

/* Once the piece is built. */
static void take_up(struct shader *shader)
{
	const struct layer_env *env = shader->env;
	const struct piece *piece = shader->piece;
	if (piece->failed) {
		shader->failed = true;
		shader->problem = piece->problem;
		return;
	}
	for (unsigned i = 0; i < piece->recipe.warnings->len; i++)
		env->calls->warn(env->host, piece->recipe.warnings->pdata[i]);
	shader->uniforms.inlets = inlets_create(env, piece);
	shader->uniforms.buffers = buffers_create(env->gfx, piece);
}

static void load(struct shader *shader, const struct tick *tick, struct layer_status *status)
{
	if (shader->piece->built && !shader->uniforms.inlets)
		take_up(shader);
	if (!shader->uniforms.inlets)
		return;
	enum layer_state state =
		inlets_update(shader->uniforms.inlets, tick->now, false, &shader->problem).state;
	shader->failed = state == LAYER_FAILED;
	status->wants_pause = state == LAYER_READY && buffers_are_warm(shader->uniforms.buffers);
	if (!status->wants_pause || !tick->paused)
		return;
	shader->tried = true;
	shader->failed = !piece_try(shader->piece, shader->env->gfx, &shader->problem);
	shader_configure(shader, &shader->view);
}

static void play(struct shader *shader, const struct tick *tick, struct layer_status *status)
{
	/* With reduced motion, time passes only under a finger. */
	bool playing = tick->shown && shader->values[SPEED].number > 0 &&
		       (!shader->view.reduce_motion || shader->uniforms.grip.count > 0);
	struct inlets_status inlets =
		inlets_update(shader->uniforms.inlets, tick->now, playing, &shader->problem);
	shader->failed = inlets.state == LAYER_FAILED;
	status->waiting = inlets.waiting;
	if (inlets.changed)
		outdate(shader);
	/* The tick will come again, and a buffer can take its step only once. */
	if (inlets.waiting && shader->env->offline)
		return;
	if (shader->running && tick->now > shader->last_update)
		advance_clock(shader, clock_seconds(tick->now - shader->last_update));
	shader->last_update = tick->now;
	shader->running = playing && shader->piece->reads_clock;
	follow_pointer(shader, tick);
	if (shader->stale && shader->piece->reads_date)
		read_date(shader, tick);
	status->wake = shader->running || shader->click_shown != NEVER ? tick->now : inlets.wake;
}

static void shader_update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct shader *shader = self;
	if (!shader->failed && !shader->tried)
		load(shader, tick, status);
	if (!shader->failed && shader->tried)
		play(shader, tick, status);
	if (shader->failed || !shader->tried) {
		status->state = shader->failed ? LAYER_FAILED : LAYER_LOADING;
		status->problem = shader->problem.text;
		return;
	}
	status->reduced_width = shader->target.width;
	status->reduced_height = shader->target.height;
	status->opaque = !piece_image(shader->piece)->fragment.discards;
	status->one_coat = shader->target.id != 0;
	if (shader->stale)
		damage_add_all(&status->damage);
}

/* `place` has so many of the pass's pixels. `flipped` is for the screen, whose y runs down; a
 * target keeps GL's own way up. */
static void run(const struct shader *shader, struct gfx *gfx, const struct pass_of_piece *pass,
		struct box place, bool flipped)
{
	struct rect size =
		recipe_size(pass->recipe, shader->uniforms.width, shader->uniforms.height);
	float down = flipped ? -1 : 1;
	gfx_use(gfx, pass->fragment.program, BLEND_NONE);
	uniforms_set(&shader->uniforms, gfx, pass);
	gfx_quad2(gfx, place, (struct box){0, flipped, 1, down},
		  (struct box){0, flipped * size.height, size.width, down * size.height});
}

static void rehearse(void *self, struct gfx *gfx)
{
	const struct shader *shader = self;
	run(shader, gfx, piece_image(shader->piece), BOX_UNIT, true);
}

static void step_buffers(struct shader *shader, struct gfx *gfx)
{
	const struct piece *piece = shader->piece;
	struct buffers *buffers = shader->uniforms.buffers;
	/* With no clock there is no next frame for a change to arrive in. */
	for (int round = piece->reads_clock ? 0 : piece->lag; round >= 0; round--) {
		for (int i = 0; i < piece->buffer_count; i++) {
			run(shader, gfx, piece->order[i], buffers_begin(buffers, piece->order[i]),
			    false);
			buffers_end(buffers, piece->order[i]);
		}
	}
	shader->uniforms.resized = false;
}

static void shader_prepare(void *self, struct gfx *gfx)
{
	struct shader *shader = self;
	if (shader->failed || !shader->tried || !shader->stale)
		return;
	if (!inlets_draw(shader->uniforms.inlets, &shader->problem)) {
		shader->failed = true;
		shader->env->calls->wake(shader->env->host);
		return;
	}
	buffers_settle(shader->uniforms.buffers);
	if (shader->due)
		step_buffers(shader, gfx);
	/* Still in the pause. It may later be drawn into a target as well as the screen. */
	for (int on_screen = !shader->target.id; !shader->rehearsed && on_screen >= 0; on_screen--)
		gfx_rehearse(gfx, on_screen, rehearse, shader);
	shader->rehearsed = true;
	if (shader->target.id) {
		struct box whole = {0, 0, shader->target.width, shader->target.height};
		gfx_target(gfx, &shader->target, whole);
		gfx_clear(gfx, shader->view.background);
		run(shader, gfx, piece_image(shader->piece), whole, false);
	}
	shader->stale = shader->due = false;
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
		run(shader, gfx, piece_image(shader->piece), view_box(&shader->view), true);
}

static void shader_describe(const void *self, json_t *status)
{
	const struct shader *shader = self;
	if (shader->failed || !shader->tried)
		return;
	json_object_set_new(status, "shader",
			    json_pack("{si si si si si}", "passes", shader->piece->buffer_count + 1,
				      "buffer_bits", buffers_bits(shader->uniforms.buffers),
				      "width", shader->uniforms.width, "height",
				      shader->uniforms.height, "frame", shader->uniforms.frame));
}

const struct layer_type shader_scene = {
	.name = "shader",
	.summary = "Your own fragment shader, written for Shadertoy, glslViewer or plain WebGL.",
	.params = params,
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
	.describe = shader_describe,
};
