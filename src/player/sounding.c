#include "player/sounding.h"

#include "base/problems.h"
#include "control/verbs.h"
#include "sound/choice.h"

struct sounding {
	const struct unit *unit;
	const struct stage *stage;
	struct speaker *speaker;
	GHashTable *heard; /* from a scene's name to the show that it was heard in */
	struct sink sink;
	bool sink_is_read; /* not at every status: it waits while the kernel probes a screen */
};

static void hold(const struct sounding *sounding)
{
	speaker_hold(sounding->speaker, g_hash_table_size(sounding->heard) > 0);
}

static void on_heard(void *data, bool audible)
{
	struct sounding *sounding = data;
	const struct scene *scene = stage_current(sounding->stage);
	if (scene && audible)
		g_hash_table_insert(sounding->heard, g_strdup(scene->name),
				    (void *)show_ref(scene->show));
	else if (scene)
		g_hash_table_remove(sounding->heard, scene->name);
	hold(sounding);
}

static void release_show(void *show)
{
	show_unref(show);
}

struct sounding *sounding_create(sd_event *loop, const struct unit *unit, const struct stage *stage)
{
	struct sounding *sounding = g_new(struct sounding, 1);
	*sounding = (struct sounding){
		unit, stage, speaker_create(loop, (struct speaker_listener){on_heard, sounding}),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_show)};
	return sounding;
}

void sounding_destroy(struct sounding *sounding)
{
	if (!sounding)
		return;
	speaker_destroy(sounding->speaker);
	g_hash_table_unref(sounding->heard);
	g_free(sounding);
}

struct speaker *sounding_speaker(const struct sounding *sounding)
{
	return sounding->speaker;
}

static const char *wanted(const struct sounding *sounding)
{
	const char *text = unit_value(sounding->unit, SECTION_SOUND, SOUND_OUTPUT)->text;
	return text ? text : "";
}

void sounding_configure(struct sounding *sounding, const struct output *output)
{
	sounding->sink = sink_parse(output->name, NULL, 0);
	sounding->sink_is_read = false;
	speaker_set_route(sounding->speaker, wanted(sounding), output->name, output->active);
}

void sounding_meet_show(struct sounding *sounding, const struct show *show)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, sounding->heard);
	for (void *name, *old; g_hash_table_iter_next(&each, &name, &old);) {
		int was = show_find(old, name, NULL), is = show_find(show, name, NULL);
		if (was >= 0 && is >= 0 &&
		    show_scene_equal(show_scene(old, was), show_scene(show, is)))
			g_hash_table_iter_replace(&each, (void *)show_ref(show));
		else
			g_hash_table_iter_remove(&each);
	}
	hold(sounding);
}

void sounding_describe(struct sounding *sounding, json_t *status, GPtrArray *problems)
{
	if (!sounding->sink_is_read)
		sounding->sink = sink_find(sounding->sink.connector);
	sounding->sink_is_read = true;
	const struct sound_choice choice = sound_choose_for(wanted(sounding), &sounding->sink);
	json_object_set_new(status, "sound",
			    json_pack("{so ss? ss}", "card",
				      *choice.card ? message_string(choice.card) : json_null(),
				      "reason", choice.reason, "state",
				      speaker_state(sounding->speaker)));
	const char *cause = speaker_problem(sounding->speaker);
	if (*choice.problem.text)
		problems_note(problems, choice.problem.text);
	else if (cause && *choice.card) /* a unit with no card is not meant to be heard */
		g_ptr_array_add(problems, g_strdup_printf("there is no sound: %s", cause));
}
