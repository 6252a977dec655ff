/* Folders of plain files. */
#pragma once

#include <glib.h>

#include "base/identity.h"
#include "programs/vitrine-install/job.h"
#include "store/manifest.h"

enum { COPY_BYTES = 1 << 17 };

struct entry {
	char *name; /* relative to the root */
	bool is_folder;
	uint64_t size;
	struct identity identity;
};

struct tree {
	char *root;      /* a real path */
	GArray *entries; /* of struct entry, sorted, each folder ahead of what it holds */
	uint64_t bytes;
};

enum tree_flags {
	TREE_SKIP_STRANGERS = 1, /* pass over what is otherwise an error */
	TREE_MAY_SHRINK = 2,     /* or just what has gone meanwhile */
};

/* Lists a folder, less its litter, or one file. A link that stays inside
 * counts as its target; other links, devices and unreadable files are strangers. Finish the tree in
 * any case. */
bool tree_list(struct tree *tree, const char *path, unsigned flags, struct error *error);
/* The same, and beside one file those of its `parts` (job_find_parts(), or NULL) that are there. */
bool tree_list_with(struct tree *tree, const char *path, const json_t *parts, unsigned flags,
		    struct error *error);
void tree_finish(struct tree *tree);
#define auto_tree __attribute__((cleanup(tree_finish)))

static inline const struct entry *tree_entry(const struct tree *tree, unsigned index)
{
	return &g_array_index(tree->entries, struct entry, index);
}

/* Opens the entry to read; -1 on failure. */
int tree_open(const struct tree *tree, const struct entry *entry, struct error *error);
/* Reads every file; NULL on failure. */
GHashTable *tree_manifest(const struct tree *tree, struct error *error);
bool tree_copy_entry(struct job *job, const struct tree *tree, const struct entry *entry,
		     const char *folder);

/* A new file in `folder`, with any folders on its way; -1 on failure. */
int folder_add_file(const char *folder, const char *name, struct error *error);
bool folder_add_folder(const char *folder, const char *name, struct error *error);
