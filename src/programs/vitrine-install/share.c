#include "programs/vitrine-install/share.h"

#include <unistd.h>

#include "base/path.h"
#include "programs/vitrine-install/sums.h"
#include "store/manifest.h"

/* Adds to `linked` each entry that is the very same file in this generation. */
static bool link_from(struct job *job, const struct tree *tree, const char *old, const char *folder,
		      GHashTable *linked, bool *related)
{
	g_autofree char *real = realpath(old, NULL);
	g_autoptr(GHashTable) manifest = real ? manifest_read(old) : NULL;
	for (unsigned i = 0; manifest && i < tree->entries->len; i++) {
		const char *name = tree_entry(tree, i)->name;
		if (g_hash_table_contains(linked, name) || !g_hash_table_contains(manifest, name) ||
		    !path_is_shared(name, tree->root, old))
			continue;
		struct error cause;
		if (!sums_verify_file(job, manifest, real, name, &cause))
			return error_set(
				&job->error,
				"the installed show is damaged: %s; replace that file, or install the show again",
				cause.text);
		*related = true;
		g_autofree char *from = g_build_filename(old, name, NULL);
		g_autofree char *to = g_build_filename(folder, name, NULL);
		/* No show plays without its show.ini, so one fault must not cost both theirs. */
		if (!path_is_ini(name) && link(from, to) == 0)
			g_hash_table_add(linked, (char *)name);
	}
	return true;
}

bool share_folder(struct job *job, const char *source, const char *folder,
		  const GPtrArray *generations, const struct generation **kin)
{
	auto_tree struct tree tree;
	bool fine =
		tree_list(&tree, source, 0, &job->error) && job_expect(job, 0, tree.entries->len);
	for (unsigned i = 0; fine && i < tree.entries->len; i++)
		if (tree_entry(&tree, i)->is_folder)
			fine = tree_copy_entry(job, &tree, tree_entry(&tree, i), folder);
	g_autoptr(GHashTable) linked = g_hash_table_new(g_str_hash, g_str_equal);
	for (unsigned i = 0; fine && i < generations->len; i++) {
		const struct generation *old = generation_at(generations, i);
		bool related = false;
		fine = link_from(job, &tree, old->folder, folder, linked, &related);
		if (related && !*kin)
			*kin = old;
	}
	g_autoptr(GPtrArray) rest = g_ptr_array_new();
	uint64_t bytes = 0;
	for (unsigned i = 0; fine && i < tree.entries->len; i++) {
		const struct entry *entry = tree_entry(&tree, i);
		if (entry->is_folder || g_hash_table_contains(linked, entry->name))
			continue;
		g_ptr_array_add(rest, (void *)entry);
		bytes += entry->size;
	}
	fine = fine && job_expect(job, bytes, rest->len);
	for (unsigned i = 0; fine && i < rest->len; i++)
		fine = tree_copy_entry(job, &tree, rest->pdata[i], folder);
	return fine;
}
