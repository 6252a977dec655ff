#include "base/identity.h"

#include <glib.h>

#include "base/clock.h"
#include "base/path.h"

struct identity identity_from(const char *real, const struct stat *status)
{
	struct identity identity = {.changed = clock_from_timespec(path_is_in_state(real)
									   ? status->st_mtim
									   : status->st_ctim)};
	g_snprintf(identity.text, sizeof identity.text, "%jx.%jx.%jx.%jx",
		   (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
		   (uintmax_t)clock_from_timespec(status->st_mtim), (uintmax_t)identity.changed);
	return identity;
}

struct identity identity_at(const char *path)
{
	struct stat status;
	return stat(path, &status) ? (struct identity){0} : identity_from(path, &status);
}

struct identity identity_of_open(int file)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", file);
	g_autofree char *real = g_file_read_link(link, NULL);
	struct stat status;
	return fstat(file, &status) ? (struct identity){0} : identity_from(real ?: "", &status);
}

bool identity_resembles(struct identity identity, const char *text)
{
	const char *changed = strrchr(identity.text, '.');
	return changed && !strncmp(identity.text, text, changed + 1 - identity.text);
}
