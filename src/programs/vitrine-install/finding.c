#include "programs/vitrine-install/finding.h"

#include <unistd.h>

#include "base/file-kind.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/text.h"
#include "programs/vitrine-install/tree.h"
#include "wire/baked.h"

#define ARCHIVES "zip 7z rar tar gz tgz bz2 xz zst"
#define PAGES "md markdown html htm"
/* "Read me a story" and "Licence plates" are exhibits; "README - how to install" is not. */
#define PAPER \
	"^\\W*\\d*[ _-]*((readme|lisez[ _-]?moi|liesmich|l[eé]+ame|leeme|leesmij|leggimi)([^a-z.][^.]*)?" \
	"|(read[ _-]me|lies[ _-]mich|licen[cs]e|copying|changelog)([ _-]+(first|1st|mit|[a-z]{2}))?\\W*)" \
	"(\\.[a-z]{2})?(\\.(md|markdown|html?|txt|pdf|rtf|docx?|odt))?$"
/* The first part of the address of each picture or link, in Markdown, HTML or CSS. */
#define ADDRESS \
	"(?:\\]\\(<?|\\]: *<?|\\[\\[|(?:src=|href=|url\\()[\"']?)(?:\\./)?([^/)\"'\\]>#?|\\n]+)"

enum { MOST_NAMED = 4, LARGEST_PAPER = 1 << 20 };

/* What a folder with no show.ini of its own holds. The names are the tree's. */
struct survey {
	GPtrArray *folders, *papers, *archives; /* directly in it */
	unsigned loose;                         /* the other files there */
	bool has_pages;                         /* among those */
	GPtrArray *shows;                       /* the folders in it that have a show.ini */
	unsigned files, files_of_shows;
};

static void survey_finish(struct survey *survey)
{
	g_ptr_array_unref(survey->folders);
	g_ptr_array_unref(survey->papers);
	g_ptr_array_unref(survey->archives);
	g_ptr_array_unref(survey->shows);
}

/* A page that leads to the files beside it is the show, whatever its name. */
static bool refers_to_neighbours(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *text =
		path_has_extension(name, PAGES)
			? text_read_unicode(path, name, LARGEST_PAPER, &(struct error){0})
			: NULL;
	g_autoptr(GRegex) pattern = g_regex_new(ADDRESS, G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (bool more = g_regex_match(pattern, text ?: "", 0, &match); more;
	     more = g_match_info_next(match, NULL)) {
		g_autofree char *address = g_match_info_fetch(match, 1);
		g_autofree char *plain = g_uri_unescape_string(address, "/");
		g_autofree char *found =
			path_resolve_either(folder, folder, plain ?: address, &(struct error){0});
		if (found && !g_str_equal(found, path))
			return true;
	}
	return false;
}

/* Meant for whoever unpacks the show, and not for visitors. */
static bool is_paper(const char *folder, const char *name)
{
	g_autofree char *folded = text_fold(name);
	return g_regex_match_simple(PAPER, folded, 0, 0) && !refers_to_neighbours(folder, name);
}

static struct survey survey_of(const struct tree *tree)
{
	struct survey survey = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
				.shows = g_ptr_array_new()};
	const char *show = NULL;
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const struct entry *entry = tree_entry(tree, i);
		if (show && !path_inside(show, entry->name))
			show = NULL;
		g_autofree char *path = g_build_filename(tree->root, entry->name, NULL);
		g_autofree char *ini = entry->is_folder && !show ? path_find_ini(path) : NULL;
		if (ini)
			g_ptr_array_add(survey.shows, (char *)(show = entry->name));
		survey.files += !entry->is_folder;
		survey.files_of_shows += !entry->is_folder && show;
		if (strchr(entry->name, '/'))
			continue;
		GPtrArray *list = entry->is_folder                            ? survey.folders
				  : path_has_extension(entry->name, ARCHIVES) ? survey.archives
				  : is_paper(tree->root, entry->name)         ? survey.papers
									      : NULL;
		if (list)
			g_ptr_array_add(list, entry->name);
		survey.loose += !list;
		survey.has_pages |= !list && path_has_extension(entry->name, PAGES);
	}
	return survey;
}

static char *quote_all(const GPtrArray *names)
{
	GString *text = g_string_new(NULL);
	for (unsigned i = 0; i < MIN(names->len, MOST_NAMED); i++)
		g_string_append_printf(text, "%s\"%.100s\"",
				       !i                    ? ""
				       : i + 1 == names->len ? " and "
							     : ", ",
				       (char *)names->pdata[i]);
	if (names->len > MOST_NAMED)
		g_string_append_printf(text, " and %u more", names->len - MOST_NAMED);
	return g_string_free(text, false);
}

static void tell_left_out(struct job *job, const GPtrArray *names, const char *cause)
{
	g_autoptr(GPtrArray) all = problems_create();
	for (unsigned i = 0; i < names->len; i++)
		g_ptr_array_add(all, g_strdup_printf("\"%s\" is left out: %s",
						     (char *)names->pdata[i], cause));
	job_warn_of_some(job, all);
}

/* Goes on in that folder, and names all that lies beside the way there. */
static char *enter(struct job *job, const struct tree *tree, const char *inner)
{
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const char *name = tree_entry(tree, i)->name;
		g_autofree char *parent = g_path_get_dirname(name);
		if ((g_str_equal(parent, ".") || path_inside(parent, inner)) &&
		    !path_inside(name, inner) && !path_inside(inner, name))
			g_ptr_array_add(others, (char *)name);
	}
	g_autofree char *cause = g_strdup_printf("the show is the folder \"%s\"", inner);
	tell_left_out(job, others, cause);
	g_autofree char *path = g_build_filename(tree->root, inner, NULL);
	return find_show(job, path);
}

static bool has_media(const struct tree *tree, const GPtrArray *papers)
{
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const struct entry *entry = tree_entry(tree, i);
		if (entry->is_folder || g_ptr_array_find((GPtrArray *)papers, entry->name, NULL))
			continue;
		g_autofree char *path = g_build_filename(tree->root, entry->name, NULL);
		enum file_kind kind = file_facts_at(path).kind;
		if (file_is_pixels(kind) || kind == FILE_DRAWING || kind == FILE_DOCUMENT)
			return true;
	}
	return false;
}

/* With no show.ini every file plays, and a README would come round between the photos. */
static void drop_papers(struct job *job, const struct tree *tree, const struct survey *survey)
{
	if (!survey->papers->len || survey->has_pages || !has_media(tree, survey->papers))
		return;
	for (unsigned i = 0; i < survey->papers->len; i++) {
		g_autofree char *path =
			g_build_filename(tree->root, survey->papers->pdata[i], NULL);
		unlink(path);
	}
	tell_left_out(job, survey->papers,
		      "by its name it is not for visitors; to show it, give it another");
}

static bool is_refused(const struct survey *survey, bool bare, struct error *error)
{
	g_autofree char *shows = quote_all(survey->shows), *archives = quote_all(survey->archives);
	unsigned packed = survey->archives->len;
	if (survey->files == 0)
		return !error_set(
			error, "there is no show in it: it is empty, or holds only hidden files");
	if (!bare && survey->shows->len > 1)
		return !error_set(error, "it holds %u shows, %s; send one of them by itself",
				  survey->shows->len, shows);
	if (!packed || packed + survey->papers->len < survey->files)
		return false;
	if (packed > 1)
		return !error_set(error,
				  "it holds no show, but %u archives, %s; send one zip by itself",
				  packed, archives);
	return !error_set(error, "it holds no show, but another archive, %s; %s", archives,
			  path_has_extension(survey->archives->pdata[0], "zip")
				  ? "send that by itself"
				  : "unpack that, and send its folder");
}

char *find_show(struct job *job, const char *folder)
{
	g_autofree char *ini = path_find_ini(folder);
	if (ini)
		return g_strdup(folder);
	auto_tree struct tree tree;
	if (!tree_list(&tree, folder, 0, &job->error))
		return NULL;
	__attribute__((cleanup(survey_finish))) struct survey survey = survey_of(&tree);
	/* Among many photos, a small show in a folder is a leftover. The check names it. */
	bool bare = !survey.shows->len || survey.loose > survey.files_of_shows + 2;
	if (is_refused(&survey, bare, &job->error)) {
		job_flag(job, "refused");
		return NULL;
	}
	if (!bare)
		return enter(job, &tree, survey.shows->pdata[0]);
	/* A page that has been baked is the show, whatever its name. */
	if (survey.folders->len == 1 && survey.loose == 0 && survey.files > survey.papers->len &&
	    !g_str_equal(survey.folders->pdata[0], BAKED_FOLDER))
		return enter(job, &tree, survey.folders->pdata[0]);
	drop_papers(job, &tree, &survey);
	return g_strdup(tree.root);
}
