/* What a user's shader is made of, whichever way it was given: its passes, and what each of their
 * samplers reads. Nothing here compiles or draws, and all of it blocks. */
#pragma once

#include "gfx/texture.h"
#include "media/shader/files.h"

enum { CHANNELS = 4, LETTERED_BUFFERS = 4 };
/* The first of each kind of pass; Shadertoy's buffers begin at 0. */
enum { RANK_BUFFER = 100, RANK_DOUBLE_BUFFER = 200, RANK_SCENE = 300, RANK_IMAGE };

/* A picture or a clip. */
struct medium {
	unsigned index;
	const char *path;
	const char *place; /* "show.ini:3: ", to begin a message; perhaps empty */
	bool flipped;      /* its bottom row comes first */
	bool moves;
};

/* What a sampler reads: a pass's buffer, a medium, or with neither, black. */
struct source {
	const struct recipe_pass *buffer;
	const struct medium *medium;
	enum texture_filter filter;
	bool any_filter; /* nobody chose it, so mipmaps are there for a shader that asks for them */
	enum texture_wrap wrap;
	const char *type; /* in GLSL; NULL for sampler2D */
	const char *lack; /* or NULL: why it is black, to follow the sampler's name */
};

struct recipe_pass {
	unsigned index;
	int rank;         /* passes run from the lowest, and the highest is the picture */
	const char *name; /* no other of the recipe has it */
	const struct glsl_file *file;
	const char *macro; /* defined for this pass alone, or NULL */
	struct source channels[CHANNELS];
	/* Of its buffer: in pixels, or else as a share of the picture's sides. */
	int width, height;
	float share;
	bool cleared;       /* before each draw; else `discard` keeps what was there */
	const char *unread; /* or NULL: the warning to give if no pass reads it */
};

struct recipe {
	const char *folder; /* the show's */
	struct shader_files *files;
	const struct glsl_file *common; /* or NULL */
	GPtrArray *passes, *media;      /* by their indices */
	struct recipe_pass *image, *lettered[LETTERED_BUFFERS];
	GHashTable *sources; /* by the names of samplers that are not channels */
	GPtrArray *warnings;
	GStringChunk *texts;
};

/* With an image of that name, which has no file yet. */
void recipe_init(struct recipe *recipe, const char *folder, const char *name);
void recipe_finish(struct recipe *recipe);
#define auto_recipe __attribute__((cleanup(recipe_finish)))

/* NULL if neither a host nor the shader gives that sampler a meaning. */
const struct source *recipe_source(const struct recipe *recipe, const struct recipe_pass *pass,
				   const char *sampler);
/* Of a pass's buffer, when the picture has that size. */
struct rect recipe_size(const struct recipe_pass *pass, int width, int height);

/* For those that write one. Texts last as long as the recipe. */
const char *recipe_text(struct recipe *recipe, const char *format, ...) G_GNUC_PRINTF(2, 3);
struct recipe_pass *recipe_add_pass(struct recipe *recipe, int rank, const char *name);
const struct medium *recipe_add_medium(struct recipe *recipe, const char *path, const char *place,
				       bool flipped);
/* As both hosts read a picture unless they are told otherwise. `path` may be NULL. */
struct source recipe_picture_source(struct recipe *recipe, const char *path, const char *place);
void recipe_name_source(struct recipe *recipe, const char *sampler, struct source source);
/* The number below 100 that is all that follows `prefix`, or -1. */
int number_after(const char *text, const char *prefix);

static inline struct source source_of_buffer(const struct recipe_pass *pass, enum texture_wrap wrap)
{
	return (struct source){pass, .filter = READ_LINEAR, .wrap = wrap};
}
