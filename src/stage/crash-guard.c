#include "stage/crash-guard.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/path.h"
#include "show/show.h"

enum { REMEMBERED = 8 };

/* A shared mapping outlives any death of the process, SIGKILL included. */
struct record {
	char boot[40]; /* a power cut is no scene's fault */
	char running[MAX_SCENE_NAME + 1];
	struct crash {
		char scene[MAX_SCENE_NAME + 1];
		int64_t at;
	} crashes[REMEMBERED];
};

struct crash_guard {
	int file;
	struct record *record;
};

static void blame_last_run(struct record *record)
{
	g_autofree char *boot = NULL;
	g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
	if (!boot || strncmp(boot, record->boot, sizeof record->boot) != 0) {
		*record = (struct record){0};
		g_strlcpy(record->boot, boot ? boot : "", sizeof record->boot);
	}
	if (!record->running[0])
		return;
	memmove(record->crashes + 1, record->crashes, (REMEMBERED - 1) * sizeof *record->crashes);
	memcpy(record->crashes[0].scene, record->running, sizeof record->running);
	record->crashes[0].at = clock_now();
	record->running[0] = '\0';
}

struct crash_guard *crash_guard_open(const char *show_path)
{
	/* The service keeps it in memory, which spares the card. */
	const char *runtime = g_getenv("RUNTIME_DIRECTORY");
	g_autofree char *name = g_strdup_printf("running-%08x", g_str_hash(show_path));
	g_autofree char *path =
		runtime ? g_build_filename(runtime, name, NULL) : path_in_cache(name);
	int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (file < 0)
		return NULL;
	struct record *record = MAP_FAILED;
	if (flock(file, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(file, 0, sizeof *record) == 0)
		record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (record == MAP_FAILED) {
		close(file);
		return NULL;
	}
	blame_last_run(record);
	return g_memdup2(&(struct crash_guard){file, record}, sizeof(struct crash_guard));
}

void crash_guard_close(struct crash_guard *guard)
{
	if (!guard)
		return;
	crash_guard_enter(guard, "");
	munmap(guard->record, sizeof *guard->record);
	close(guard->file);
	g_free(guard);
}

void crash_guard_enter(struct crash_guard *guard, const char *scene)
{
	if (guard && strncmp(guard->record->running, scene, MAX_SCENE_NAME) != 0)
		g_strlcpy(guard->record->running, scene, sizeof guard->record->running);
}

bool crash_guard_suspects(const struct crash_guard *guard, const char *scene)
{
	int count = 0;
	for (int i = 0; guard && i < REMEMBERED; i++) {
		const struct crash *crash = &guard->record->crashes[i];
		count += crash->at && strncmp(crash->scene, scene, MAX_SCENE_NAME) == 0 &&
			 clock_now() - crash->at < SET_ASIDE_FOR;
	}
	return count >= 2;
}

void crash_guard_forget(struct crash_guard *guard)
{
	if (guard)
		memset(guard->record->crashes, 0, sizeof guard->record->crashes);
}
