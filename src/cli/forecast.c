/* Plays a scene under a finger, counting what it draws. If that is too much for the board, it plays
 * the scene again with one change after another, and advises the first that is enough. */
#include "cli/forecast.h"

#include <math.h>

#include "base/problems.h"
#include "cli/decoding.h"
#include "layer/common.h"
#include "show/scene-settings.h"

/* In frames. Waves take a while to spread; a whole second is then counted. */
enum { SETTLING = 12, SETTLING_OF_EFFECTS = 90, COUNTED = 60 };
enum { MOST_CLIPS = 16, MOST_ZONES_TRIED = 8 };
#define SCALE_STEP 0.05

struct forecast {
	const struct options *options;
	const struct board *board;
	int quality;
	const struct show *show;
	int index; /* of the scene that is played */
	/* What is judged and changed: that scene, or one of its zones. */
	const struct show_scene *scene;
	struct scene_settings settings;
};

struct change {
	const char *key, *value; /* of the scene; or NULL */
	bool light;
	int width, height; /* or 0 */
};

struct trial {
	double load; /* the GPU's seconds for each second; infinite if it did not play */
	double fps;  /* that were drawn */
	int shader_instructions, shader_passes;
	double shader_load, shader_scale; /* of a user's shader */
	struct clip_facts clip;           /* the scene's own */
	int zone_clips;
	struct {
		int zone;
		struct clip_facts facts;
	} in_zones[MOST_CLIPS];
};

const struct board *forecast_board(const struct options *options)
{
	const struct board *board = options->like ? board_find(options->like->name) : NULL;
	return board && board->compiler ? board : NULL;
}

static int effect_count(const struct forecast *forecast)
{
	return forecast->settings.count - GROUP_EFFECTS;
}

static struct trial read_trial(const struct player *player, uint64_t frames)
{
	const struct counts *counts = gfx_counts(player_facts(player).gfx);
	const struct output *output = player_facts(player).output;
	json_auto_t *status = player_status(player);
	struct trial trial = {cost_of(counts, counts->board).gpu, (double)frames,
			      .clip = clip_facts_of(json_object_get(status, "video"))};
	size_t index;
	const json_t *zone;
	json_array_foreach (json_object_get(status, "zones"), index, zone) {
		if (!json_object_get(zone, "video") || trial.zone_clips == MOST_CLIPS)
			continue;
		trial.in_zones[trial.zone_clips].zone = (int)index;
		trial.in_zones[trial.zone_clips++].facts =
			clip_facts_of(json_object_get(zone, "video"));
	}
	/* Of all of a shader's passes; the pixels are those of its largest. */
	double work = 0, texel_bytes = 0, pixels = 0;
	for (unsigned i = 0; i < counts->passes->len; i++) {
		const struct pass *pass = &g_array_index(counts->passes, struct pass, i);
		if (!pass->users)
			continue;
		trial.shader_passes++;
		work += pass->pixels * pass->instructions;
		texel_bytes += pass->texel_bytes;
		pixels = fmax(pixels, pass->pixels);
	}
	trial.shader_instructions = (int)lround(work / fmax(pixels, 1));
	/* Buffers may cost more by their bytes than by their instructions. */
	trial.shader_load =
		fmax(work / counts->board->shader_rate,
		     (trial.shader_passes > 1 ? texel_bytes + counts->target_bytes : 0) /
			     counts->board->memory_rate);
	trial.shader_scale = sqrt(pixels / (double)MAX(frames, 1) / output->width / output->height);
	return trial;
}

static struct trial play(const struct forecast *forecast, struct player *player)
{
	int settling = effect_count(forecast) || show_zone_count(forecast->show, forecast->index)
			       ? SETTLING_OF_EFFECTS
			       : SETTLING;
	int64_t start = timebase_present(player_facts(player).time);
	struct replay *strokes = replay_sweep(1, (settling + COUNTED) / 60.0 + 1);
	uint64_t before = 0;
	gfx_only_count(player_facts(player).gfx);
	player_pin(player, forecast->index);
	player_step(player, start);
	player_replay(player, strokes);
	for (int frame = 1; frame <= settling + COUNTED; frame++) {
		if (frame == settling + 1) {
			gfx_start_counting(player_facts(player).gfx, forecast->board);
			before = player_facts(player).frames_drawn;
		}
		player_step(player, start + (frame * SECOND + 59) / 60);
	}
	replay_destroy(player_replay(player, NULL));
	if (player_facts(player).scene != forecast->index)
		return (struct trial){INFINITY};
	return read_trial(player, player_facts(player).frames_drawn - before);
}

static struct trial try_change(const struct forecast *forecast, struct change change)
{
	struct options options = *forecast->options;
	g_autoptr(GPtrArray) assignments = g_ptr_array_copy(options.assignments, NULL, NULL);
	g_autofree char *assignment = change.key
					      ? g_strdup_printf("%s.%s=%s", forecast->scene->name,
								change.key, change.value)
					      : NULL;
	if (assignment)
		g_ptr_array_add(assignments, assignment);
	/* The governor goes that far by itself, at little cost to the look. */
	if (forecast->quality == QUALITY_AUTO || change.light)
		g_ptr_array_add(assignments, "display.quality=light");
	options.assignments = assignments;
	options.scene = show_scene(forecast->show, forecast->index)->name;
	options.width = change.width ?: options.width;
	options.height = change.height ?: options.height;
	struct player *player = player_create(&options, &headless_backend);
	struct trial trial = player ? play(forecast, player) : (struct trial){INFINITY};
	player_destroy(player);
	return trial;
}

static bool is_enough(const struct forecast *forecast, struct change change)
{
	return try_change(forecast, change).load <= 1;
}

static char *advise_scale(const struct forecast *forecast, const struct trial *trial)
{
	const struct value *at = &forecast->settings.groups[GROUP_COMMON].values[COMMON_AT];
	double side = at->given ? sqrtf(at->box.width * at->box.height) : 1;
	for (int steps = (int)(trial->shader_scale / side /
			       sqrt(trial->shader_load > 1 ? trial->shader_load : 1) / SCALE_STEP);
	     steps > 0; steps--) {
		char scale[16];
		g_ascii_formatd(scale, sizeof scale, "%g", steps * SCALE_STEP);
		if (is_enough(forecast, (struct change){"scale", scale}))
			return g_strdup_printf("%sset scale = %s, or make it simpler",
					       forecast->scene->file ? "in a show.ini, " : "",
					       scale);
	}
	return NULL;
}

/* The scene's effects whose bits are set, with `last` in place of the last comma. */
static char *list_effects(const struct forecast *forecast, unsigned chosen, const char *last)
{
	GString *list = g_string_new(NULL);
	chosen &= (1u << effect_count(forecast)) - 1;
	for (int i = 0; chosen; i++, chosen >>= 1)
		if (chosen & 1)
			g_string_append_printf(list, "%s%s",
					       !list->len   ? ""
					       : chosen > 1 ? ", "
							    : last,
					       forecast->settings.types[GROUP_EFFECTS + i]->name);
	return g_string_free(list, false);
}

/* As few as will do, and of those the uppermost. */
static char *advise_effects(const struct forecast *forecast)
{
	for (int count = 1; count <= effect_count(forecast); count++) {
		for (unsigned dropped = 1u << effect_count(forecast); --dropped > 0;) {
			g_autofree char *kept = list_effects(forecast, ~dropped, ", ");
			g_autofree char *names = list_effects(forecast, dropped, " and ");
			if (__builtin_popcount(dropped) == count &&
			    is_enough(forecast, (struct change){"effects", kept}))
				return g_strdup_printf("drop %s from effects", names);
		}
	}
	return NULL;
}

/* The same forecast, about the scene or with 0 and up one of its zones. It needs finishing. */
static struct forecast about(const struct forecast *forecast, int zone)
{
	const struct show *show = forecast->show;
	struct forecast part = *forecast;
	g_autoptr(GPtrArray) known = problems_create();
	part.scene = show_scene(show, zone < 0 ? part.index : show_zone(show, part.index, zone));
	scene_settings_init(&part.settings, show, part.scene, known, NULL);
	return part;
}

static void forecast_finish(struct forecast *forecast)
{
	scene_settings_finish(&forecast->settings);
}
#define auto_forecast __attribute__((cleanup(forecast_finish)))

static char *advise_zones(const struct forecast *forecast)
{
	for (int zone = 0, tried = 0;
	     tried < MOST_ZONES_TRIED && zone < show_zone_count(forecast->show, forecast->index);
	     zone++) {
		auto_forecast struct forecast part = about(forecast, zone);
		tried += effect_count(&part) > 0;
		g_autofree char *advice = advise_effects(&part);
		if (advice)
			return g_strdup_printf("in the zone %s, %s", part.scene->name, advice);
	}
	return NULL;
}

static char *advise_unit(const struct forecast *forecast)
{
	static const int modes[][2] = {{1920, 1080}, {1280, 720}};
	const struct options *options = forecast->options;
	for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
		bool upright = options->height > options->width;
		int width = modes[i][upright], height = modes[i][!upright];
		if (width < options->width &&
		    is_enough(forecast, (struct change){.width = width, .height = height}))
			return g_strdup_printf("set mode = %dx%d under [display] in unit.ini",
					       width, height);
	}
	return NULL;
}

static char *advise(const struct forecast *forecast, const struct trial *trial, bool shader_first)
{
	if (forecast->quality == QUALITY_FULL &&
	    is_enough(forecast, (struct change){.light = true}))
		return g_strdup("set quality = light under [display] in unit.ini");
	return (shader_first ? advise_scale(forecast, trial) : NULL) ?: advise_effects(forecast) ?: advise_zones(forecast) ?: advise_unit(forecast)
	       ?: g_strdup(shader_first ? "no scale is small enough, so make it simpler" : "no one change is enough, so use a smaller screen and fewer effects");
}

/* At the line of that key, of the scene's own or the common ones. */
static void warn(const struct forecast *forecast, int group, const char *key, const char *text,
		 GPtrArray *warnings)
{
	const struct settings *settings = &forecast->settings.groups[group];
	struct error error;
	settings_blame(settings, settings_find(settings, key), &error, "%s", text);
	problems_note(warnings, error.text);
}

static const char *file_of(const struct forecast *forecast)
{
	const struct settings *own = &forecast->settings.groups[GROUP_SCENE];
	return own->values[settings_find(own, forecast->settings.types[GROUP_SCENE]->file_key)]
		.text;
}

/* The first zone that is a user's shader; -1 if the scene is one itself, or has none. */
static int find_shader(const struct forecast *forecast)
{
	const struct show *show = forecast->show;
	for (int zone = -1; zone < show_zone_count(show, forecast->index); zone++) {
		const struct layer_type *type =
			show_scene(show, zone < 0 ? forecast->index
						  : show_zone(show, forecast->index, zone))
				->type;
		if (type && g_str_equal(type->name, "shader"))
			return zone;
	}
	return -1;
}

static void judge_drawing(const struct forecast *whole, const struct trial *trial,
			  GPtrArray *warnings)
{
	if (trial->load <= FORECAST_LEEWAY || isinf(trial->load))
		return;
	bool shader = trial->shader_load > trial->load / 2;
	auto_forecast struct forecast part = about(whole, shader ? find_shader(whole) : -1);
	const struct forecast *forecast = &part;
	g_autofree char *effects = list_effects(forecast, ~0u, " and ");
	g_autofree char *passes = g_strdup_printf(" in %d passes", trial->shader_passes);
	g_autofree char *subject =
		shader ? g_strdup_printf("\"%s\", of about %d instructions a pixel%s,",
					 file_of(forecast), trial->shader_instructions,
					 trial->shader_passes > 1 ? passes : "")
		       : g_strdup_printf("scene %s%s%s", forecast->scene->name,
					 *effects ? " with " : "", effects);
	g_autofree char *advice = advise(forecast, trial, shader);
	double rate = trial->fps / trial->load;
	g_autofree char *text =
		g_strdup_printf("%s is modelled to draw at %.*f of %.0f fps on a %s; %s", subject,
				rate < 2, rate, trial->fps, forecast->board->title, advice);
	warn(forecast, shader ? GROUP_SCENE : GROUP_COMMON,
	     shader ? forecast->settings.types[GROUP_SCENE]->file_key : "effects", text, warnings);
}

static void judge_decoding(const struct forecast *forecast, const struct clip_facts *clip,
			   GPtrArray *warnings)
{
	const struct board *board = forecast->board;
	double rate = clip->fps > 0 ? decoding_rate(clip, board) : INFINITY;
	if (rate * FORECAST_LEEWAY >= clip->fps)
		return;
	g_autofree char *text = decoding_advise(clip, board, file_of(forecast));
	warn(forecast, GROUP_SCENE, forecast->settings.types[GROUP_SCENE]->file_key, text,
	     warnings);
}

/* Clips that play at once share the decoders. */
static void judge_clips(const struct forecast *forecast, const struct trial *trial,
			GPtrArray *warnings)
{
	unsigned before = warnings->len;
	double load = 0;
	for (int i = -1; i < trial->zone_clips; i++) {
		const struct clip_facts *clip = i < 0 ? &trial->clip : &trial->in_zones[i].facts;
		auto_forecast struct forecast part =
			about(forecast, i < 0 ? -1 : trial->in_zones[i].zone);
		judge_decoding(&part, clip, warnings);
		load += clip->fps > 0 ? clip->fps / decoding_rate(clip, forecast->board) : 0;
	}
	if (load <= FORECAST_LEEWAY || warnings->len > before ||
	    trial->zone_clips + (trial->clip.fps > 0) < 2)
		return;
	g_autofree char *text = g_strdup_printf(
		"the clips of scene %s are modelled to decode at %.0f%% of their speed on a %s; use fewer or smaller ones",
		forecast->scene->name, 100 / load, forecast->board->title);
	warn(forecast, GROUP_COMMON, "effects", text, warnings);
}

/* A picture by itself is drawn once. Those of a bare folder are alike, and may be thousands. */
static bool is_worth_playing(const struct forecast *forecast)
{
	const struct show_scene *scene = forecast->scene;
	bool as_before = scene->file && forecast->index > 0 &&
			 show_scene(forecast->show, forecast->index - 1)->type == scene->type;
	return !g_str_equal(forecast->settings.types[GROUP_SCENE]->name, "picture") ||
	       show_zone_count(forecast->show, forecast->index) > 0 ||
	       (effect_count(forecast) > 0 && !as_before);
}

void forecast_scene(const struct options *options, int quality, const struct show *show, int index,
		    GPtrArray *warnings)
{
	if (!forecast_board(options))
		return;
	auto_forecast struct forecast forecast = about(
		&(struct forecast){options, forecast_board(options), quality, show, index}, -1);
	if (is_worth_playing(&forecast)) {
		struct trial trial = try_change(&forecast, (struct change){0});
		judge_clips(&forecast, &trial, warnings);
		judge_drawing(&forecast, &trial, warnings);
	}
}

bool forecast_rate(const struct options *options, const struct show *show, int index,
		   struct forecast_rate *rate)
{
	if (!forecast_board(options))
		return false;
	auto_forecast struct forecast forecast = about(
		&(struct forecast){options, forecast_board(options), QUALITY_FULL, show, index},
		-1);
	struct trial trial = try_change(&forecast, (struct change){0});
	*rate = (struct forecast_rate){trial.fps / fmax(trial.load, 1),
				       1000 * trial.load / fmax(trial.fps, 1)};
	/* A clip on a plane is not drawn at all. */
	if (trial.clip.fps > trial.fps)
		rate->fps = trial.clip.fps;
	if (trial.clip.fps > 0 && trial.clip.fps >= trial.fps)
		rate->fps = fmin(rate->fps, decoding_rate(&trial.clip, forecast.board));
	return !isinf(trial.load);
}
