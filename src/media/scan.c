#include "media/scan.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/file-kind.h"
#include "base/log.h"
#include "base/path.h"
#include "base/problems.h"
#include "media/helper.h"
#include "media/pyramids.h"
#include "process/worker.h"
#include "wire/blob.h"

#define DEADLINE (60 * SECOND)
#define SHARED_BYTES ((size_t)TILE_BUFFERS * TILE_BYTES)
enum { MOST_TRIES = 2 };

struct scan {
	struct media *media;
	char *path;
	enum tiles_message opening;
	void (*wake)(void *);
	void *data;
	struct worker *worker;
	struct tiles_request request;

	/* For any but a plain picture, vitrine-load has a look first. */
	struct picture *look;
	enum { LOOKING, COPYING, LOOKED, CLOSED } stage;
	int mended; /* a copy of what it gave, or -1 */
	GPtrArray *warnings;

	enum scan_state state;
	struct error problem;
	struct pyramid_shape shape;
	struct order *order;
	struct helper *helper;
	bool serving, rebuilt;
	int failures; /* since the last tile came */

	struct blob buffers;
	struct tile_key keys[TILE_BUFFERS];
	unsigned released, filled, asked; /* counts of tiles */
};

static void stop(struct scan *scan)
{
	order_cancel(g_steal_pointer(&scan->order));
	g_clear_pointer(&scan->helper, helper_destroy);
	blob_unmap(&scan->buffers);
	scan->serving = false;
	scan->released = scan->filled = scan->asked = 0;
}

static void fail(struct scan *scan, const char *cause)
{
	g_autofree char *name = g_filename_display_basename(scan->path);
	error_set(&scan->problem, "cannot show \"%s\": %s", name, cause);
	scan->state = SCAN_FAILED;
	stop(scan);
	scan->wake(scan->data);
}

static void on_progressed(void *data)
{
	struct scan *scan = data;
	scan->wake(scan->data);
}

static void on_delivered(void *data, int file, const char *problem);

static void start(struct scan *scan, enum order_kind kind)
{
	stop(scan);
	scan->order = order_place(media_pyramids(scan->media), scan->path,
				  scan->opening == TILES_OPEN_PYRAMID ? kind : ORDER_ITSELF,
				  (struct order_listener){on_progressed, on_delivered, scan});
}

static void on_ended(void *data, const char *cause)
{
	struct scan *scan = data;
	if (++scan->failures >= MOST_TRIES) {
		fail(scan, cause);
		return;
	}
	log_info("%s: %s; trying again", scan->path, cause);
	start(scan, ORDER_PYRAMID);
}

static bool take_shape(struct scan *scan, const struct wire_message *message)
{
	struct pyramid_shape shape;
	if (message->size != sizeof shape || scan->serving)
		return false;
	memcpy(&shape, message->bytes, sizeof shape);
	if (!pyramid_shape_valid(shape))
		return false;
	if (scan->state == SCAN_READY && memcmp(&shape, &scan->shape, sizeof shape) != 0) {
		fail(scan, "the file has changed");
		return true;
	}
	scan->shape = shape;
	scan->state = SCAN_READY;
	scan->serving = true;
	return true;
}

static void on_message(void *data, struct wire_message *message)
{
	struct scan *scan = data;
	if (message->type == TILES_FILLED && scan->filled != scan->asked) {
		scan->filled++;
		scan->failures = 0;
	} else if (message->type == WIRE_PROBLEM && scan->opening == TILES_OPEN_PYRAMID &&
		   !scan->rebuilt) {
		log_info("%s: %s; preparing it again", scan->path, message->bytes);
		scan->rebuilt = true;
		start(scan, ORDER_AFRESH);
	} else if (message->type == WIRE_PROBLEM) {
		fail(scan, message->bytes);
	} else if (message->type == TILES_UNSEEN) {
		g_autofree char *name = g_filename_display_basename(scan->path);
		g_autofree char *warning =
			g_strdup_printf("\"%s\" is shown without " INK_UNSEEN, name);
		problems_note(scan->warnings, warning);
	} else if (message->type == WIRE_CROWDED) {
		on_ended(scan, message->bytes);
	} else if (message->type != TILES_SHAPE || !take_shape(scan, message)) {
		on_ended(scan, "the decoder's answer makes no sense");
	}
	if (scan->helper)
		helper_set_deadline(scan->helper, scan->filled == scan->asked ? NEVER : DEADLINE);
	scan->wake(scan->data);
}

/* The decoder can spoil the pixels, but not take the memory away. */
static bool share_buffers(struct scan *scan, int memory, struct error *error)
{
	void *bytes = ftruncate(memory, SHARED_BYTES) == 0 &&
				      fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0
			      ? mmap(NULL, SHARED_BYTES, PROT_READ, MAP_SHARED, memory, 0)
			      : MAP_FAILED;
	if (bytes == MAP_FAILED)
		return error_set(error, "cannot share memory: %m");
	scan->buffers = (struct blob){bytes, SHARED_BYTES};
	return true;
}

static void on_delivered(void *data, int file, const char *problem)
{
	struct scan *scan = data;
	scan->order = NULL;
	if (problem) {
		fail(scan, problem);
		return;
	}
	const struct helper_spec spec = {"vitrine-tile", false, on_message, on_ended, scan};
	struct error error;
	auto_close int memory = blob_create(&error);
	if (memory >= 0 && share_buffers(scan, memory, &error) &&
	    (scan->helper = helper_start(media_loop(scan->media), &spec, &error))) {
		helper_set_deadline(scan->helper, DEADLINE);
		helper_send(scan->helper, scan->opening, &scan->request, sizeof scan->request,
			    (int[]){file, memory, scan->mended}, scan->mended < 0 ? 2 : 3);
	} else {
		fail(scan, error.text);
	}
}

static struct scan *create(struct media *media, const struct scan_spec *spec,
			   enum tiles_message opening)
{
	struct scan *scan = g_new(struct scan, 1);
	*scan = (struct scan){media,          g_strdup(spec->path),
			      opening,        spec->wake,
			      spec->data,     spec->worker,
			      {spec->ground}, .stage = LOOKED,
			      .mended = -1,   .warnings = problems_create()};
	color_to_bytes(spec->background, scan->request.background, 3);
	return scan;
}

struct scan *scan_open(struct media *media, const struct scan_spec *spec)
{
	enum file_kind kind = file_facts_at(spec->path).kind;
	bool is_drawing = kind == FILE_DRAWING ||
			  (kind == FILE_OTHER && path_has_extension(spec->path, "svg svgz"));
	struct scan *scan =
		create(media, spec, is_drawing ? TILES_OPEN_DRAWING : TILES_OPEN_PYRAMID);
	if (!is_drawing && kind != FILE_ANIMATION && kind != FILE_DOCUMENT) {
		start(scan, ORDER_PYRAMID);
		return scan;
	}
	scan->stage = LOOKING;
	scan->look = picture_request(media, &(struct picture_spec){spec->path, .fit = PICTURE_MEND,
								   .folder = spec->folder});
	return scan;
}

struct scan *scan_open_baked(struct media *media, const char *path, void (*wake)(void *),
			     void *data)
{
	struct scan *scan = create(media, &(struct scan_spec){path, .wake = wake, .data = data},
				   TILES_OPEN_BAKED);
	start(scan, ORDER_PYRAMID);
	return scan;
}

void scan_close(struct scan *scan)
{
	bool is_copying = scan->stage == COPYING;
	scan->stage = CLOSED;
	if (is_copying)
		return;
	stop(scan);
	picture_release(scan->look);
	close_file(&scan->mended);
	g_ptr_array_unref(scan->warnings);
	g_free(scan->path);
	g_free(scan);
}

/* It may hold megabytes of pictures. */
static void copy_mended(void *data)
{
	struct scan *scan = data;
	size_t size;
	const void *bytes = picture_mended(scan->look, &size);
	if ((scan->mended = blob_create(&(struct error){0})) >= 0)
		blob_write(scan->mended, bytes, size);
}

static void after_copying(void *data)
{
	struct scan *scan = data;
	if (scan->stage == CLOSED) {
		scan_close(scan);
		return;
	}
	scan->stage = LOOKED;
	start(scan, ORDER_PYRAMID);
}

void scan_update(struct scan *scan)
{
	if (scan->stage != LOOKING || picture_state(scan->look) == PICTURE_LOADING)
		return;
	scan->stage = LOOKED;
	problems_append(scan->warnings, picture_warnings(scan->look));
	if (scan->opening != TILES_OPEN_DRAWING) {
		start(scan, ORDER_PYRAMID);
	} else if (picture_state(scan->look) == PICTURE_FAILED) {
		error_set(&scan->problem, "%s", picture_problem(scan->look));
		scan->state = SCAN_FAILED;
	} else {
		scan->stage = COPYING;
		worker_run(scan->worker, copy_mended, after_copying, scan);
	}
}

const GPtrArray *scan_warnings(const struct scan *scan)
{
	return scan->warnings;
}

enum scan_state scan_state(const struct scan *scan)
{
	return scan->state;
}

const char *scan_problem(const struct scan *scan)
{
	return scan->problem.text;
}

float scan_progress(const struct scan *scan)
{
	return scan->order ? order_progress(scan->order) : -1;
}

struct pyramid_shape scan_shape(const struct scan *scan)
{
	return scan->shape;
}

bool scan_can_ask(const struct scan *scan)
{
	return scan->serving && scan->asked - scan->released < TILE_BUFFERS;
}

void scan_ask(struct scan *scan, struct tile_key key)
{
	if (scan->filled == scan->asked)
		helper_set_deadline(scan->helper, DEADLINE);
	scan->keys[scan->asked++ % TILE_BUFFERS] = key;
	helper_send(scan->helper, TILES_WANT, &key, sizeof key, NULL, 0);
}

bool scan_has_asked(const struct scan *scan, struct tile_key key)
{
	for (unsigned i = scan->released; i != scan->asked; i++)
		if (tile_key_equal(scan->keys[i % TILE_BUFFERS], key))
			return true;
	return false;
}

bool scan_is_working(const struct scan *scan)
{
	return !scan->serving || scan->filled != scan->asked;
}

const uint8_t *scan_peek(const struct scan *scan, int index, struct tile_key *key)
{
	if ((unsigned)index >= scan->filled - scan->released)
		return NULL;
	size_t buffer = (scan->released + index) % TILE_BUFFERS;
	*key = scan->keys[buffer];
	return (const uint8_t *)scan->buffers.bytes + buffer * TILE_BYTES;
}

void scan_release(struct scan *scan)
{
	scan->released++;
}
