#include "base/collection.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/problems.h"
#include "base/recording.h"
#include "base/text.h"

enum { DEEPEST = 32, MOST_ENTRIES = 100000, NAMED_OF_A_KIND = 20 };
enum { LONGEST_CAPTION = 4096, SEARCHED_BYTES = 1 << 20, LONGEST_LIVE_PHOTO = 6 };

/* Nobody expects to see these. */
#define SIDECARS "aae xmp thm mp ini log out sock swp"
#define NOTES "readme notes status credits licence license"
/* In a bare folder. */
#define SERVING "css mtl bin glsl ttf otf ttc woff woff2"
#define SUBTITLES "srt vtt"
#define TEXTURES "jpg jpeg png webp tif tiff bmp"
#define REFERRING "md markdown html htm css gltf glb mtl dae fbx 3ds"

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
};

/* "2" before "10", whatever the leading zeros. */
static int natural_order(const void *first, const void *second)
{
	const struct listed *left = first, *right = second;
	const char *a = left->plain, *b = right->plain;
	while (*a && *b) {
		if (!g_ascii_isdigit(*a) || !g_ascii_isdigit(*b)) {
			if (*a != *b)
				break;
			a++, b++;
			continue;
		}
		a += strspn(a, "0"), b += strspn(b, "0");
		size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
		int order = a_digits == b_digits  ? memcmp(a, b, a_digits)
			    : a_digits < b_digits ? -1
						  : 1;
		if (order)
			return order;
		a += a_digits, b += b_digits;
	}
	/* "photo.jpg" comes before "photo 2.jpg". */
	int order = (*a == '.' ? 1 : (unsigned char)*a) - (*b == '.' ? 1 : (unsigned char)*b);
	return order ? order : strcmp(left->name, right->name);
}

#define EACH_LISTED(each, list) \
	for (struct listed * (each) = (struct listed *)(list)->data; \
	     (list)->len && (each) < (struct listed *)(list)->data + (list)->len; (each)++)

static char *stem_of(const char *name)
{
	const char *dot = strrchr(name, '.');
	return g_strndup(name, dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name));
}

static void leave_out(struct walk *walk, const char *name, const char *cause)
{
	struct error error;
	error_set(&error, "\"%.400s\" is left out: %s", name, cause);
	g_ptr_array_add(walk->collection->left_out, g_strdup(error.text));
}

/* A raw file beside each of thousands of photos makes a few lines, not thousands. */
static void leave_out_file(struct walk *walk, const struct listed *file, const char *cause)
{
	const char *extension = strrchr(file->folded, '.') ?: "";
	int count = GPOINTER_TO_INT(g_hash_table_lookup(walk->unplayed, extension)) + 1;
	g_hash_table_insert(walk->unplayed, (char *)extension, GINT_TO_POINTER(count));
	if (count <= NAMED_OF_A_KIND)
		leave_out(walk, file->name, cause);
}

static void count_the_rest(void *extension, void *count, void *left_out)
{
	struct error error;
	error_set(&error, "%d more files named \"*%.80s\" are left out",
		  GPOINTER_TO_INT(count) - NAMED_OF_A_KIND, (char *)extension);
	if (GPOINTER_TO_INT(count) > NAMED_OF_A_KIND)
		g_ptr_array_add(left_out, g_strdup(error.text));
}

/* Else "été" would come after "zoo". */
static const char *without_accents(GStringChunk *names, const char *folded)
{
	if (g_str_is_ascii(folded))
		return folded;
	g_autofree char *parted = g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
	g_autoptr(GString) plain = g_string_new("");
	for (const char *at = parted; *at; at = g_utf8_next_char(at))
		if (g_unichar_get_script(g_utf8_get_char(at)) != G_UNICODE_SCRIPT_INHERITED)
			g_string_append_unichar(plain, g_utf8_get_char(at));
	return g_string_chunk_insert(names, plain->str);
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
		listed.plain = without_accents(names, listed.folded);
		g_array_append_val(list, listed);
	}
	closedir(entries);
	walk->entries += (int)list->len;
	g_array_sort(list, natural_order);
	return list;
}

/* Notepad adds ".txt", and a user who cannot see extensions types ".ini" again. */
static const char *find_ini(const GArray *list)
{
	static const char *const names[] = {"show.ini", "show.ini.txt", "show.ini.ini"};
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		EACH_LISTED (file, list)
			if (g_str_equal(file->folded, names[i]))
				return file->name;
	return NULL;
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

/* Captions. */

/* "a.fr" for "a.FR.txt", or for "a.fr.txt.txt" as Notepad may have saved it. */
static char *subject_of(const char *folded)
{
	char *subject = stem_of(folded);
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
	g_hash_table_add(subjects, stem_of(folded));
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
		else if (!path_has_extension(as_extension, NOTES " ini"))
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
	g_autofree char *folded = text_fold(name), *stem = stem_of(folded);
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
		g_hash_table_insert(clips, stem_of(file->folded), file);
	}
	for (int translations = 0; translations < 2; translations++) {
		EACH_LISTED (file, list) {
			if (file->is_folder || !path_has_extension(file->folded, SUBTITLES))
				continue;
			g_autofree char *subject = stem_of(file->folded);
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

/* Live Photos. */

/* Else it is a film, with its poster beside it. */
static bool is_brief(const struct walk *walk, const struct listed *clip)
{
	int fd = open_plainly(walk, clip);
	if (fd < 0)
		return false;
	g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
	double length = recording_read(fd, zone).length;
	close(fd);
	return length > 0 && length <= LONGEST_LIVE_PHOTO;
}

static void drop_live_clips(const struct walk *walk, const GArray *list, const char *still,
			    const char *clip)
{
	g_autoptr(GHashTable) stills = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	EACH_LISTED (file, list)
		if (file->kind && path_has_extension(file->folded, still))
			g_hash_table_add(stills, stem_of(file->folded));
	EACH_LISTED (file, list) {
		if (!file->kind || !path_has_extension(file->folded, clip))
			continue;
		g_autofree char *stem = stem_of(file->folded);
		if (g_hash_table_contains(stills, stem) && is_brief(walk, file))
			file->kind = NULL;
	}
}

/* Folders and textures that belong to a page or a model. */

/* Whether the slash at `at` is in a file's path, not in a web address, a date or "and/or". */
static bool is_in_path(const char *text, size_t size, size_t at)
{
	for (size_t back = at;
	     back > 0 && at - back < NAME_MAX && !strchr(" \t\n\"'(<", text[back]); back--)
		if (text[back] == '/' && text[back - 1] == '/' && back > 1 && text[back - 2] == ':')
			return false;
	for (size_t on = at; on + 1 < size && on - at < NAME_MAX && !strchr("\n\"<>", text[on]);
	     on++)
		if (text[on] == '.' && g_ascii_isalpha(text[on + 1]))
			return true;
	return false;
}

/* Takes from `names` each that comes before one of the `endings`. */
static void strike_mentioned(GHashTable *names, const char *endings, const char *text, size_t size)
{
	for (size_t end = 1; end < size; end++) {
		if (!text[end] || !strchr(endings, text[end]) ||
		    (text[end] == '/' && !is_in_path(text, size, end)))
			continue;
		for (size_t start = end; start > 0 && end - start < NAME_MAX;) {
			char first = text[--start];
			if (strchr("/\\\"<>\n", first))
				break;
			if (start > 0 && (unsigned char)text[start - 1] > ' ' &&
			    !strchr("/\\\"'(<[=,", text[start - 1]))
				continue;
			g_autofree char *word =
				g_uri_unescape_segment(text + start, text + end, NULL);
			g_autofree char *folded = word ? text_fold(word) : NULL;
			if (folded)
				g_hash_table_remove(names, folded);
		}
	}
}

static void strike_used(const struct walk *walk, const GArray *list, const char *referring,
			const char *endings, GHashTable *names)
{
	g_autofree char *text = NULL;
	EACH_LISTED (file, list) {
		int fd = g_hash_table_size(names) && path_has_extension(file->folded, referring)
				 ? open_plainly(walk, file)
				 : -1;
		if (fd < 0)
			continue;
		text = text ?: g_malloc(SEARCHED_BYTES + 1);
		ssize_t got = pread(fd, text, SEARCHED_BYTES, 0), size = MAX(got, 0);
		text[size] = '\n';
		strike_mentioned(names, endings, text, size + 1);
		close(fd);
	}
}

static void drop_textures(const struct walk *walk, const GArray *list)
{
	g_autoptr(GHashTable) unused = g_hash_table_new(g_str_hash, g_str_equal);
	EACH_LISTED (file, list)
		if (path_has_extension(file->folded, TEXTURES))
			g_hash_table_add(unused, (char *)file->folded);
	strike_used(walk, list, "mtl gltf", "\"\r\n", unused);
	EACH_LISTED (file, list)
		if (path_has_extension(file->folded, TEXTURES) &&
		    !g_hash_table_contains(unused, file->folded))
			file->kind = NULL;
}

/* The walk. */

static void add_files(struct walk *walk, const char *prefix, const GArray *list)
{
	const struct collection_spec *spec = walk->spec;
	g_autofree char *unknown =
		g_strconcat("its extension is not that of a ", spec->kinds, NULL);
	bool has_text = false, has_movie = false, has_materials = false, has_subtitles = false;
	EACH_LISTED (file, list) {
		if (file->is_folder)
			continue;
		file->kind = spec->kind_of(spec->data, file->name);
		has_movie |= path_has_extension(file->folded, "mov mp4");
		has_materials |= path_has_extension(file->folded, "mtl gltf");
		if (file->kind)
			continue;
		g_autofree char *path = g_build_filename(spec->show, file->name, NULL);
		if (g_str_has_suffix(file->folded, ".txt"))
			has_text = true;
		else if (spec->takes_subtitles && path_has_extension(file->folded, SUBTITLES))
			has_subtitles = true;
		else if (!is_sidecar(file->folded, spec->bare))
			leave_out_file(walk, file,
				       g_file_test(path, G_FILE_TEST_IS_DIR)
					       ? "it is a link to a folder"
					       : unknown);
	}
	if (has_movie) {
		drop_live_clips(walk, list, "heic heif jpg jpeg", "mov");
		drop_live_clips(walk, list, "heic heif", "mp4"); /* as Google Photos exports one */
	}
	if (has_materials && spec->bare)
		drop_textures(walk, list);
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
	if (walk->spec->bare) {
		g_hash_table_remove(folders, "fonts");
		strike_used(walk, list, REFERRING, "/\\", folders);
	}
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
		leave_out(walk, name, cause.text);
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
		leave_out(walk, name, cause.text);
}

struct collection *collection_list(const struct collection_spec *spec)
{
	struct collection *collection = g_new(struct collection, 1);
	*collection = (struct collection){
		g_array_new(false, false, sizeof(struct collected)), problems_create(),
		.captions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.names = g_string_chunk_new(4096)};
	g_autoptr(GHashTable) unplayed = g_hash_table_new(g_str_hash, g_str_equal);
	struct walk walk = {spec, collection, .unplayed = unplayed};
	const char *inside = spec->folder + strlen(spec->show);
	inside += *inside == '/';
	g_autofree char *prefix = g_strconcat(inside, *inside ? "/" : "", NULL);
	g_autoptr(GArray) list = list_folder(&walk, prefix);
	if (!list) {
		collection_destroy(collection);
		return NULL;
	}
	if (!spec->bare || !(collection->ini = find_ini(list)))
		add_all(&walk, prefix, list, 0);
	g_hash_table_foreach(unplayed, count_the_rest, collection->left_out);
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
