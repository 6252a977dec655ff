#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/templates.h"
#include "base/text.h"
#include "cli/commands.h"

static bool is_free(const char *folder, const char *name, struct error *error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	struct stat file;
	if (lstat(path, &file) == 0)
		return error_set(error, "%s is there already; nothing was written", path);
	return errno == ENOENT || error_set(error, "%s: %m; nothing was written", path);
}

static bool copy(const char *source, const char *folder, const char *name, struct error *error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path), *bytes = NULL;
	g_autoptr(GError) failure = NULL;
	size_t size;
	if (g_mkdir_with_parents(parent, 0777) < 0)
		return error_set(error, "%s: %m", parent);
	if (!g_file_get_contents(source, &bytes, &size, &failure))
		return error_set(error, "%s", failure->message);
	return text_write(path, bytes, size, 0666, error);
}

static bool write_template(const char *name, const char *folder, struct error *error)
{
	g_autoptr(GArray) files = template_files(name, error);
	bool fine = files != NULL;
	for (unsigned i = 0; fine && i < files->len; i++)
		fine = is_free(folder, g_array_index(files, struct template_file, i).name, error);
	for (unsigned i = 0; fine && i < files->len; i++) {
		struct template_file file = g_array_index(files, struct template_file, i);
		fine = copy(file.source, folder, file.name, error);
	}
	return fine;
}

int new_main(const struct options *options)
{
	const char *folder = options->operand;
	struct error error;
	if (!write_template(options->template ?: templates[0].name, folder, &error)) {
		log_problem("%s", error.text);
		return EXIT_PROBLEM;
	}
	g_autofree char *quoted =
		strpbrk(folder, " '\"&;()") ? g_shell_quote(folder) : g_strdup(folder);
	printf("Wrote a show. Play it with:  vitrine %s\nThen edit its show.ini; the screen follows as you save.\n",
	       quoted);
	return 0;
}
