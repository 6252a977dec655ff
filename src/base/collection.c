#include "base/collection.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/mentions.h"
#include "base/natural.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/recording.h"
#include "base/text.h"

enum { DEEPEST = 32, MOST_ENTRIES = 100000, NAMED_OF_A_KIND = 20 };
enum { LONGEST_CAPTION = 4096, SEARCHED_BYTES = 1 << 20, LONGEST_LIVE_PHOTO = 6 };

/* Nobody expects to see these. */
#define SIDECARS "aae xmp thm mp lrv lrf ini log out sock swp baked"
#define NOTES "readme notes status credits licence license"
/* Whatever they hold, these were not meant to play. */
#define SPARES "bak old orig off disabled tmp part partial filepart download crdownload"
/* In a bare folder. */
#define SERVING "css js mjs mtl bin glsl ttf otf ttc woff woff2"
#define SUBTITLES "srt vtt"
#define TEXTURES "jpg jpeg png webp tif tiff bmp tga"
#define REFERRING "md markdown html htm css gltf glb mtl dae fbx 3ds frag glsl"

struct listed {
	const char *name, *folded;
	const char *plain; /* folded, and with no accents */
	bool is_folder;
	const void *kind;
	const char *subtitles;
};

struct walk {
	const struct collection_spec *spec;
	struct collection *collection;
	int entries;
	GHashTable *unplayed; /* how many, by their folded extensions */
	GHashTable *embedded; /* the folded names of what pages above have embedded */
	char *text;
};

static int by_name(const void *first, const void *second)
{
	const struct listed *a = first, *b = second;
	return natural_order(a->plain, b->plain) ?: strcmp(a->name, b->name);
}

#define EACH_LISTED(each, list) \
	for (struct listed * (each) = (struct listed *)(list)->data; \
	     (list)->len && (each) < (struct listed *)(list)->data + (list)->len; (each)++)

void collection_leave_out(struct collection *collection, const char *name, const char *cause)
{
	struct error error;
	error_set(&error, "\"%.400s\" is left out: %s", name, cause);
	g_ptr_array_add(collection->left_out, g_strdup(error.text));
}

/* A raw file beside each of thousands of photos makes a few lines, not thousands. */
static void leave_out_file(struct walk *walk, const struct listed *file, const char *cause)
{
	const char *extension = strrchr(file->folded, '.') ?: "";
	int count = GPOINTER_TO_INT(g_hash_table_lookup(walk->unplayed, extension)) + 1;
	g_hash_table_insert(walk->unplayed, (char *)extension, GINT_TO_POINTER(count));
	if (count <= NAMED_OF_A_KIND)
		collection_leave_out(walk->collection, file->name, cause);
}

static void count_the_rest(void *extension, void *count, void *left_out)
{
	struct error error;
	error_set(&error, "%d more files named \"*%.80s\" are left out",
		  GPOINTER_TO_INT(count) - NAMED_OF_A_KIND, (char *)extension);
	if (GPOINTER_TO_INT(count) > NAMED_OF_A_KIND)
		g_ptr_array_add(left_out, g_strdup(error.text));
}

/* `prefix` is empty, or ends with a slash. */
static GArray *list_folder(struct walk *walk, const char *prefix)
{
	GStringChunk *names = walk->collection->names;
	g_autofree char *path = g_build_filename(walk->spec->show, prefix, NULL);
	DIR *entries = opendir(path);
	if (!entries)
		return NULL;
	GArray *list = g_array_new(false, false, sizeof(struct listed));
	for (const struct dirent *entry; (entry = readdir(entries));) {
		if (path_is_litter(entry->d_name))
			continue;
		struct stat file = {.st_mode = DTTOIF(entry->d_type)};
		if (entry->d_type == DT_UNKNOWN)
			fstatat(dirfd(entries), entry->d_name, &file, AT_SYMLINK_NOFOLLOW);
		g_autofree char *name = g_strconcat(prefix, entry->d_name, NULL);
		g_autofree char *folded = text_fold(entry->d_name);
		struct listed listed = {g_string_chunk_insert(names, name),
					g_string_chunk_insert(names, folded),
					.is_folder = S_ISDIR(file.st_mode)};
		listed.plain = natural_key(names, listed.folded);
		g_array_append_val(list, listed);
	}
	closedir(entries);
	walk->entries += (int)list->len;
	g_array_sort(list, by_name);
	return list;
}

static const char *find_ini(const GArray *list)
{
	const struct listed *best = NULL;
	EACH_LISTED (file, list)
		if (path_ini_rank(file->folded) > (best ? path_ini_rank(best->folded) : 0))
			best = file;
	return best ? best->name : NULL;
}

/* Google Photos writes "a.jpg.supplemental-metadata.json", but cuts a long name anywhere. In a bare
 * folder other JSON may be a shader's export, which is worth a word. */
static bool is_sidecar(const char *folded, bool bare)
{
	if (!g_str_has_suffix(folded, ".json"))
		return path_has_extension(folded, bare ? SIDECARS " " SERVING : SIDECARS);
	return !bare || strchr(folded, '.') != strrchr(folded, '.') ||
	       g_str_equal(folded, "metadata.json");
}

/* -1 for a link, which may lead out of the show. */
static int open_plainly(const struct walk *walk, const struct listed *file)
{
	g_autofree char *path = g_build_filename(walk->spec->show, file->name, NULL);
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
}

/* For a name that other things have too. Any list of small numbers may begin as an icon or a TGA
 * does. */
static bool plays_after_all(const struct walk *walk, struct listed *file)
{
	auto_close int fd = open_plainly(walk, file);
	struct file_facts facts = file_facts_read(fd, file->folded);
	if (file_is_pixels(facts.kind) && !strstr(facts.type, "icon") && !strstr(facts.type, "tga"))
		file->kind = walk->spec->kind_of(walk->spec->data, file->name, facts.kind);
	return file->kind;
}

/* Captions. */

/* "a.fr" for "a.FR.txt", or for "a.fr.txt.txt" as Notepad may have saved it. */
static char *subject_of(const char *folded)
{
	char *subject = path_stem(folded);
	if (g_str_has_suffix(subject, ".txt"))
		subject[strlen(subject) - strlen(".txt")] = '\0';
	return subject;
}

/* Where a language's code begins in it, or NULL. */
static char *language_in(char *subject)
{
	char *dot = strrchr(subject, '.');
	size_t letters = dot ? strspn(dot + 1, "abcdefghijklmnopqrstuvwxyz") : 0;
	return (letters == 2 || letters == 3) && strchr("-_", dot[1 + letters]) ? dot + 1 : NULL;
}

static void add_subjects(GHashTable *subjects, const char *folded)
{
	g_hash_table_add(subjects, g_strdup(folded));
	g_hash_table_add(subjects, path_stem(folded));
}

/* Spells a language's code as collection_caption() asks for it. */
static bool finds_subject(GHashTable *subjects, char *subject, bool translations)
{
	if (g_hash_table_contains(subjects, subject))
		return true;
	char *language = translations ? language_in(subject) : NULL;
	g_autofree char *plain = language ? g_strndup(subject, language - 1 - subject) : NULL;
	return language && g_strdelimit(language, "_", '-') &&
	       g_hash_table_contains(subjects, plain);
}

static void add_captions(struct walk *walk, const char *prefix, const GArray *list)
{
	g_autoptr(GHashTable) subjects =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	EACH_LISTED (file, list)
		if (file->kind)
			add_subjects(subjects, file->folded);
	g_autofree char *folder = text_fold(prefix);
	EACH_LISTED (file, list) {
		if (file->is_folder || !g_str_has_suffix(file->folded, ".txt"))
			continue;
		g_autofree char *subject = subject_of(file->folded);
		g_autofree char *as_extension = g_strconcat(".", subject, NULL);
		if (finds_subject(subjects, subject, !walk->spec->bare))
			g_hash_table_insert(walk->collection->captions,
					    g_strconcat(folder, subject, NULL), (char *)file->name);
		else if (!path_has_extension(as_extension, NOTES " ini") &&
			 !plays_after_all(walk, file))
			leave_out_file(
				walk, file,
				"it would be a caption, but nothing that plays has its name");
	}
}

const char *collection_caption(const struct collection *collection, const char *name,
			       const char *language)
{
	if (g_hash_table_size(collection->captions) == 0)
		return NULL;
	g_autofree char *folded = text_fold(name), *stem = path_stem(folded);
	g_autofree char *ending = language ? g_strconcat(".", language, NULL) : g_strdup("");
	for (;;) {
		for (const char *const *subject = (const char *[]){folded, stem, NULL}; *subject;
		     subject++) {
			g_autofree char *lower = g_ascii_strdown(ending, -1);
			g_autofree char *key = g_strconcat(*subject, lower, NULL);
			const char *found = g_hash_table_lookup(collection->captions, key);
			if (found)
				return found;
		}
		if (!*ending)
			return NULL;
		/* ".pt-BR", then ".pt", then none. */
		*(strrchr(ending, '-') ?: ending) = '\0';
	}
}

char *collection_read_caption(const char *show, const char *name, struct error *error)
{
	g_autofree char *path = path_resolve(show, show, name, error);
	char *text = path ? text_read_unicode(path, name, LONGEST_CAPTION, error) : NULL;
	return text ? g_strstrip(text) : NULL;
}

bool collection_is_caption(const char *folder, const char *name)
{
	g_autofree char *folded = text_fold(name), *subject = subject_of(folded);
	g_autoptr(GHashTable) subjects =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GDir) entries =
		g_str_has_suffix(folded, ".txt") ? g_dir_open(folder, 0, NULL) : NULL;
	for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
		g_autofree char *other = text_fold(entry);
		if (other[0] == subject[0] && strchr(other, '.') &&
		    !path_has_extension(other, "txt " SIDECARS))
			add_subjects(subjects, other);
	}
	return finds_subject(subjects, subject, true);
}

/* Subtitles. */

/* With no show.ini there is no choice of language, so those that name none come first. */
static void add_subtitles(struct walk *walk, const GArray *list)
{
	g_autoptr(GHashTable) clips = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	EACH_LISTED (file, list) {
		if (!file->kind || !walk->spec->takes_subtitles(file->kind))
			continue;
		g_hash_table_insert(clips, g_strdup(file->folded), file);
		g_hash_table_insert(clips, path_stem(file->folded), file);
	}
	for (int translations = 0; translations < 2; translations++) {
		EACH_LISTED (file, list) {
			if (file->is_folder || !path_has_extension(file->folded, SUBTITLES))
				continue;
			g_autofree char *subject = path_stem(file->folded);
			if (g_hash_table_contains(clips, subject) == translations)
				continue;
			char *language = translations ? language_in(subject) : NULL;
			if (language)
				language[-1] = '\0';
			struct listed *clip = g_hash_table_lookup(clips, subject);
			if (clip && !clip->subtitles)
				clip->subtitles = file->name;
			else
				leave_out_file(
					walk, file,
					clip ? "its clip has other subtitles, and only a show.ini can offer a choice"
					     : "it holds subtitles, but no clip has its name");
		}
	}
}

static bool serves_clip(const char *folded, const char *clip)
{
	if (!path_has_extension(folded, SUBTITLES))
		return false;
	g_autofree char *subject = path_stem(folded), *stem = path_stem(clip);
	char *language = language_in(subject);
	if (language && !g_str_equal(subject, clip) && !g_str_equal(subject, stem))
		language[-1] = '\0';
	return g_str_equal(subject, clip) || g_str_equal(subject, stem);
}

static void keep_only(GArray *list, const char *name)
{
	g_autofree char *clip = text_fold(name);
	unsigned kept = 0;
	EACH_LISTED (file, list)
		if (g_str_equal(file->name, name) ||
		    (!file->is_folder && serves_clip(file->folded, clip)))
			g_array_index(list, struct listed, kept++) = *file;
	g_array_set_size(list, kept);
}

/* Live Photos. */

/* Else it is a film, with its poster beside it. */
static bool is_brief(const struct walk *walk, const struct listed *clip)
{
	auto_close int fd = open_plainly(walk, clip);
	if (fd < 0)
		return false;
	g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
	double length = recording_read(fd, zone).length;
	return length > 0 && length <= LONGEST_LIVE_PHOTO;
}

static void drop_live_clips(const struct walk *walk, const GArray *list, const char *still,
			    const char *clip)
{
	g_autoptr(GHashTable) stills = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	EACH_LISTED (file, list)
		if (file->kind && path_has_extension(file->folded, still))
			g_hash_table_add(stills, path_stem(file->folded));
	EACH_LISTED (file, list) {
		if (!file->kind || !path_has_extension(file->folded, clip))
			continue;
		g_autofree char *stem = path_stem(file->folded);
		if (g_hash_table_contains(stills, stem) && is_brief(walk, file))
			file->kind = NULL;
	}
}

/* Folders and textures that belong to a page or a model. */

/* The start of its text, if it has one of these extensions. It lasts until the next call. */
static size_t read_referring(struct walk *walk, const struct listed *file, const char *extensions)
{
	auto_close int fd =
		path_has_extension(file->folded, extensions) ? open_plainly(walk, file) : -1;
	if (fd < 0)
		return 0;
	walk->text = walk->text ?: g_malloc(SEARCHED_BYTES + 1);
	ssize_t got = pread(fd, walk->text, SEARCHED_BYTES, 0), size = MAX(got, 0);
	walk->text[size] = '\n';
	return size + 1;
}

static void strike_used(struct walk *walk, const GArray *list, const char *referring,
			const char *endings, GHashTable *names)
{
	EACH_LISTED (file, list) {
		size_t size = g_hash_table_size(names) ? read_referring(walk, file, referring) : 0;
		mentions_strike(names, endings, walk->text, size);
	}
}

/* Such as the textures that materials name. */
static void drop_parts(struct walk *walk, const GArray *list, const char *parts, const char *wholes)
{
	g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);
	EACH_LISTED (file, list)
		if (path_has_extension(file->folded, parts))
			g_hash_table_add(unused, (char *)file->folded);
	strike_used(walk, list, wholes, "\"\r\n", unused);
	EACH_LISTED (file, list)
		if (path_has_extension(file->folded, parts) &&
		    !g_hash_table_contains(unused, file->folded))
			file->kind = NULL;
}

/* Tools name these folders by custom, and may refer to them by a path on another machine. */
static void strike_customary(const GArray *list, GHashTable *folders)
{
	g_hash_table_remove(folders, "fonts");
	EACH_LISTED (file, list) {
		if (path_has_extension(file->folded, "mtl gltf glb"))
			g_hash_table_remove(folders, "textures");
		if (!path_has_extension(file->folded, "html htm"))
			continue;
		g_autofree char *stem = path_stem(file->folded);
		for (const char *const *ending = (const char *[]){"_files", ".fld", NULL}; *ending;
		     ending++) {
			g_autofree char *name = g_strconcat(stem, *ending, NULL);
			g_hash_table_remove(folders, name);
		}
	}
	/* As libraries of models pack them. */
	if (g_hash_table_contains(folders, "source"))
		g_hash_table_remove(folders, "textures");
}

static void strike_serving(struct walk *walk, const GArray *list, GHashTable *folders)
{
	strike_customary(list, folders);
	strike_used(walk, list, REFERRING, "/\\", folders);
	EACH_LISTED (file, list) {
		size_t size = g_hash_table_size(folders) ? read_referring(walk, file, "md") : 0;
		if (size)
			mentions_add_embedded(walk->embedded, walk->text, size);
		if (g_hash_table_size(folders) && (size = read_referring(walk, file, "svg")))
			mentions_strike_linked(folders, walk->text, size);
	}
}

/* The walk. */

char *collection_explain(struct file_facts facts, const char *kinds)
{
	if (facts.kind == FILE_RAW)
		return g_strdup(FILE_RAW_CAUSE);
	g_autofree char *format = file_facts_describe(facts);
	return format ? g_strdup_printf("its format (%s) is not that of a %s", format, kinds)
		      : g_strdup_printf("it is not a %s of any known format", kinds);
}

/* For a file whose name says nothing. An extension that has failed often enough is believed, lest a
 * raw file beside each photo slow the start. */
static void know_by_bytes(struct walk *walk, struct listed *file)
{
	const struct collection_spec *spec = walk->spec;
	const char *extension = strrchr(file->folded, '.');
	g_autofree char *path = g_build_filename(spec->show, file->name, NULL);
	if (extension &&
	    GPOINTER_TO_INT(g_hash_table_lookup(walk->unplayed, extension)) >= NAMED_OF_A_KIND) {
		leave_out_file(walk, file, NULL);
	} else if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
		leave_out_file(walk, file, "it is a link to a folder");
	} else if (path_has_extension(file->folded, SPARES) ||
		   g_str_has_suffix(file->folded, "_original")) {
		leave_out_file(walk, file, "its name marks it as a spare or unfinished copy");
	} else {
		struct error error;
		g_autofree char *real = path_resolve(spec->show, spec->show, file->name, &error);
		struct file_facts facts = file_facts_at(real ?: "");
		file->kind = spec->kind_of(spec->data, file->name, facts.kind);
		g_autofree char *cause = file->kind ? NULL : collection_explain(facts, spec->kinds);
		if (cause)
			leave_out_file(walk, file, real ? cause : error.text);
	}
}

static void add_files(struct walk *walk, const char *prefix, const GArray *list)
{
	const struct collection_spec *spec = walk->spec;
	bool has_text = false, has_movie = false, has_materials = false, has_subtitles = false;
	EACH_LISTED (file, list) {
		if (file->is_folder || (g_hash_table_contains(walk->embedded, file->folded) &&
					!path_has_extension(file->folded, "md")))
			continue;
		file->kind = spec->kind_of(spec->data, file->name, FILE_OTHER);
		has_movie |= path_has_extension(file->folded, "mov mp4");
		has_materials |= path_has_extension(file->folded, "mtl gltf");
		if (file->kind)
			continue;
		if (g_str_has_suffix(file->folded, ".txt"))
			has_text = true;
		else if (spec->takes_subtitles && path_has_extension(file->folded, SUBTITLES))
			has_subtitles = true;
		else if (!is_sidecar(file->folded, spec->bare))
			know_by_bytes(walk, file);
	}
	if (has_movie) {
		drop_live_clips(walk, list, "heic heif jpg jpeg", "mov");
		drop_live_clips(walk, list, "heic heif", "mp4"); /* as Google Photos exports one */
	}
	EACH_LISTED (file, list)
		if (spec->bare && !has_materials && g_str_has_suffix(file->folded, ".bin"))
			plays_after_all(walk, file);
	if (has_materials && spec->bare)
		drop_parts(walk, list, TEXTURES, "mtl gltf");
	if (has_text)
		add_captions(walk, prefix, list);
	if (has_subtitles)
		add_subtitles(walk, list);
	EACH_LISTED (file, list)
		if (file->kind)
			g_array_append_val(
				walk->collection->files,
				((struct collected){file->name, file->kind, file->subtitles}));
}

static void add_folder(struct walk *walk, const char *name, int depth);

static void add_all(struct walk *walk, const char *prefix, const GArray *list, int depth)
{
	add_files(walk, prefix, list);
	g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
	EACH_LISTED (each, list)
		if (each->is_folder)
			g_hash_table_add(folders, (char *)each->folded);
	if (walk->spec->bare)
		strike_serving(walk, list, folders);
	EACH_LISTED (each, list)
		if (each->is_folder && walk->entries >= 0 &&
		    g_hash_table_contains(folders, each->folded))
			add_folder(walk, each->name, depth + 1);
}

static void add_folder(struct walk *walk, const char *name, int depth)
{
	struct error cause = {""};
	if (walk->entries > MOST_ENTRIES) {
		error_set(&cause, "it and the folders after it are past the limit of %d files",
			  MOST_ENTRIES);
		collection_leave_out(walk->collection, name, cause.text);
		walk->entries = -1;
		return;
	}
	g_autofree char *prefix = g_strconcat(name, "/", NULL);
	g_autoptr(GArray) list = depth <= DEEPEST ? list_folder(walk, prefix) : NULL;
	if (depth > DEEPEST)
		error_set(&cause, "it lies deeper than the limit of %d folders", DEEPEST);
	else if (!list)
		error_set(&cause, "%m");
	else if (walk->spec->bare && find_ini(list))
		error_set(&cause, "it has a show.ini, so play that folder by itself");
	else
		add_all(walk, prefix, list, depth);
	if (cause.text[0])
		collection_leave_out(walk->collection, name, cause.text);
}

struct collection *collection_list(const struct collection_spec *spec)
{
	struct collection *collection = g_new(struct collection, 1);
	*collection = (struct collection){
		g_array_new(false, false, sizeof(struct collected)), problems_create(),
		.captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.names = g_string_chunk_new(4096)};
	g_autoptr(GHashTable) unplayed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) embedded =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct walk walk = {spec, collection, .unplayed = unplayed, embedded};
	const char *inside = spec->folder + strlen(spec->show);
	inside += *inside == '/';
	g_autofree char *prefix = g_strconcat(inside, *inside ? "/" : "", NULL);
	g_autoptr(GArray) list = list_folder(&walk, prefix);
	if (!list) {
		collection_destroy(collection);
		return NULL;
	}
	if (spec->only)
		keep_only(list, spec->only);
	if (!spec->bare || spec->despite_ini || !(collection->ini = find_ini(list)))
		add_all(&walk, prefix, list, 0);
	g_hash_table_foreach(unplayed, count_the_rest, collection->left_out);
	g_free(walk.text);
	return collection;
}

void collection_destroy(struct collection *collection)
{
	if (!collection)
		return;
	g_array_unref(collection->files);
	g_ptr_array_unref(collection->left_out);
	g_hash_table_unref(collection->captions);
	g_string_chunk_free(collection->names);
	g_free(collection);
}
