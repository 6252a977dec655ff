/* The texts that one shader is made of, each read once. All of it blocks. */
#pragma once

#include "gfx/glsl/preprocess.h"

struct shader_files;

/* `folder` is the show's real path. */
struct shader_files *shader_files_create(const char *folder);
void shader_files_destroy(struct shader_files *files);

/* The results last as long as `files`. `path` is a real one, and `name` is for messages. */
const struct glsl_file *shader_files_read(struct shader_files *files, const char *path,
					  const char *name, struct error *error);
/* A text that lies within the file at `path`. */
const struct glsl_file *shader_files_add(struct shader_files *files, const char *path,
					 const char *name, const char *text);

/* Each text so far, from 0 until it gives NULL. */
const struct glsl_file *shader_files_at(const struct shader_files *files, unsigned index);

/* The real path of what the file at `from` names: beside that, or else from the show's top. Free
 * with g_free(). */
char *shader_files_find(const struct shader_files *files, const char *from, const char *written,
			struct error *error);
/* Includes what that finds, or else one of the player's own libraries. */
struct glsl_includer shader_files_includer(struct shader_files *files);
/* Adds the real path of each file that any text so far may include, under any condition. */
void shader_files_list_included(struct shader_files *files, GPtrArray *paths);
