#include "control/tool.h"

#include <signal.h>
#include <sys/wait.h>

#include "base/file-kind.h"
#include "base/path.h"

static void unblock_signals(void *data G_GNUC_UNUSED)
{
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

int tool_run(const char *const *arguments, GString **output, GPtrArray *remarks,
	     struct error *error)
{
	g_auto(GStrv) words = g_strdupv((char **)arguments);
	if (g_str_has_prefix(arguments[0], "vitrine")) {
		g_free(words[0]);
		words[0] = path_installed(arguments[0]);
	}
	g_autofree char *printed = NULL, *complaint = NULL;
	g_autoptr(GError) failure = NULL;
	int status;
	bool ran = g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, unblock_signals, NULL,
				&printed, &complaint, &status, &failure);
	*output = g_string_new(printed);
	if (!ran) {
		error_set(error, "%s", failure->message);
		return -1;
	}
	error_set(error, "%s did not run to its end", arguments[0]);
	g_auto(GStrv) lines = g_strsplit(g_strstrip(complaint), "\n", -1);
	for (char **line = lines; *line; line++) {
		if (!line[1])
			error_set(error, "%s", *line);
		if (remarks)
			g_ptr_array_add(remarks, g_strdup(*line));
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

json_t *tool_ask(const char *const *arguments, struct error *error)
{
	g_autoptr(GString) output = NULL;
	tool_run(arguments, &output, NULL, error);
	return json_loadb(output->str, output->len, 0, NULL);
}

/* Only loading it finds them just as playing will: by any spelling, and through other files. */
json_t *tool_find_parts(const char *file, const char *size, tool_asker *ask, struct error *error)
{
	enum file_kind kind = file_facts_at(file).kind;
	if (kind == FILE_PICTURE || kind == FILE_ANIMATION || kind == FILE_DOCUMENT)
		return json_array();
	const char *option = kind == FILE_CLIP || kind == FILE_SOUND ? "--quick" : NULL;
	json_auto_t *verdict =
		ask((const char *[]){TOOL_CHECK(file, size), "--sought", option, NULL}, error);
	json_t *parts = json_object_get(verdict, "sought");
	if (parts)
		error->text[0] = '\0';
	return json_incref(parts);
}
