#include "media/model-files.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/model-format.h"
#include "base/path.h"
#include "media/helper.h"
#include "media/media.h"

static char *find_by_tail(const char *folder, const char *directory, const char *name,
			  struct error *error)
{
	char *path = path_resolve(folder, directory, name, error);
	const char *tail = name;
	for (const char *slash; !path && (slash = strpbrk(tail, "/\\"));) {
		tail = slash + 1;
		path = path_resolve(folder, directory, tail, &(struct error){0});
	}
	/* Where libraries of models put them. */
	static const char *const usual[] = {"textures", "../textures"};
	for (size_t i = 0; !path && i < G_N_ELEMENTS(usual); i++) {
		g_autofree char *guess = g_build_filename(usual[i], tail, NULL);
		path = path_resolve(folder, directory, guess, &(struct error){0});
	}
	return path;
}

char *model_find_file(const char *folder, const char *directory, const char *written,
		      struct error *error)
{
	g_autofree char *copy = g_strdup(written);
	const char *name = g_strstrip(g_strdelimit(copy, "\"", ' '));
	g_autofree char *unescaped = g_uri_unescape_string(name, NULL);
	char *path = find_by_tail(folder, directory, unescaped ?: name, error);
	if (!path && unescaped && !g_str_equal(unescaped, name))
		path = find_by_tail(folder, directory, name, &(struct error){0});
	return path;
}

struct model_search *model_search_create(struct media *media, const char *folder,
					 void (*done)(void *data), void *data)
{
	struct model_search *search = g_rc_box_new(struct model_search);
	*search = (struct model_search){g_strdup(folder),
					g_ptr_array_new_with_free_func(g_free),
					g_ptr_array_new_with_free_func(g_free),
					g_ptr_array_new_with_free_func(g_free),
					g_ptr_array_new_with_free_func(g_free),
					done,
					data,
					media};
	return search;
}

static void clear_search(void *data)
{
	struct model_search *search = data;
	g_free(search->folder);
	g_ptr_array_unref(search->directories);
	g_ptr_array_unref(search->names);
	g_ptr_array_unref(search->paths);
	g_ptr_array_unref(search->causes);
}

static void seek(void *data)
{
	struct model_search *search = data;
	for (unsigned i = 0; i < search->names->len; i++) {
		struct error error = {0};
		char *path = NULL;
		for (unsigned j = 0; !path && j < search->directories->len; j++)
			path = model_find_file(search->folder, search->directories->pdata[j],
					       search->names->pdata[i], &error);
		g_ptr_array_add(search->paths, path);
		g_ptr_array_add(search->causes, path ? NULL : g_strdup(error.text));
	}
}

static void report(void *data)
{
	struct model_search *search = data;
	if (search->done) {
		search->done(search->data);
		media_wake(search->media);
	}
	g_rc_box_release_full(search, clear_search);
}

void model_search_start(struct model_search *search)
{
	media_run(search->media, seek, report, g_rc_box_acquire(search));
}

void model_search_release(struct model_search *search)
{
	if (!search)
		return;
	search->done = NULL;
	g_rc_box_release_full(search, clear_search);
}

bool model_has_colors(const char *path)
{
	auto_close int fd = helper_open(path, &(struct error){0});
	if (fd < 0)
		return false;
	char head[MODEL_HEAD];
	struct stat file = {0};
	fstat(fd, &file);
	ssize_t got = read(fd, head, sizeof head);
	return got > 0 &&
	       model_format_has_colors(model_format_of(head, got, file.st_size, path), head, got);
}
