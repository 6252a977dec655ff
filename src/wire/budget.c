/* The ledger is a set of read locks on the runtime folder: each decoder locks a byte for every MiB
 * that it holds, in a range of its own. So nothing is written, and no claim outlives its process.
 */
#include "wire/budget.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <glib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/log.h"
#include "base/path.h"
#include "wire/wire.h"

#define MIB (INT64_C(1) << 20)
/* For those who are not about to end. A change of scene frees the old one's clips within this. */
#define PATIENCE (3 * SECOND)
#define LOOK_EVERY (20 * MILLISECOND)

/* In MiB. */
enum {
	FOR_THE_SYSTEM = 80,
	SMALLEST_BUDGET = 64,
	MOST_FOR_ONE = 2048,
	UNCOUNTED = 14, /* a process's stacks, and its copies of its libraries' data */
	STEP = 2,
	FOR_CLIPS = 8,   /* kept from passing decoders, so that a playing clip can still grow */
	UNTOUCHED = 256, /* address space that is mapped but not used: mostly stacks */
	RANGE = 2 * MOST_FOR_ONE,
};
/* Bytes of process 0's range. */
enum {
	AT_WORK,  /* locked while a passing decoder that has grown is at work */
	LAST_TRY, /* locked by the one decoder that will give up if it finds no room now */
};

static struct {
	int ledger, player;
	int64_t size; /* MiB */
	bool passing;
	atomic_llong used, held; /* bytes */
	int64_t waited, last_wait;
	pthread_mutex_t growing;
} budget = {.player = WIRE_SOCKET, .held = INT64_MAX, .growing = PTHREAD_MUTEX_INITIALIZER};

/* "max", like no file at all, is no limit. */
static uint64_t least_limit(const char *top, char *group, const char *name)
{
	g_autofree char *path = g_build_filename(top, group, name, NULL), *text = NULL;
	uint64_t limit = UINT64_MAX;
	if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
		limit = g_ascii_strtoull(text, NULL, 10);
	char *slash = strrchr(group, '/');
	if (!slash)
		return limit;
	*slash = '\0';
	uint64_t above = least_limit(top, group, name);
	return MIN(limit, above);
}

static uint64_t board_memory(void)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), limit;
	g_autofree char *groups = NULL;
	g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL);
	for (char *rest = groups, *line; (line = strsep(&rest, "\n"));) {
		if (g_str_has_prefix(line, "0::"))
			limit = least_limit("/sys/fs/cgroup", strrchr(line, ':') + 1, "memory.max");
		else if (strstr(line, ":memory:"))
			limit = least_limit("/sys/fs/cgroup/memory", strrchr(line, ':') + 1,
					    "memory.limit_in_bytes");
		else
			continue;
		memory = MIN(memory, limit);
	}
	const char *given = g_getenv("VITRINE_MEMORY");
	if (given && g_ascii_string_to_unsigned(given, 10, 1, UINT32_MAX, &limit, NULL))
		memory = MIN(memory, limit * MIB);
	else if (given)
		log_problem("VITRINE_MEMORY is ignored: \"%s\" is not a whole number of MiB",
			    given);
	return memory;
}

size_t budget_size(void)
{
	static size_t size;
	if (g_once_init_enter(&size)) {
		/* The last quarter is for the player's textures, and for an install's check. */
		int64_t share = ((int64_t)(board_memory() / MIB) - FOR_THE_SYSTEM) * 3 / 4;
		g_once_init_leave(&size,
				  MIN((uint64_t)MAX(share, SMALLEST_BUDGET) * MIB, SIZE_MAX));
	}
	return size;
}

static void mark(short type, int64_t start, int64_t length)
{
	fcntl64(budget.ledger, F_SETLK64, &(struct flock64){type, SEEK_SET, start, length});
}

static int64_t marked_by_others(int64_t start, int64_t end)
{
	struct flock64 found = {F_WRLCK, SEEK_SET, start, end - start};
	if (start >= end || fcntl64(budget.ledger, F_GETLK64, &found) < 0 ||
	    found.l_type == F_UNLCK || found.l_len <= 0)
		return 0;
	return marked_by_others(start, found.l_start) + found.l_len +
	       marked_by_others(found.l_start + found.l_len, end);
}

/* A forked child's count includes its parent's already. */
static int64_t held_by_others(void)
{
	int64_t parent = (int64_t)MAX(getppid(), 1) * RANGE;
	return marked_by_others(RANGE, parent) + marked_by_others(parent + RANGE, INT64_MAX);
}

static void claim(int64_t amount)
{
	int64_t start = (int64_t)getpid() * RANGE;
	mark(F_RDLCK, start, amount);
	mark(F_UNLCK, start + amount, RANGE - amount);
}

static void be_at_work(bool at_work)
{
	if (budget.passing)
		mark(at_work ? F_RDLCK : F_UNLCK, AT_WORK, 1);
}

static _Noreturn void refuse(enum wire_type type, const char *cause, int64_t amount)
{
	char text[200];
	int length = snprintf(text, sizeof text,
			      "it needs more memory than %s %d MiB; save a smaller copy", cause,
			      (int)amount);
	wire_send(budget.player, type, text, length, NULL, 0);
	_exit(0);
}

/* Decoders that are in each other's way give up one by one, so that the last have room: the turn
 * passes on only with the end of the process, and so with its claim. */
static bool take_last_try(void)
{
	mark(F_RDLCK, LAST_TRY, 1);
	if (!marked_by_others(LAST_TRY, LAST_TRY + 1))
		return true;
	mark(F_UNLCK, LAST_TRY, 1);
	return false;
}

/* Returns whether the next try is the last. */
static bool wait_for_others(void)
{
	be_at_work(false);
	int64_t now = clock_now();
	if (now - budget.last_wait > PATIENCE || marked_by_others(AT_WORK, AT_WORK + 1))
		budget.waited = 0;
	else
		budget.waited += LOOK_EVERY;
	budget.last_wait = now;
	g_usleep(LOOK_EVERY / 1000);
	return budget.waited > PATIENCE && take_last_try();
}

/* Claiming before counting needs no lock between processes: two who race both see it. */
static void grow(void)
{
	bool last_try = false;
	for (int64_t used; (used = budget.used) > budget.held;) {
		int64_t wanted = used / MIB + STEP;
		if (wanted > MOST_FOR_ONE && budget.size > MOST_FOR_ONE)
			refuse(WIRE_PROBLEM, "one decoder's limit of", MOST_FOR_ONE);
		if (wanted > budget.size)
			refuse(WIRE_PROBLEM, "this device's budget for decoding, which is",
			       budget.size);
		claim(wanted);
		int64_t others = held_by_others();
		if (wanted + others + (others && budget.passing ? FOR_CLIPS : 0) <= budget.size) {
			budget.held = wanted * MIB;
		} else if (last_try) {
			refuse(WIRE_CROWDED, ERROR_CROWDED " of this device's budget of",
			       budget.size);
		} else {
			claim(budget.held / MIB);
			last_try = wait_for_others();
		}
	}
	if (last_try)
		mark(F_UNLCK, LAST_TRY, 1);
	be_at_work(true);
}

void budget_take(size_t bytes)
{
	budget.used += (int64_t)MIN(bytes, (uint64_t)INT64_MAX >> 16);
	if (budget.used <= budget.held)
		return;
	pthread_mutex_lock(&budget.growing);
	grow();
	pthread_mutex_unlock(&budget.growing);
}

void budget_return(size_t bytes)
{
	budget.used -= (int64_t)bytes;
}

void budget_rest(void)
{
	if (!budget.size)
		return;
	malloc_trim(0);
	pthread_mutex_lock(&budget.growing);
	budget.held = MIN(budget.held, (budget.used / MIB + STEP) * MIB);
	claim(budget.held / MIB);
	pthread_mutex_unlock(&budget.growing);
}

void budget_give_up(void)
{
	refuse(WIRE_PROBLEM, "the system gives it, which is about", budget.used / MIB - UNCOUNTED);
}

static int open_ledger(void)
{
	g_autofree char *programs = path_installed(".");
	const char *folders[] = {g_getenv("RUNTIME_DIRECTORY"), g_getenv("XDG_RUNTIME_DIR"),
				 programs};
	int fd = -1;
	for (size_t i = 0; i < G_N_ELEMENTS(folders) && fd < 0; i++)
		if (folders[i])
			fd = open(folders[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return fd;
}

void budget_join(size_t size, bool passing)
{
	if (!size)
		return;
	budget.ledger = open_ledger();
	budget.player = dup(WIRE_SOCKET); /* a forked child may put that to another use */
	budget.size = (int64_t)(size / MIB);
	budget.passing = passing;
	/* What it has by now is spent, whether there was room or not. */
	budget.used += UNCOUNTED * MIB;
	budget.held = (budget.used / MIB + STEP) * MIB;
	claim(budget.held / MIB);
#ifndef __SANITIZE_ADDRESS__ /* whose shadow alone is terabytes */
	/* In case a library maps memory for itself. */
	rlim_t cap = (MIN(budget.size, MOST_FOR_ONE) + UNTOUCHED) * MIB;
	setrlimit(RLIMIT_DATA, &(struct rlimit){cap, cap});
#endif
}
