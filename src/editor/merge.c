#include "editor/merge.h"

#include "base/member.h"
#include "base/path.h"
#include "control/tool.h"
#include "control/verbs.h"
#include "editor/document.h"
#include "editor/versions.h"
#include "show/ini-merge.h"

static char *read_text(const char *path, const char *name)
{
	struct error ignored;
	g_autoptr(GString) bytes = file_read(path, name, &ignored);
	json_auto_t *document = bytes ? document_read(bytes, name, &ignored) : NULL;
	return g_strdup(member_text_or_null(document, "text"));
}

/* diff3 takes changes to two rows that touch for a clash. NULL if lines have come or gone, or both
 * have changed the same one. */
static char *merge_line_by_line(const char *base, const char *theirs, const char *ours)
{
	g_auto(GStrv) old = g_strsplit(base, "\n", -1), their = g_strsplit(theirs, "\n", -1),
		      our = g_strsplit(ours, "\n", -1);
	unsigned count = g_strv_length(old);
	if (g_strv_length(their) != count || g_strv_length(our) != count)
		return NULL;
	g_autofree char **merged = g_new0(char *, count + 1);
	for (unsigned i = 0; i < count; i++) {
		merged[i] = g_str_equal(our[i], old[i]) ? their[i] : our[i];
		if (!g_str_equal(their[i], old[i]) && !g_str_equal(their[i], merged[i]))
			return NULL;
	}
	return g_strjoinv("\n", merged);
}

static GString *merge_texts(const char *name, struct merge paths, json_t *clashes)
{
	g_autofree char *base = read_text(paths.base, name), *ours = read_text(paths.ours, name);
	g_autofree char *theirs = read_text(paths.theirs, name);
	g_autofree char *merged = !base || !theirs || !ours ? NULL
				  : path_ini_rank(name)     ? ini_merge(base, theirs, ours, clashes)
							: merge_line_by_line(base, theirs, ours);
	struct error ignored;
	g_autoptr(GString) bytes = merged ? file_read(paths.theirs, name, &ignored) : NULL;
	json_auto_t *edit = json_pack("{ss ss?}", "op", "write", "text", merged);
	return bytes && document_edit(bytes, name, edit, &ignored) ? g_steal_pointer(&bytes) : NULL;
}

/* With `marked`, a clash has both sides' lines; otherwise ours. Gives 0, or 1 if it marked any. */
static int run_diff3(struct merge paths, bool marked, GString **merged)
{
	return tool_run((const char *[]){"diff3", "-m", marked ? "-E" : "-e", paths.theirs,
					 paths.base, paths.ours, marked ? "-Lshow" : NULL, "-Lbase",
					 "-Ldraft", NULL},
			merged, NULL, &(struct error){0});
}

static void add_marked(json_t *clashes, const GString *marked)
{
	g_autoptr(GRegex) clash = g_regex_new("<{7} show\n(.*?)={7}\n(.*?)>{7} draft\n",
					      G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (g_regex_match(clash, marked->str, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *theirs = g_match_info_fetch(match, 1);
		g_autofree char *ours = g_match_info_fetch(match, 2);
		json_array_append_new(clashes, json_pack("[oo]", message_string(g_strchomp(ours)),
							 message_string(g_strchomp(theirs))));
	}
}

GString *merge_files(const char *name, struct merge paths, json_t *clashes)
{
	if (!document_is_text(name))
		return NULL;
	if (path_ini_rank(name))
		return merge_texts(name, paths, clashes);
	g_autoptr(GString) marked = NULL;
	int status = run_diff3(paths, true, &marked);
	if (status == 0)
		return g_steal_pointer(&marked);
	g_autoptr(GString) merged = merge_texts(name, paths, clashes);
	if (merged || status != 1)
		return g_steal_pointer(&merged);
	if (run_diff3(paths, false, &merged) != 0)
		return NULL;
	add_marked(clashes, marked);
	return g_steal_pointer(&merged);
}
