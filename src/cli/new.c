#include <stdio.h>

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/commands.h"

/* show.ini goes last: a folder that has one is whole. */
static const char *const files[][2] = {
	{"assets/demo/painting.svg", "picture.svg"},
	{"assets/starter/about.md", "about.md"},
	{"assets/starter/show.ini", "show.ini"},
};

int new_main(const struct options *options)
{
	const char *folder = options->operand;
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = g_build_filename(folder, files[i][1], NULL);
		if (g_file_test(path, G_FILE_TEST_EXISTS)) {
			log_problem("%s is there already; nothing was written", path);
			return EXIT_PROBLEM;
		}
	}
	if (g_mkdir_with_parents(folder, 0777) < 0) {
		log_problem("%s: %m", folder);
		return EXIT_PROBLEM;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		struct error error;
		g_autofree char *source = path_installed(files[i][0]);
		g_autofree char *path = g_build_filename(folder, files[i][1], NULL);
		g_autofree char *text = text_read(source, source, 16 << 20, &error);
		if (!text || !text_write(path, text, strlen(text), 0666, &error)) {
			log_problem("%s", error.text);
			return EXIT_PROBLEM;
		}
	}
	g_autofree char *quoted =
		strpbrk(folder, " '\"&;()") ? g_shell_quote(folder) : g_strdup(folder);
	printf("Wrote a show. Play it with:  vitrine %s\nThen edit its show.ini; the screen follows as you save.\n",
	       quoted);
	return 0;
}
