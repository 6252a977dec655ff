#include "media/links.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/faces.h"
#include "base/problems.h"
#include "media/helper.h"
#include "media/model-files.h"
#include "wire/excerpt.h"

struct search {
	struct links links;
	struct media *media;
	char *folder, *names;
	uint64_t stamp;
};

/* Takes over `path`, which is NULL if it was not found. */
static void add(struct search *search, const char *name, char *path, struct error *error)
{
	struct links *links = &search->links;
	struct stat file;
	auto_close int fd = path ? helper_open(path, error) : -1;
	if (fd >= 0 && links->paths->len > MOST_LINKS)
		error_set(error, "the limit is %d linked files", MOST_LINKS);
	if (fd >= 0 && links->paths->len <= MOST_LINKS && fstat(fd, &file) == 0) {
		search->stamp = (search->stamp * 31 + file.st_ino) * 31 +
				(uint64_t)clock_from_timespec(file.st_mtim) + file.st_size;
		links->marks[links->paths->len - 1] = link_mark(name);
		g_ptr_array_add(links->paths, path);
	} else {
		g_ptr_array_add(links->lacks, g_strdup_printf("\"%s\": %s", name, error->text));
		g_free(path);
	}
}

static void add_named(struct search *search, const char *directory, const char *name)
{
	struct error error = {"it is not a file of the show, and nothing is fetched"};
	if (g_str_equal(name, LINK_TO_FONTS)) {
		g_autoptr(GPtrArray) faces = faces_list(search->folder);
		for (unsigned i = 0; i < faces->len; i++)
			add(search, name, g_strdup(faces->pdata[i]), &error);
		return;
	}
	/* Tools write where it lay on the author's machine, as they do for a model's textures. */
	const char *local = g_str_has_prefix(name, "file://") ? name + strlen("file://") : name;
	add(search, name,
	    strstr(local, "://") ? NULL : model_find_file(search->folder, directory, local, &error),
	    &error);
}

static struct search *search_for(const char *folder, const char *path, const char *names)
{
	struct search *search = g_new(struct search, 1);
	*search = (struct search){
		{g_ptr_array_new_with_free_func(g_free), .lacks = problems_create()},
		.folder = g_strdup(folder),
		.names = g_strdup(names)};
	g_ptr_array_add(search->links.paths, g_strdup(path));
	g_autofree char *directory = g_path_get_dirname(excerpt_place(path));
	g_auto(GStrv) list = g_strsplit(names, "\n", MOST_LINKS + 1);
	for (char **name = list; *name && **name; name++)
		add_named(search, directory, *name);
	g_ptr_array_add(search->links.paths, NULL);
	return search;
}

struct links *links_find(struct media *media, const char *folder, const char *path,
			 const char *names)
{
	struct search *search = search_for(folder, path, names);
	search->media = media;
	g_queue_push_head(media_links(media), search);
	return &search->links;
}

void links_release(struct links *links)
{
	struct search *search = (struct search *)links;
	if (!links)
		return;
	if (search->media)
		g_queue_remove(media_links(search->media), search);
	g_ptr_array_unref(links->paths);
	g_ptr_array_unref(links->lacks);
	g_free(search->folder);
	g_free(search->names);
	g_free(search);
}

const struct links *links_of(struct media *media, const char *path)
{
	for (const GList *each = media_links(media)->head; each; each = each->next)
		if (g_str_equal(((struct links *)each->data)->paths->pdata[0], path))
			return each->data;
	return NULL;
}

bool links_have_changed(struct media *media, const char *path)
{
	bool changed = false;
	for (const GList *each = media_links(media)->head; each && !changed; each = each->next) {
		const struct search *old = each->data;
		if (!g_str_equal(old->links.paths->pdata[0], path))
			continue;
		struct search *now = search_for(old->folder, path, old->names);
		changed = now->stamp != old->stamp;
		links_release(&now->links);
	}
	return changed;
}
