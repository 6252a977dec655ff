#include "scenes/slides/proof.h"

#include "base/path.h"
#include "media/picture.h"
#include "media/video.h"

enum { SIDE = 64 };

void proof_finish(struct proof *proof)
{
	for (int i = 0; i < PROVED_AT_ONCE; i++)
		g_clear_pointer(&proof->trials[i].picture, picture_release);
}

static void read_caption(void *key G_GNUC_UNUSED, void *name, void *data)
{
	const struct layer_env *env = data;
	struct error error;
	g_autofree char *text = collection_read_caption(env->folder, name, &error);
	if (!text)
		env->calls->warn(env->host, error.text);
}

static void warn(const struct layer_env *env, const struct card *card, const char *problem)
{
	struct error error;
	deck_blame(env, card, problem, &error);
	env->calls->warn(env->host, error.text);
}

/* NULL if there is nothing to wait for. */
static struct picture *try_card(const struct layer_env *env, const struct card *card)
{
	if (card->broken || (env->checked && path_is_shared(card->name, env->folder, env->checked)))
		return NULL;
	struct error error;
	g_autofree char *path = path_resolve(env->folder, env->folder, card->name, &error);
	if (!path) {
		warn(env, card, error.text);
		return NULL;
	}
	if (card->kind == CARD_CLIP || video_is_animation(path))
		return picture_measure_clip(env->media, path);
	return picture_request(env->media,
			       &(struct picture_spec){path, SIDE, SIDE, PICTURE_CONTAIN,
						      .page = card->page, .fleeting = true});
}

bool proof_advance(struct proof *proof, const struct layer_env *env, const struct deck *deck)
{
	if (!proof->begun && deck->collection)
		g_hash_table_foreach(deck->collection->captions, read_caption, (void *)env);
	proof->begun = true;
	bool done = true;
	for (struct trial *trial = proof->trials; trial < proof->trials + PROVED_AT_ONCE; trial++) {
		if (trial->picture && picture_state(trial->picture) == PICTURE_FAILED)
			warn(env, trial->card, picture_problem(trial->picture));
		if (trial->picture && picture_state(trial->picture) != PICTURE_LOADING)
			g_clear_pointer(&trial->picture, picture_release);
		while (!trial->picture && proof->next < deck->count)
			trial->picture = try_card(env, trial->card = &deck->cards[proof->next++]);
		done &= !trial->picture;
	}
	return done;
}
