#include "media/model-files.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "media/helper.h"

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

bool model_has_colors(const char *path)
{
	if (!path_has_extension(path, "obj ply"))
		return path_has_extension(path, "gltf glb");
	char start[8192] = "";
	int fd = helper_open(path, &(struct error){0});
	if (fd < 0)
		return false;
	bool is_read = read(fd, start, sizeof start - 1) > 0;
	close(fd);
	const char *signs = path_has_extension(path, "obj")
				    ? "mtllib[ \t]|^v([ \t]+[-+.0-9e]+){6}"
				    : "^property \\w+ red|^comment TextureFile";
	return is_read &&
	       g_regex_match_simple(signs, start,
				    G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
}
