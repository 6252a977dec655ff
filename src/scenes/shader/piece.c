#include "scenes/shader/piece.h"

#include "base/problems.h"
#include "media/shader/viewer.h"

/* Counted: the scene and the linking thread each hold one. */
struct loading {
	struct piece piece;
	struct gfx *gfx;
	const char *folder;
	struct recipe_value values[RECIPE_KEYS];
	GStringChunk *texts;
	GPtrArray *warnings[MOST_PASSES]; /* which count only if that pass is needed */
};

static void warn(GPtrArray *warnings, const struct glsl_token *token, const char *cause)
{
	struct error warning;
	glsl_blame(token, &warning, "%s", cause);
	problems_note(warnings, warning.text);
}

static void settle_filter(struct source *source, const char *sampler,
			  const struct fragment *fragment, const struct translation *translation,
			  GPtrArray *warnings)
{
	if (source->any_filter && fragment->picks_levels)
		source->filter = READ_MIPMAP;
	/* Left to itself, the GPU would choose levels where the shader means the first. */
	if (source->filter == READ_MIPMAP && fragment->picks_levels && !fragment->reads_levels) {
		source->filter = READ_LINEAR;
		if (translation->fitting.ignored_level)
			warn(warnings, translation->fitting.ignored_level,
			     "GLSL ES 1.00 cannot choose a mipmap's level, so this reads the full size");
	}
	/* Some GPUs can keep 32 bits only where they need not filter. */
	if (source->filter == READ_LINEAR && source->buffer &&
	    !(fragment->filters && translation_may_filter(translation, sampler)))
		source->filter = READ_NEAREST;
}

static void find_feeds(const struct recipe *recipe, struct pass_of_piece *pass,
		       const struct translation *translation, GPtrArray *warnings)
{
	bool is_sampler;
	const char *name;
	for (int i = 0; (name = program_uniform(pass->fragment.program, i, &is_sampler)); i++) {
		if (is_among(name, " u_place_x u_place_y u_lens_scale ")) /* the vertex shader's */
			continue;
		struct feed feed;
		struct error lack;
		g_autofree char *word = g_strndup(name, strcspn(name, "."));
		if (!feeds_find(&feed, recipe, pass->recipe, name, is_sampler, &lack))
			warn(warnings, translation_find(translation, word) ?: translation->entry,
			     lack.text);
		if (is_sampler)
			settle_filter(&feed.source, word, &pass->fragment, translation, warnings);
		if (is_sampler && feed.source.buffer)
			pass->reads |= 1u << feed.source.buffer->index;
		if (feed.name)
			g_array_append_val(pass->feeds, feed);
	}
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Only the source can tell which passes glslViewer would draw, so that is read first. */
static bool add_branches(struct loading *loading)
{
	struct recipe *recipe = &loading->piece.recipe;
	struct translation translation;
	const char *text = recipe->image->file->text;
	if (!strstr(text, "BUFFER_") && !strstr(text, "POSTPROCESSING") && !strstr(text, "include"))
		return true;
	if (translation_init(&translation, recipe, recipe->image, gfx_caps(loading->gfx), 100,
			     &(struct error){0}) &&
	    !translation.toy) {
		g_autoptr(GList) asked =
			g_list_sort(g_hash_table_get_keys(translation.unit.asked), by_text);
		for (const GList *macro = asked; macro; macro = macro->next)
			viewer_add_branch(recipe, macro->data);
	}
	translation_finish(&translation);
	return recipe->passes->len <= MOST_PASSES ||
	       error_set(&loading->piece.problem, "%s: it has %u passes, and the limit is %d",
			 recipe->image->file->name, recipe->passes->len, MOST_PASSES);
}

static bool compile(struct loading *loading, unsigned index)
{
	struct piece *piece = &loading->piece;
	struct pass_of_piece *pass = &piece->passes[index];
	struct translation translation;
	pass->recipe = piece->recipe.passes->pdata[index];
	if (!fragment_init(&pass->fragment, loading->gfx, &piece->recipe, pass->recipe,
			   &translation, &piece->problem))
		return false;
	pass->feeds = g_array_new(false, false, sizeof(struct feed));
	loading->warnings[index] = problems_create();
	find_feeds(&piece->recipe, pass, &translation, loading->warnings[index]);
	translation_finish(&translation);
	return true;
}

/* A bit for each pass that this one depends on, by however long a way. */
static unsigned upstream_of(const struct piece *piece, const struct pass_of_piece *pass)
{
	unsigned upstream = pass->reads;
	for (int round = 0; round < MOST_PASSES; round++)
		for (int i = 0; i < MOST_PASSES; i++)
			upstream |= upstream >> i & 1 ? piece->passes[i].reads : 0;
	return upstream;
}

static void note_demand(struct piece *piece, const struct source *source, bool sampled)
{
	struct demand *demand = source->buffer   ? &piece->passes[source->buffer->index].demand
				: source->medium ? &piece->media[source->medium->index]
						 : &(struct demand){0};
	demand->any = true;
	demand->sampled |= sampled;
	demand->smooth |= sampled && source->filter != READ_NEAREST;
	demand->mipmaps |= sampled && source->filter == READ_MIPMAP;
	piece->reads_clips |= sampled && source->medium && source->medium->moves;
}

static void note_needs(struct piece *piece, const struct pass_of_piece *pass)
{
	for (unsigned i = 0; i < pass->feeds->len; i++) {
		const struct feed *feed = &g_array_index(pass->feeds, struct feed, i);
		piece->reads_clock |= feed_follows_clock(feed);
		piece->reads_pointer |= feed_follows_pointer(feed);
		piece->reads_date |= feed->quantity == FEED_DATE;
		note_demand(piece, &feed->source, feed->quantity == FEED_SAMPLER);
		piece->lag += feed->quantity == FEED_SAMPLER && feed->source.buffer &&
			      feed->source.buffer->rank > pass->recipe->rank;
		if (feed->quantity == FEED_CHANNEL_SIZES || feed->quantity == FEED_CHANNEL_TIMES)
			for (int channel = 0; channel < CHANNELS; channel++)
				note_demand(piece, &pass->recipe->channels[channel], false);
	}
	piece->feeds_back |= upstream_of(piece, pass) >> pass->recipe->index & 1;
}

static int by_rank(const void *a, const void *b)
{
	return (*(struct pass_of_piece *const *)a)->recipe->rank -
	       (*(struct pass_of_piece *const *)b)->recipe->rank;
}

static void arrange(struct loading *loading)
{
	struct piece *piece = &loading->piece;
	struct recipe *recipe = &piece->recipe;
	unsigned image = recipe->image->index;
	unsigned needed = upstream_of(piece, &piece->passes[image]) | 1u << image;
	piece->media = g_new0(struct demand, recipe->media->len);
	int count = 0;
	for (unsigned i = 0; i < recipe->passes->len; i++) {
		const struct pass_of_piece *pass = &piece->passes[i];
		if (needed >> i & 1) {
			piece->order[count++] = pass;
			note_needs(piece, pass);
			problems_append(recipe->warnings, loading->warnings[i]);
		} else if (pass->recipe->unread) {
			problems_note(recipe->warnings, pass->recipe->unread);
		}
	}
	qsort(piece->order, count, sizeof *piece->order, by_rank);
	piece->buffer_count = count - 1;
	piece->reads_clock |= piece->feeds_back;
	if (piece->buffer_count > 0 && piece->floats && gfx_caps(loading->gfx)->target_bits == 8)
		problems_note(
			recipe->warnings,
			recipe_text(
				recipe,
				"%sthis GPU has no float targets, so the buffers of \"%s\" hold 8 bits"
				" a channel, from 0 to 1; a Pi 4 has them. If 8 bits are enough, set floats = no",
				loading->values[KEY_SHADER].place,
				loading->values[KEY_SHADER].text));
}

static void build(void *data)
{
	struct loading *loading = data;
	struct piece *piece = &loading->piece;
	bool sound = keys_read(&piece->recipe, loading->folder, loading->values, &piece->problem) &&
		     add_branches(loading);
	for (unsigned i = 0; sound && i < piece->recipe.passes->len; i++)
		sound = compile(loading, i);
	if (sound)
		arrange(loading);
	piece->failed = !sound;
}

static void after_building(void *data)
{
	struct loading *loading = data;
	loading->piece.built = true;
	piece_release(&loading->piece);
}

static const char *keep(struct loading *loading, const char *text)
{
	return text ? g_string_chunk_insert(loading->texts, text) : NULL;
}

struct piece *piece_load(struct gfx *gfx, const char *folder, const struct settings *settings,
			 bool floats)
{
	struct loading *loading = g_rc_box_new0(struct loading);
	loading->piece.floats = floats;
	loading->gfx = gfx;
	loading->texts = g_string_chunk_new(1024);
	loading->folder = keep(loading, folder);
	for (int key = 0; key < RECIPE_KEYS; key++) {
		struct error place;
		settings_blame(settings, key, &place, "%s", "");
		loading->values[key] = (struct recipe_value){
			keep(loading, settings->values[key].text),
			keep(loading, settings->values[key].path), keep(loading, place.text)};
	}
	gfx_compile(gfx, build, after_building, g_rc_box_acquire(loading));
	return &loading->piece;
}

static void loading_finish(void *data)
{
	struct loading *loading = data;
	struct piece *piece = &loading->piece;
	for (int i = 0; i < MOST_PASSES; i++) {
		fragment_finish(&piece->passes[i].fragment);
		g_clear_pointer(&piece->passes[i].feeds, g_array_unref);
		g_clear_pointer(&loading->warnings[i], g_ptr_array_unref);
	}
	if (piece->recipe.files)
		recipe_finish(&piece->recipe);
	g_free(piece->media);
	g_string_chunk_free(loading->texts);
}

void piece_release(struct piece *piece)
{
	g_rc_box_release_full(piece, loading_finish);
}

bool piece_try(const struct piece *piece, struct gfx *gfx, struct error *error)
{
	for (int i = 0; i <= piece->buffer_count; i++)
		if (!fragment_try(&piece->order[i]->fragment, gfx, error))
			return false;
	return true;
}
