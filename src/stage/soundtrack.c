#include "stage/soundtrack.h"

#include "layer/common.h"
#include "media/video.h"

struct soundtrack {
	const struct layer_env *env;
	char *path;
	struct video *sound; /* NULL once it is over */
	enum video_state state;
};

static void *create(const struct layer_env *env)
{
	return g_memdup2(&(struct soundtrack){env}, sizeof(struct soundtrack));
}

static void destroy(void *self)
{
	struct soundtrack *track = self;
	video_close(track->sound);
	g_free(track->path);
	g_free(track);
}

/* A translation has timings of its own, so it is heard from its start. */
static void configure(void *self, const struct view *view G_GNUC_UNUSED)
{
	struct soundtrack *track = self;
	const struct layer_env *env = track->env;
	const char *path = env->settings->values[COMMON_SOUND].path;
	if (g_strcmp0(path, track->path) == 0)
		return;
	g_free(track->path);
	track->path = g_strdup(path);
	video_close(track->sound);
	track->sound = video_open(
		env->media, env->gfx, path,
		&(struct video_options){.offline = env->offline, .sound_only = true, .volume = 1});
	track->state = VIDEO_LOADING;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct soundtrack *track = self;
	const struct layer_env *env = track->env;
	status->hidden = true;
	if (!track->sound)
		return;
	struct video_status sound = video_update(track->sound, tick->now, tick->shown);
	track->state = sound.state;
	status->wake = sound.wake;
	status->waiting = sound.waiting;
	status->busy = sound.state == VIDEO_READY;
	const char *name = env->settings->values[COMMON_SOUND].text;
	for (struct error note, warning; video_take_note(track->sound, name, &note);) {
		settings_blame(env->settings, COMMON_SOUND, &warning, "%s", note.text);
		env->calls->warn(env->host, warning.text);
	}
	if (sound.state == VIDEO_FAILED) {
		struct error problem;
		settings_blame(env->settings, COMMON_SOUND, &problem, "cannot play \"%s\": %s",
			       name, sound.problem);
		env->calls->warn(env->host, problem.text);
	}
	if (sound.state == VIDEO_FAILED || sound.state == VIDEO_FINISHED)
		g_clear_pointer(&track->sound, video_close);
}

static bool check(void *self)
{
	update(self, &(struct tick){0}, &(struct layer_status){0});
	return ((struct soundtrack *)self)->state != VIDEO_LOADING;
}

static void describe(const void *self, json_t *status)
{
	static const char *const states[] = {"loading", "playing", "finished", "failed"};
	const struct soundtrack *track = self;
	json_object_set_new(status, "soundtrack", json_string(states[track->state]));
}

const struct layer_type soundtrack_layer = {
	.name = "soundtrack",
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.update = update,
	.describe = describe,
	.check = check,
};
