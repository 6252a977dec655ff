#include "store/manifest.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/path.h"
#include "base/text.h"

enum { SUM_LINE = 33 };

GHashTable *manifest_create(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

GHashTable *manifest_read(const char *folder)
{
	g_autofree char *path = g_strconcat(folder, ".files", NULL), *text = NULL;
	size_t size;
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_get_contents(path, &text, &size, NULL) || size < SUM_LINE)
		return NULL;
	char *end = text + size - SUM_LINE;
	g_autofree char *sum =
		g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)text, end - text);
	if (!g_str_has_prefix(end, sum))
		return NULL;
	*end = '\0';
	GHashTable *manifest = manifest_create();
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) {
		const char *own_sum = strsep(&line, " "), *bytes = strsep(&line, " ");
		const char *stamp = strsep(&line, " ");
		if (!line)
			continue;
		struct manifest_entry *entry = g_new(struct manifest_entry, 1);
		g_strlcpy(entry->sum, own_sum, sizeof entry->sum);
		g_strlcpy(entry->stamp, stamp, sizeof entry->stamp);
		entry->size = g_ascii_strtoull(bytes, NULL, 10);
		g_hash_table_insert(manifest, g_strcompress(line), entry);
	}
	return manifest;
}

bool manifest_write(GHashTable *manifest, const char *folder, struct error *error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	GHashTableIter each;
	g_hash_table_iter_init(&each, manifest);
	for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);) {
		const struct manifest_entry *entry = value;
		g_autofree char *escaped = g_strescape(name, NULL);
		g_string_append_printf(text, "%s %" G_GUINT64_FORMAT " %s %s\n", entry->sum,
				       entry->size, entry->stamp, escaped);
	}
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, -1);
	g_string_append_printf(text, "%s\n", sum);
	g_autofree char *path = g_strconcat(folder, ".files", NULL);
	return text_write(path, text->str, text->len, 0644, error);
}

bool manifest_measure(const char *folder, const char *name, struct manifest_entry *entry,
		      struct error *error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
	*entry = (struct manifest_entry){.stamp = "-"};
	auto_close int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	guchar block[1 << 16];
	ssize_t count = -1;
	for (; file >= 0 && (count = read(file, block, sizeof block)) > 0; entry->size += count)
		g_checksum_update(sum, block, count);
	if (count < 0)
		error_set(error, "%s: %m", name);
	g_strlcpy(entry->sum, g_checksum_get_string(sum), sizeof entry->sum);
	return count == 0;
}

struct manifest_entry *manifest_add(GHashTable *manifest, const char *folder, const char *name,
				    struct error *error)
{
	struct manifest_entry entry;
	if (!manifest_measure(folder, name, &entry, error))
		return NULL;
	g_hash_table_insert(manifest, g_strdup(name), g_memdup2(&entry, sizeof entry));
	return g_hash_table_lookup(manifest, name);
}

bool manifest_agrees(GHashTable *manifest, const char *name, const struct manifest_entry *found,
		     struct error *error)
{
	const struct manifest_entry *listed = g_hash_table_lookup(manifest, name);
	return g_str_equal(found->sum, listed->sum) ||
	       error_set(error, "%s is not as it was stored", name);
}

static bool verify(GHashTable *manifest, const char *folder, bool only_settings,
		   struct error *error)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, manifest);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
		struct manifest_entry found;
		if (only_settings && !path_is_ini(name))
			continue;
		if (!manifest_measure(folder, name, &found, error) ||
		    !manifest_agrees(manifest, name, &found, error))
			return false;
	}
	return true;
}

bool manifest_verify(GHashTable *manifest, const char *folder, struct error *error)
{
	return verify(manifest, folder, false, error);
}

bool manifest_verify_settings(const char *folder, struct error *error)
{
	g_autoptr(GHashTable) manifest = manifest_read(folder);
	return !manifest || verify(manifest, folder, true, error);
}
