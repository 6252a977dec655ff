#include "scenes/site/bakes.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/identity.h"
#include "base/path.h"

enum { MOST_REMEMBERED = 4096 };

static int open_plainly(const char *path)
{
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static void add_lines(GChecksum *sum, const guchar *bytes, size_t size, const char *line_end)
{
	for (size_t from = 0, at = 0; at <= size; at++) {
		if (at < size && bytes[at] != '\r' && bytes[at] != '\n')
			continue;
		g_checksum_update(sum, bytes + from, (gssize)(at - from));
		if (at < size && bytes[at] == '\n')
			g_checksum_update(sum, (const guchar *)line_end, -1);
		from = at + 1;
	}
}

/* Of the file as it would be with that `line_end`; or as it is, if that is empty. */
static char *read_sum(int fd, const char *line_end)
{
	g_autoptr(GChecksum) sum = g_checksum_new(BAKED_SUM);
	guchar block[1 << 16];
	for (ssize_t count; (count = read(fd, block, sizeof block)) > 0;)
		if (*line_end)
			add_lines(sum, block, count, line_end);
		else
			g_checksum_update(sum, block, count);
	return g_strdup(g_checksum_get_string(sum));
}

/* Sums are remembered, so that a page's pictures are read once and not at every visit. */
static bool has_sum(const char *path, const char *expected, const char *line_end)
{
	static GHashTable *sums;
	static GMutex lock;
	struct stat file;
	auto_close int fd = open_plainly(path);
	if (fd < 0)
		return false;
	fstat(fd, &file);
	g_autofree char *identity = g_strdup_printf("%ju %s %s", (uintmax_t)file.st_dev,
						    identity_from(path, &file).text, line_end);

	g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
	sums = sums ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (g_hash_table_size(sums) == MOST_REMEMBERED)
		g_hash_table_remove_all(sums);
	char *sum = g_hash_table_lookup(sums, identity);
	if (!sum)
		g_hash_table_insert(sums, g_steal_pointer(&identity), sum = read_sum(fd, line_end));
	return g_str_equal(sum, expected);
}

/* Git and editors on Windows change line ends, which no browser tells apart. */
static bool is_unchanged(const char *path, const char *sum)
{
	return has_sum(path, sum, "") || has_sum(path, sum, "\n") || has_sum(path, sum, "\r\n");
}

static bool is_fresh(const struct baked *baked, const char *folder, struct error *error)
{
	for (unsigned i = 0; i < baked->sources->len; i++) {
		const struct baked_source *source = BAKED_ITEM(baked, source, i);
		g_autofree char *path = path_resolve(folder, folder, source->name, error);
		if (path ? !is_unchanged(path, source->sum) : *source->sum)
			return error_set(error, "its bake is stale: \"%.300s\" has %s",
					 source->name,
					 !path          ? "gone"
					 : *source->sum ? "changed"
							: "come");
	}
	return true;
}

bool bakes_is_stale(const char *folder, const char *path)
{
	struct error error;
	auto_close int fd = open_plainly(path);
	if (fd < 0)
		return false;
	struct baked *baked = baked_read(fd, &error);
	bool stale = baked && !is_fresh(baked, folder, &error);
	baked_destroy(baked);
	return stale;
}

static struct baked *open_fresh(const char *folder, const char *path, bool thorough,
				struct error *error)
{
	auto_close int fd = open_plainly(path);
	if (fd < 0) {
		error_set(error, "its baked file cannot be read: %m");
		return NULL;
	}
	struct baked *baked = baked_read(fd, error);
	if (baked &&
	    !(is_fresh(baked, folder, error) && (!thorough || baked_verify(baked, fd, error))))
		g_clear_pointer(&baked, baked_destroy);
	return baked;
}

struct candidate {
	char *name;
	double distance;
};

static void clear_candidate(void *data)
{
	g_free(((struct candidate *)data)->name);
}

static int by_distance(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	return a->distance == b->distance ? strcmp(a->name, b->name)
					  : (a->distance > b->distance) * 2 - 1;
}

/* The shape matters more than the size. */
static GArray *list_candidates(const char *directory, struct bake_wish wish)
{
	GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	g_array_set_clear_func(candidates, clear_candidate);
	g_autoptr(GDir) entries = directory ? g_dir_open(directory, 0, NULL) : NULL;
	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		char *rest;
		double width = (double)strtol(name, &rest, 10);
		double height = *rest ? (double)strtol(rest + 1, NULL, 10) : 0;
		if (width <= 0 || height <= 0 || !path_has_extension(name, BAKED_EXTENSION))
			continue;
		double across = log(width / wish.width), down = log(height / wish.height);
		struct candidate candidate = {g_strdup(name),
					      10 * fabs(across - down) + fabs(across)};
		g_array_append_val(candidates, candidate);
	}
	g_array_sort(candidates, by_distance);
	return candidates;
}

struct baked *bakes_find(const char *folder, const char *name, struct bake_wish wish, char **path,
			 struct error *error)
{
	struct error later;
	g_autofree char *written = baked_folder_of(name);
	g_autofree char *directory = path_resolve_either(folder, folder, written, &later);
	g_autoptr(GArray) candidates = list_candidates(directory, wish);
	*error->text = '\0';
	for (unsigned i = 0; i < candidates->len; i++) {
		struct error *cause = i == 0 ? error : &later;
		*path = path_resolve(folder, directory,
				     g_array_index(candidates, struct candidate, i).name, cause);
		struct baked *baked =
			*path ? open_fresh(folder, *path, wish.thorough, cause) : NULL;
		if (baked)
			return baked;
		g_clear_pointer(path, g_free);
	}
	return NULL;
}
