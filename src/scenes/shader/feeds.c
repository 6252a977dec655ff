#include "scenes/shader/feeds.h"

#include "base/text.h"
#include "gfx/glsl/dialect.h"

struct meaning {
	const char *name;
	enum quantity quantity;
};

/* Plain WebGL's, Shadertoy's, glslViewer's, and the player's own. */
static const struct meaning names[] = {
	{"uViewport", FEED_SIZE},
	{"uElapsedTime", FEED_TIME},
	{"uPointerPos", FEED_POINTER},

	{"iResolution", FEED_SIZE},
	{"iTime", FEED_TIME},
	{"iGlobalTime", FEED_TIME},
	{"iTimeDelta", FEED_STEP},
	{"iFrame", FEED_FRAME},
	{"iFrameRate", FEED_FRAME_RATE},
	{"iDate", FEED_DATE},
	{"iMouse", FEED_MOUSE},
	{"iSampleRate", FEED_SAMPLE_RATE},
	{"iChannelResolution", FEED_CHANNEL_SIZES},
	{"iChannelTime", FEED_CHANNEL_TIMES},

	{"u_resolution", FEED_SIZE},
	{"u_resolutionChange", FEED_RESIZED},
	{"u_pixelDensity", FEED_ONE},
	{"u_time", FEED_TIME},
	{"u_delta", FEED_STEP},
	{"u_frame", FEED_FRAME},
	{"u_date", FEED_DATE},
	{"u_play", FEED_ONE},
	{"u_sceneFps", FEED_FRAME_RATE},
	{"u_sceneMs", FEED_FRAME_MILLISECONDS},
	{"u_mouse", FEED_HOVER},
	{"u_view2d", FEED_IDENTITY_3},
	{"u_modelMatrix", FEED_IDENTITY_4},
	{"u_viewMatrix", FEED_IDENTITY_4},
	{"u_projectionMatrix", FEED_IDENTITY_4},
	{"u_modelViewProjectionMatrix", FEED_IDENTITY_4},

	{"u_touches", FEED_TOUCHES},
	{"u_touch_count", FEED_TOUCH_COUNT},
};

/* After a sampler's name, or after "iCh0" for "iChannel0". */
static const struct meaning endings[] = {
	{"Resolution", FEED_SOURCE_SIZE}, {GLSL_SIZE_SUFFIX, FEED_SOURCE_SIZE},
	{"Time", FEED_SOURCE_TIME},       {"Duration", FEED_SOURCE_LENGTH},
	{".sampler", FEED_SAMPLER},       {".size", FEED_SOURCE_SIZE},
	{".time", FEED_SOURCE_TIME},      {".loaded", FEED_SOURCE_LOADED},
};

static const struct meaning *meaning_of(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (g_str_equal(name, names[i].name))
			return &names[i];
	return NULL;
}

bool feeds_know(const char *name)
{
	return meaning_of(name);
}

/* The source that the name tells something of, or NULL. */
static const struct source *find_source(const struct recipe *recipe, const struct recipe_pass *pass,
					const char *name, enum quantity *quantity)
{
	if (g_str_equal(name, "uImageDimensions"))
		name = "uBaseImageResolution";
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		if (!g_str_has_suffix(name, endings[i].name))
			continue;
		g_autoptr(GString) sampler =
			g_string_new_len(name, (gssize)(strlen(name) - strlen(endings[i].name)));
		if (*endings[i].name == '.')
			g_string_replace(sampler, "iCh", "iChannel", 1);
		*quantity = endings[i].quantity;
		return recipe_source(recipe, pass, sampler->str);
	}
	return NULL;
}

static bool explain_black(const char *name, const struct source *source, struct error *error)
{
	if (source && source->lack)
		return error_set(error, "%s %s, so it reads black", name, source->lack);
	const char *advice = source ? "; give it a picture or a buffer with the key channels"
			     : is_among(name, " uRevealImage uBaseImage ")
				     ? "; give it a picture with the key image or base"
			     : strstr(name, "uffer") ? "; no #ifdef of the shader draws that buffer"
						     : "";
	return error_set(error, "nothing feeds %s, so it reads black%s", name, advice);
}

bool feeds_find(struct feed *feed, const struct recipe *recipe, const struct recipe_pass *pass,
		const char *name, bool is_sampler, struct error *error)
{
	const struct meaning *meaning = is_sampler ? NULL : meaning_of(name);
	*feed = (struct feed){name, meaning ? meaning->quantity : FEED_SAMPLER};
	if (meaning)
		return true;
	const struct source *source = is_sampler && !strchr(name, '.')
					      ? recipe_source(recipe, pass, name)
					      : find_source(recipe, pass, name, &feed->quantity);
	if (source)
		feed->source = *source;
	if (feed->source.buffer || feed->source.medium)
		return true;
	if (is_sampler)
		return explain_black(name, source, error);
	/* Those two only stand beside a sampler, which has its own warning. */
	if (strchr(name, '.') ? source != NULL : g_str_has_suffix(name, GLSL_SIZE_SUFFIX))
		return true;
	feed->name = NULL;
	struct suggestion suggestion = {.word = name};
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		suggestion_offer(&suggestion, names[i].name);
	error_set(error, "nothing feeds the uniform %s, so it stays 0", name);
	return suggestion_append(&suggestion, error);
}
