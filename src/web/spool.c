#include "web/spool.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/path.h"
#include "store/space.h"
#include "store/store.h"

enum { BYTES_BETWEEN_CHECKS = 4 << 20 };

struct spool {
	int file;
	uint64_t size, next_check;
};

static atomic_flag in_use = ATOMIC_FLAG_INIT;

struct spool *spool_create(uint64_t size, struct error *error)
{
	if (!space_allows(2 * MIN(size, UINT64_MAX / 2), error))
		return NULL;
	if (atomic_flag_test_and_set(&in_use)) {
		error_set(error, "another show is being sent to this unit");
		return NULL;
	}
	g_autofree char *path = path_in_state("upload-XXXXXX");
	struct spool *spool = g_new0(struct spool, 1);
	/* Only this kind can be given a name later; not every file system has it. */
	g_autofree char *folder = g_path_get_dirname(path);
	if ((spool->file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)) >= 0)
		return spool;
	if ((spool->file = mkostemp(path, O_CLOEXEC)) >= 0) {
		unlink(path);
		return spool;
	}
	error_set(error, "cannot store the show: %m");
	spool_destroy(spool);
	return NULL;
}

void spool_destroy(struct spool *spool)
{
	if (!spool)
		return;
	close_file(&spool->file);
	g_free(spool);
	atomic_flag_clear(&in_use);
}

bool spool_write(struct spool *spool, const void *bytes, size_t size, struct error *error)
{
	spool->size += size;
	if (spool->size > spool->next_check) {
		if (!space_allows(spool->size, error))
			return false;
		spool->next_check = spool->size + BYTES_BETWEEN_CHECKS;
	}
	return write(spool->file, bytes, size) == (ssize_t)size ||
	       error_set(error, "cannot store the show: the disk is full or faulty");
}

char *spool_path(const struct spool *spool)
{
	return g_strdup_printf("/proc/self/fd/%d", spool->file);
}

struct identity spool_identity(const struct spool *spool)
{
	return identity_of_open(spool->file);
}

bool spool_is_installed(const char *identity)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = store_list(line, &(struct error){0});
	g_autofree char *origin = list && list->len ? store_origin(generation_at(list, 0)) : NULL;
	return origin && g_str_equal(origin, identity);
}

json_t *spool_install(struct spool *spool, const struct host *host, json_t *job)
{
	lseek(spool->file, 0, SEEK_SET);
	json_auto_t *request = json_pack("{ss ss}", "verb", "install", "argument", "-");
	return host_change(host, request, &spool->file, job);
}
