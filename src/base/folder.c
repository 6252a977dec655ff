#include "base/folder.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>

#include "base/descriptor.h"
#include "base/path.h"

GPtrArray *folder_list(const char *path,
		       int (*order)(const struct dirent **, const struct dirent **),
		       struct error *error)
{
	struct dirent **entries;
	int count = scandir(path, &entries, NULL, order);
	if (count < 0) {
		error_set(error, "%s: %m", path);
		return NULL;
	}
	GPtrArray *names = g_ptr_array_new_full(count, g_free);
	for (int i = 0; i < count; i++) {
		if (!path_is_litter(entries[i]->d_name))
			g_ptr_array_add(names, g_strdup(entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

bool folder_flush(const char *path, struct error *error)
{
	auto_close int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return (folder >= 0 && fsync(folder) == 0) || error_set(error, "%s: %m", path);
}

static int remove_one(const char *path, const struct stat *status G_GNUC_UNUSED,
		      int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
	remove(path);
	return 0;
}

void folder_remove(const char *path)
{
	nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}
