#include "programs/vitrine-install/pack.h"

#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/path.h"
#include "control/tool.h"
#include "control/verbs.h"
#include "programs/vitrine-install/unpack.h"

/* Media are compressed already, and a board is slow at finding that out. */
#define DEFLATED "ini md html htm css js txt csv tsv srt vtt frag glsl json svg obj mtl gltf"

/* An entry of a tree, and its name in the archive. */
struct item {
	const struct tree *tree;
	const struct entry *entry;
	char *name;
	bool may_vanish;
	const char *text; /* in place of a file, or NULL */
};

static void item_finish(void *item)
{
	g_free(((struct item *)item)->name);
}

static GArray *items_create(void)
{
	GArray *items = g_array_new(false, false, sizeof(struct item));
	g_array_set_clear_func(items, item_finish);
	return items;
}

static void add_item(GArray *items, struct item item)
{
	g_array_append_val(items, item);
}

static bool write_header(struct archive *archive, const struct item *item, time_t modified)
{
	bool is_folder = item->entry->is_folder;
	if (archive_format(archive) == ARCHIVE_FORMAT_ZIP)
		(path_has_extension(item->name, DEFLATED)
			 ? archive_write_zip_set_compression_deflate
			 : archive_write_zip_set_compression_store)(archive);
	struct archive_entry *header = archive_entry_new();
	archive_entry_set_pathname(header, item->name);
	archive_entry_set_mode(header, is_folder ? AE_IFDIR | 0755 : AE_IFREG | 0644);
	archive_entry_set_size(header, (int64_t)item->entry->size);
	archive_entry_set_mtime(header, modified, 0);
	int result = archive_write_header(archive, header);
	archive_entry_free(header);
	return result >= ARCHIVE_WARN;
}

static bool write_item(struct archive *archive, const struct item *item, struct error *error)
{
	const struct entry *entry = item->entry;
	if (entry->is_folder)
		return write_header(archive, item, time(NULL));
	if (item->text)
		return write_header(archive, item, time(NULL)) &&
		       archive_write_data(archive, item->text, entry->size) == (ssize_t)entry->size;
	auto_close int file = tree_open(item->tree, entry, error);
	struct stat before, after;
	if (file < 0 || fstat(file, &before))
		return item->may_vanish && errno == ENOENT;
	*error->text = '\0';
	if (!write_header(archive, item, before.st_mtime))
		return false;
	static char bytes[COPY_BYTES];
	uint64_t left = entry->size;
	for (ssize_t size; left && (size = read(file, bytes, MIN(left, sizeof bytes)));
	     left -= size) {
		if (size < 0)
			return error_set(error, "%s: %m", entry->name);
		if (archive_write_data(archive, bytes, size) != size)
			return false;
	}
	return (!left && !fstat(file, &after) && (uint64_t)after.st_size == entry->size &&
		!memcmp(&before.st_mtim, &after.st_mtim, sizeof after.st_mtim)) ||
	       error_set(error, "%s: changed while it was being copied", entry->name);
}

static bool write_items(int (*set_format)(struct archive *), const GArray *items)
{
	fflush(stdout);
	g_autoptr(Archive) archive = archive_write_new();
	set_format(archive);
	archive_write_set_bytes_per_block(archive, 0);
	archive_write_open_fd(archive, STDOUT_FILENO);
	struct error error = {0};
	bool written = true;
	for (unsigned i = 0; written && i < items->len; i++)
		written = write_item(archive, &g_array_index(items, struct item, i), &error);
	if (written)
		return !archive_write_close(archive);
	if (*error.text)
		log_problem("%s", error.text);
	/* At once: closing the archive would pad the last file out with zeros, to look whole. */
	_exit(1);
}

bool pack_folder(const char *path)
{
	auto_tree struct tree tree;
	struct error error = {0};
	bool listed = tree_list(&tree, path, 0, &error);
	json_auto_t *heading = listed ? json_pack("{sI si}", "bytes", (json_int_t)tree.bytes,
						  "entries", tree.entries->len)
				      : json_pack("{so}", "error", message_string(error.text));
	json_dumpf(heading, stdout, 0);
	putchar('\n');
	g_autoptr(GArray) items = items_create();
	for (unsigned i = 0; i < tree.entries->len; i++)
		add_item(items, (struct item){&tree, tree_entry(&tree, i),
					      g_strdup(tree_entry(&tree, i)->name)});
	return listed && write_items(archive_write_set_format_gnutar, items);
}

static bool refuse(const char *cause)
{
	json_auto_t *reply = reply_failure(cause);
	json_dumpf(reply, stdout, 0);
	return false;
}

static bool write_zip(const GArray *items, json_t *warnings)
{
	json_auto_t *reply = json_pack("{sb so}", "ok", true, "warnings", warnings);
	json_dumpf(reply, stdout, 0);
	return write_items(archive_write_set_format_zip, items);
}

/* A zip's names are UTF-8. Other bytes are most likely Western European. */
static char *zip_name(const char *name)
{
	return g_utf8_validate(name, -1, NULL)
		       ? g_strdup(name)
		       : g_convert(name, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
}

bool pack_show(const char *path)
{
	g_autofree char *real = realpath(path, NULL);
	bool by_ini = real && path_is_ini(real) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
	g_autofree char *source = by_ini ? g_path_get_dirname(real) : g_strdup(path);
	const char *ini = by_ini ? strrchr(real, '/') + 1 : NULL;
	struct job job = {.size = "auto"};
	bool is_lone = real && !by_ini && g_file_test(real, G_FILE_TEST_IS_REGULAR);
	json_auto_t *parts = is_lone ? job_find_parts(&job, real) : NULL;
	if (is_lone && !parts)
		return refuse(job.error.text);
	auto_tree struct tree tree;
	struct error error;
	if (!tree_list_with(&tree, source, parts, 0, &error))
		return refuse(error.text);
	/* As a bare folder, each of its parts would be a scene. */
	g_autoptr(GString) spelt = NULL;
	if (is_lone && tree.entries->len > 1 &&
	    tool_run((const char *[]){"vitrine-player", "ini", real, NULL}, &spelt, NULL, &error))
		return refuse(error.text);
	g_autoptr(GArray) items = items_create();
	struct entry spelt_entry = {.size = spelt ? spelt->len : 0};
	if (spelt)
		add_item(items, (struct item){&tree, &spelt_entry, g_strdup("show.ini"),
					      .text = spelt->str});
	json_t *warnings = json_array();
	for (unsigned i = 0; i < tree.entries->len; i++) {
		const struct entry *entry = tree_entry(&tree, i);
		bool plays = !g_strcmp0(entry->name, ini);
		g_autofree char *name = plays ? g_strdup("show.ini") : zip_name(entry->name);
		if (path_may_hold_passwords(name))
			json_array_append_new(
				warnings,
				json_sprintf("%s is left out, as it may hold passwords", name));
		else if ((ini || spelt) && !plays && path_ini_rank(name))
			json_array_append_new(
				warnings,
				json_sprintf("%s is left out for the one that plays", name));
		else
			add_item(items, (struct item){&tree, entry, g_steal_pointer(&name)});
	}
	return write_zip(items, warnings);
}

static bool add_album(GArray *items, struct tree *tree, const char *state, const char *album,
		      struct error *error)
{
	g_autofree char *folder = g_build_filename(state, album, NULL);
	if (access(folder, F_OK) && errno == ENOENT)
		return true;
	if (!tree_list(tree, folder, TREE_MAY_SHRINK, error))
		return false;
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const struct entry *entry = tree_entry(tree, i);
		g_autofree char *name = g_build_filename(album, entry->name, NULL);
		/* One that is still being written has another ending. */
		if (!entry->is_folder && path_has_extension(name, "jpg png"))
			add_item(items, (struct item){tree, entry, zip_name(name), true});
	}
	return true;
}

bool pack_saved(const char *state)
{
	auto_tree struct tree crops = {0};
	auto_tree struct tree drawings = {0};
	g_autoptr(GArray) items = items_create();
	struct error error;
	if (!add_album(items, &crops, state, "crops", &error) ||
	    !add_album(items, &drawings, state, "drawings", &error))
		return refuse(error.text);
	return items->len > 0 ? write_zip(items, json_array())
			      : refuse("visitors have saved nothing yet");
}
