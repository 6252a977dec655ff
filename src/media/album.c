#include "media/album.h"

#include <string.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/path.h"
#include "base/text.h"

/* A folder's name that no other text gets. */
static char *folder_for(const char *text)
{
	enum { LONGEST = 180 };
	g_autofree char *name = g_uri_escape_string(text, " !&'+,", true);
	if (strlen(name) > LONGEST)
		return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
	return *name == '.' ? g_strconcat("%2E", name + 1, NULL) : g_steal_pointer(&name);
}

char *album_path(const char *kind, const char *title, const char *untitled, const char *scene,
		 const char *extension)
{
	bool titled = title && *title;
	g_autofree char *show = folder_for(titled ? title : untitled), *part = folder_for(scene);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autofree char *time = g_date_time_format(now, "%F_%H-%M-%S");
	g_autofree char *name = g_strdup_printf("%s/%s%s/%s/%s.%s", kind, show,
						titled ? "" : " (untitled)", part, time, extension);
	return path_in_state(name);
}

/* 0 for a file that was not saved here. */
static uint32_t number_of(const struct disk_file *file)
{
	char *end;
	uint64_t number = g_ascii_strtoull(strrchr(file->path, '/') + 1, &end, 10);
	bool ours = *end == '_' && number < INT32_MAX && path_has_extension(end, "jpg png");
	return ours ? (uint32_t)number : 0;
}

static int latest_first(const void *a, const void *b)
{
	return (int)number_of(b) - (int)number_of(a);
}

bool album_save(const char *path, const struct blob *contents, int64_t quota, struct error *error)
{
	g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
	int64_t kept = (int64_t)contents->size;
	if (quota && kept > quota)
		return error_set(error, "it alone is larger than the scene's quota of %d MB",
				 (int)(quota >> 20));
	if (g_mkdir_with_parents(folder, 0755) < 0)
		return error_set(error, "%s: %m", folder);

	g_autoptr(GArray) files = disk_list(folder, &(int64_t){0});
	g_array_sort(files, latest_first);
	const struct disk_file *earlier = (const struct disk_file *)files->data;
	g_autofree char *numbered = g_strdup_printf("%s/%06u_%s", folder,
						    files->len ? number_of(earlier) + 1 : 1, name);
	if (!disk_make_room(folder, contents->size, error) ||
	    !text_write(numbered, contents->bytes, contents->size, 0644, error))
		return false;
	for (unsigned i = 0; quota && i < files->len && number_of(&earlier[i]); i++)
		if ((kept += earlier[i].size) > quota)
			unlink(earlier[i].path);
	return true;
}
