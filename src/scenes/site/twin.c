#include "scenes/site/twin.h"

#include <string.h>

#include "base/path.h"
#include "text/document.h"

#define PARTINGS "._-"

/* "a/b.fr.md" as "a", "b.fr" and ".md". */
struct name {
	char *directory, *stem;
	const char *extension;
};

static void clear_name(struct name *name)
{
	g_free(name->directory);
	g_free(name->stem);
}

typedef struct name name_parts;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_parts, clear_name)

static struct name split(const char *path)
{
	const char *base = strrchr(path, '/') + 1, *dot = strrchr(base, '.');
	dot = dot ? dot : base + strlen(base);
	return (struct name){g_path_get_dirname(path), g_strndup(base, dot - base), dot};
}

/* How much of two stems is the same, in whole words: "index" of "index.en" and "index.es". */
static size_t shared_length(const char *a, const char *b)
{
	size_t length = 0;
	while (a[length] && a[length] == b[length])
		length++;
	while (length > 0 && !(strchr(PARTINGS, a[length]) && strchr(PARTINGS, b[length])))
		length--;
	return length;
}

char *twin_find(const char *folder, const char *old_home, const char *new_home, const char *path)
{
	if (g_str_equal(old_home, new_home))
		return g_strdup(path);
	if (g_str_equal(path, old_home))
		return g_strdup(new_home);
	g_auto(name_parts) old = split(old_home), new = split(new_home), page = split(path);
	size_t shared = shared_length(old.stem, new.stem);
	const char *old_tag = shared ? old.stem + shared : "",
		   *new_tag = shared ? new.stem + shared : "";
	if (g_str_has_suffix(page.stem, old_tag))
		page.stem[strlen(page.stem) - strlen(old_tag)] = '\0';

	bool within = path_inside(old.directory, page.directory);
	g_autofree char *directory =
		within ? g_strconcat(new.directory, page.directory + strlen(old.directory), NULL)
		       : g_strdup(page.directory);
	const char *tags[] = {new_tag, ""}, *extensions[] = {page.extension, new.extension};
	for (int i = 0; i < 4; i++) {
		g_autofree char *guess = g_strconcat(directory + strlen(folder), "/", page.stem,
						     tags[i / 2], extensions[i % 2], NULL);
		char *twin = path_resolve(folder, folder, guess, &(struct error){0});
		if (twin)
			return twin;
	}
	/* A picture or a clip is the same in every language. */
	return path_has_extension(path, PAGE_EXTENSIONS) ? NULL : g_strdup(path);
}
