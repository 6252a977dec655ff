#include "programs/vitrine-install/sums.h"

#include "base/path.h"
#include "store/manifest.h"
#include "store/store.h"

static const struct manifest_entry *remember(struct job *job, const struct manifest_entry *entry)
{
	struct manifest_entry *copy = g_memdup2(entry, sizeof *entry);
	g_hash_table_insert(job->sums, g_strdup(entry->stamp), copy);
	return copy;
}

void sums_trust(struct job *job, const GPtrArray *generations)
{
	for (unsigned i = 0; job->trusts && i < generations->len; i++) {
		g_autoptr(GHashTable) manifest =
			manifest_read(generation_at(generations, i)->folder);
		if (!manifest)
			continue;
		GHashTableIter each;
		g_hash_table_iter_init(&each, manifest);
		for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
			if (!path_is_ini(name))
				remember(job, entry);
	}
}

static const struct manifest_entry *measure(struct job *job, const char *folder, const char *name,
					    struct error *error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	struct identity identity = identity_at(path);
	const struct manifest_entry *known = g_hash_table_lookup(job->sums, identity.text);
	if (known && *identity.text)
		return known;
	struct manifest_entry entry;
	if (!manifest_measure(folder, name, &entry, error))
		return NULL;
	g_strlcpy(entry.stamp, identity.text, sizeof entry.stamp);
	return remember(job, &entry);
}

bool sums_verify_file(struct job *job, GHashTable *manifest, const char *folder, const char *name,
		      struct error *error)
{
	const struct manifest_entry *found = measure(job, folder, name, error);
	return found && manifest_agrees(manifest, name, found, error);
}

bool sums_verify(struct job *job, GHashTable *manifest, const char *folder, struct error *error)
{
	g_autofree char *real = realpath(folder, NULL);
	GHashTableIter each;
	g_hash_table_iter_init(&each, manifest);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		if (!sums_verify_file(job, manifest, real ?: folder, name, error))
			return false;
	return true;
}

GHashTable *sums_list(struct job *job, const struct tree *tree, struct error *error)
{
	g_autoptr(GHashTable) manifest = manifest_create();
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const struct entry *entry = tree_entry(tree, i);
		if (entry->is_folder)
			continue;
		const struct manifest_entry *found = measure(job, tree->root, entry->name, error);
		if (!found)
			return NULL;
		g_hash_table_insert(manifest, g_strdup(entry->name),
				    g_memdup2(found, sizeof *found));
	}
	return g_steal_pointer(&manifest);
}
