#include "scenes/slides/proof.h"

#include "base/path.h"
#include "media/picture.h"
#include "scenes/picture-care.h"
#include "scenes/slides/keys.h"
#include "ui/canvas.h"
#include "ui/overlays.h"

enum { SIDE = 64 };
/* Opening a PDF takes longer the more pages it has, so one opening serves many. */
enum { PAGES_AT_ONCE = 32 };

void proof_finish(struct proof *proof)
{
	g_queue_clear_full(&proof->captions, g_free);
	g_clear_pointer(&proof->canvas, canvas_destroy);
	for (int i = 0; i < PROVED_AT_ONCE; i++)
		g_clear_pointer(&proof->trials[i].picture, picture_release);
}

static bool has_passed(const struct layer_env *env, const char *name)
{
	return env->checked && path_is_shared(name, env->folder, env->checked);
}

static void read_captions(struct proof *proof, const struct layer_env *env,
			  const struct collection *collection)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, collection->captions);
	for (void *name; g_hash_table_iter_next(&each, NULL, &name);) {
		if (has_passed(env, name))
			continue;
		struct error error;
		char *text = collection_read_caption(env->folder, name, &error);
		if (text)
			g_queue_push_tail(&proof->captions, text);
		else
			env->calls->warn(env->host, error.text);
	}
}

/* A caption with no language counts as the first. */
static void list_untranslated(const struct layer_env *env, const struct collection *collection)
{
	for (unsigned i = 0; env->languages[0] && i < collection->files->len; i++) {
		const char *name = g_array_index(collection->files, struct collected, i).name;
		const char *plain = collection_caption(collection, name, NULL);
		for (const char *const *language = env->languages + 1; plain && *language;
		     language++) {
			if (collection_caption(collection, name, *language) != plain)
				continue;
			struct error error;
			error_set(&error, "%s is not translated: add %.*s.%s.txt", plain,
				  (int)(strlen(plain) - strlen(".txt")), plain, *language);
			env->calls->warn(env->host, error.text);
		}
	}
}

static bool prove_captions(struct proof *proof, const struct layer_env *env,
			   const struct view *view, const struct collection *collection)
{
	if (!proof->canvas) {
		canvas_configure(proof->canvas = canvas_create(sizeof *proof->canvas, env), view);
		read_captions(proof, env, collection);
		/* Another language may have a folder of its own. */
		if (env->house->language == env->languages[0])
			list_untranslated(env, collection);
	}
	while (proof->captions.head && caption_try(proof->canvas, proof->captions.head->data))
		g_free(g_queue_pop_head(&proof->captions));
	return !proof->captions.head;
}

static void warn(const struct layer_env *env, const struct card *card, const char *problem)
{
	struct error error;
	deck_blame(env, card, problem, &error);
	env->calls->warn(env->host, error.text);
}

/* NULL if there is nothing to wait for. */
static struct picture *try_cards(const struct layer_env *env, const struct card *card, int count)
{
	if ((card->broken && count == 1) || has_passed(env, card->name))
		return NULL;
	struct error error;
	g_autofree char *path = path_resolve(env->folder, env->folder, card->name, &error);
	if (!path) {
		warn(env, card, error.text);
		return NULL;
	}
	if (deck_is_moving(card, file_facts_at(path).kind))
		return picture_measure_clip(env->media, path);
	return picture_request(env->media,
			       &(struct picture_spec){path, SIDE, SIDE * count, PICTURE_CONTAIN,
						      .page = card->page, .more_pages = count - 1,
						      .fleeting = true, .folder = env->folder,
						      .leafs = card->kind == CARD_PAGE});
}

static void begin_trial(struct proof *proof, struct trial *trial, const struct deck *deck)
{
	trial->card = &deck->cards[proof->next++];
	for (trial->left = 1; trial->left < PAGES_AT_ONCE && proof->next < deck->count &&
			      deck->cards[proof->next].page > 0;
	     trial->left++)
		proof->next++;
	trial->together = trial->left;
}

/* If pages fail together, they are tried one by one, to find which. */
static void judge(struct trial *trial, const struct layer_env *env)
{
	bool failed = trial->picture && picture_state(trial->picture) == PICTURE_FAILED;
	if (failed && trial->together > 1) {
		trial->together = 1;
	} else {
		if (failed)
			warn(env, trial->card, picture_problem(trial->picture));
		else if (trial->picture)
			care_warn(env, KEY_SLIDES, trial->picture);
		trial->card += trial->together;
		trial->left -= trial->together;
	}
	g_clear_pointer(&trial->picture, picture_release);
}

bool proof_advance(struct proof *proof, const struct layer_env *env, const struct view *view,
		   const struct deck *deck)
{
	bool done = !deck->collection || prove_captions(proof, env, view, deck->collection);
	for (struct trial *trial = proof->trials; trial < proof->trials + PROVED_AT_ONCE; trial++) {
		if (trial->picture && picture_state(trial->picture) != PICTURE_LOADING)
			judge(trial, env);
		while (!trial->picture && (trial->left > 0 || proof->next < deck->count)) {
			if (trial->left == 0)
				begin_trial(proof, trial, deck);
			if (!(trial->picture = try_cards(env, trial->card, trial->together)))
				judge(trial, env);
		}
		done &= !trial->picture;
	}
	return done;
}
