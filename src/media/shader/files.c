#include "media/shader/files.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/text.h"

enum { LARGEST_FILE = 256 << 10, MOST_BYTES = 8 << 20 };

struct shader_files {
	char *folder;
	GPtrArray *all;      /* of struct glsl_file */
	GHashTable *by_path; /* a built-in one has its name for a path */
	GStringChunk *texts;
	size_t bytes;
};

struct shader_files *shader_files_create(const char *folder)
{
	struct shader_files *files = g_new(struct shader_files, 1);
	*files = (struct shader_files){g_strdup(folder), g_ptr_array_new_with_free_func(g_free),
				       g_hash_table_new(g_str_hash, g_str_equal),
				       g_string_chunk_new(4096)};
	return files;
}

void shader_files_destroy(struct shader_files *files)
{
	g_free(files->folder);
	g_ptr_array_unref(files->all);
	g_hash_table_unref(files->by_path);
	g_string_chunk_free(files->texts);
	g_free(files);
}

const struct glsl_file *shader_files_add(struct shader_files *files, const char *path,
					 const char *name, const char *text)
{
	/* Code that is copied from a web page may be indented with no-break spaces. */
	g_autofree char *plain = text_plain_spaces(text);
	text_unify(plain, strlen(plain));
	struct glsl_file file = {g_string_chunk_insert(files->texts, name),
				 g_string_chunk_insert(files->texts, plain),
				 g_string_chunk_insert(files->texts, path)};
	files->bytes += strlen(plain);
	g_ptr_array_add(files->all, g_memdup2(&file, sizeof file));
	return files->all->pdata[files->all->len - 1];
}

static const struct glsl_file *add_whole(struct shader_files *files, const char *path,
					 const char *name, const char *text)
{
	const struct glsl_file *file = shader_files_add(files, path, name, text);
	g_hash_table_insert(files->by_path, (void *)file->path, (void *)file);
	return file;
}

const struct glsl_file *shader_files_read(struct shader_files *files, const char *path,
					  const char *name, struct error *error)
{
	const struct glsl_file *file = g_hash_table_lookup(files->by_path, path);
	if (file)
		return file;
	if (files->bytes > MOST_BYTES) {
		error_set(error, "the shader's files are past the limit of %d MiB in all",
			  MOST_BYTES >> 20);
		return NULL;
	}
	g_autofree char *text = text_read_code(path, name, LARGEST_FILE, error);
	return text ? add_whole(files, path, name, text) : NULL;
}

const struct glsl_file *shader_files_at(const struct shader_files *files, unsigned index)
{
	return index < files->all->len ? files->all->pdata[index] : NULL;
}

char *shader_files_find(const struct shader_files *files, const char *from, const char *written,
			struct error *error)
{
	g_autofree char *directory = g_path_get_dirname(from);
	return path_resolve(files->folder, directory, written, error)
		       ?: path_resolve(files->folder, files->folder, written, &(struct error){0});
}

static const struct glsl_file *include(void *data, const struct glsl_file *from,
				       const char *written, struct error *error)
{
	struct shader_files *files = data;
	g_autofree char *path =
		*from->path == '/' ? shader_files_find(files, from->path, written, error) : NULL;
	if (path) {
		const char *inside = path + strlen(files->folder);
		return shader_files_read(files, path, inside + (*inside == '/'), error);
	}
	const struct embedded_file *own = g_str_has_suffix(written, ".glsl")
						  ? embedded_find(embedded_shaders, written)
						  : NULL;
	return !own ? NULL
		    : g_hash_table_lookup(files->by_path, own->name)
			       ?: add_whole(files, own->name, own->name, own->bytes);
}

struct glsl_includer shader_files_includer(struct shader_files *files)
{
	return (struct glsl_includer){include, files};
}

void shader_files_list_included(struct shader_files *files, GPtrArray *paths)
{
	g_autoptr(GRegex) pattern = g_regex_new("^[ \t]*+#[ \t]*+include[ \t]*+[\"<]([^\">\n]+)",
						G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	unsigned known = files->all->len;
	/* The list grows as it is walked. */
	for (unsigned i = 0; i < files->all->len; i++) {
		const struct glsl_file *file = files->all->pdata[i];
		g_autoptr(GMatchInfo) match = NULL;
		for (g_regex_match(pattern, file->text, 0, &match); g_match_info_matches(match);
		     g_match_info_next(match, NULL)) {
			g_autofree char *written = g_match_info_fetch(match, 1);
			include(files, file, written, &(struct error){0});
		}
		if (i >= known && *file->path == '/')
			g_ptr_array_add(paths, g_strdup(file->path));
	}
}
