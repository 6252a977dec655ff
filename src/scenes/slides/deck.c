#include "scenes/slides/deck.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "base/problems.h"
#include "base/recording.h"
#include "media/picture.h"
#include "media/video.h"
#include "process/worker.h"
#include "scenes/slides/keys.h"

/* Labels wait for the same worker, and a card may take milliseconds over each file. */
enum { DATES_AT_ONCE = 64, OPENED_AT_FIRST = 64 };

struct file {
	struct card card;
	char *path; /* of a document */
	struct picture *measure;
	int pages;
};

/* Counted: the worker holds it too, and then reads nothing but this. */
struct dealing {
	struct deck deck;
	const struct layer_env *env; /* NULL once it is closed */
	char *show, *path;
	GTimeZone *zone; /* NULL unless dates are wanted */
	enum { UNBEGUN, WORKING, COUNTING, DEALT, FAILED } stage;
	GArray *files;
	unsigned dated, counted;
	GPtrArray *problems;
};

static void file_finish(void *data)
{
	struct file *file = data;
	g_free(file->path);
	picture_release(file->measure);
}

struct deck *deck_open(const struct layer_env *env)
{
	struct dealing *dealing = g_rc_box_new(struct dealing);
	*dealing = (struct dealing){.env = env,
				    .show = g_strdup(env->folder),
				    .path = g_strdup(env->settings->values[KEY_SLIDES].path),
				    .files = g_array_new(false, false, sizeof(struct file)),
				    .problems = problems_create()};
	g_array_set_clear_func(dealing->files, file_finish);
	return &dealing->deck;
}

static void finish(void *data)
{
	struct dealing *dealing = data;
	g_clear_pointer(&dealing->zone, g_time_zone_unref);
	g_array_unref(dealing->files);
	g_ptr_array_unref(dealing->problems);
	collection_destroy(dealing->deck.collection);
	g_free(dealing->deck.cards);
	g_free(dealing->show);
	g_free(dealing->path);
}

void deck_close(struct deck *deck)
{
	if (!deck)
		return;
	((struct dealing *)deck)->env = NULL;
	g_rc_box_release_full(deck, finish);
}

static enum card_kind card_kind_of(const char *name, enum file_kind kind)
{
	switch (kind) {
	case FILE_PICTURE:
	case FILE_DRAWING:
	case FILE_ANIMATION:
		return CARD_PICTURE;
	case FILE_CLIP:
		return CARD_CLIP;
	case FILE_DOCUMENT:
		return CARD_PAGE;
	default:
		return path_has_extension(name, PICTURE_EXTENSIONS) ? CARD_PICTURE
		       : path_has_extension(name, VIDEO_EXTENSIONS) ? CARD_CLIP
		       : path_has_extension(name, "pdf")            ? CARD_PAGE
								    : CARD_NONE;
	}
}

bool deck_is_moving(const struct card *card, enum file_kind kind)
{
	return kind == FILE_ANIMATION || card_kind_of(card->name, kind) == CARD_CLIP;
}

uint64_t deck_mark(const char *name, int page)
{
	uint64_t mark = page;
	for (; *name; name++)
		mark = (mark * UINT64_C(0x100000001b3)) ^ (unsigned char)*name;
	return mark;
}

void deck_blame(const struct layer_env *env, const struct card *card, const char *problem,
		struct error *error)
{
	/* A picture's problem has only the last part of its name, which many folders may share. */
	const char *named = g_str_has_prefix(problem, "cannot ") ? strstr(problem, "\": ") : NULL;
	g_autofree char *page =
		card->page > 0 ? g_strdup_printf("page %d of ", card->page + 1) : NULL;
	settings_blame(env->settings, KEY_SLIDES, error, "cannot %s %s\"%.400s\": %s",
		       card->kind == CARD_CLIP ? "play" : "show", page ?: "", card->name,
		       named ? named + strlen("\": ") : problem);
}

/* On the worker. */

static const void *kind_of(const void *data G_GNUC_UNUSED, const char *name, enum file_kind kind)
{
	return GINT_TO_POINTER(card_kind_of(name, kind));
}

/* Pages are counted before anything plays, so a document has to be known by now. */
static enum card_kind look_inside(const struct dealing *dealing, const char *name)
{
	g_autofree char *path = g_build_filename(dealing->show, name, NULL);
	return card_kind_of(name, file_facts_at(path).kind);
}

static void add_file(struct dealing *dealing, const char *name, enum card_kind kind)
{
	struct file file = {{name, kind}, .pages = 1};
	struct error error;
	if (kind == CARD_PAGE &&
	    !(file.path = path_resolve(dealing->show, dealing->show, name, &error)))
		g_ptr_array_add(dealing->problems, g_strdup(error.text));
	else
		g_array_append_val(dealing->files, file);
}

static void list(void *data)
{
	struct dealing *dealing = data;
	if (!g_file_test(dealing->path, G_FILE_TEST_IS_DIR)) {
		const char *name = dealing->path + strlen(dealing->show);
		add_file(dealing, name + (*name == '/'), look_inside(dealing, name) ?: CARD_PAGE);
		return;
	}
	struct collection *collection = dealing->deck.collection =
		collection_list(&(struct collection_spec){dealing->show, dealing->path, kind_of,
							  .kinds = "picture, clip or PDF"});
	if (!collection) {
		error_set(&dealing->deck.problem, "%m");
		return;
	}
	problems_append(dealing->problems, collection->left_out);
	for (unsigned i = 0; i < collection->files->len; i++) {
		struct collected file = g_array_index(collection->files, struct collected, i);
		bool opens = i < OPENED_AT_FIRST || path_has_extension(file.name, "tif tiff");
		enum card_kind kind = opens ? look_inside(dealing, file.name) : CARD_NONE;
		add_file(dealing, file.name, kind ?: (enum card_kind)GPOINTER_TO_INT(file.kind));
	}
}

static int open_inside(const struct dealing *dealing, const char *name)
{
	const int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY;
	g_autofree char *path = g_strconcat(dealing->show, "/", name, NULL);
	int fd = open(path, flags);
	g_autofree char *linked =
		fd < 0 ? path_resolve(dealing->show, dealing->show, name, &(struct error){0})
		       : NULL;
	return linked ? open(linked, flags) : fd;
}

static void read_dates(void *data)
{
	struct dealing *dealing = data;
	for (int left = DATES_AT_ONCE; left > 0 && dealing->dated < dealing->files->len; left--) {
		struct card *card =
			&g_array_index(dealing->files, struct file, dealing->dated++).card;
		int fd = open_inside(dealing, card->name);
		if (fd < 0)
			continue;
		card->taken = recording_read(fd, dealing->zone).taken;
		close(fd);
	}
}

/* Those with no date come last. */
static int earlier_first(const void *first, const void *second)
{
	int64_t a = ((const struct file *)first)->card.taken ?: INT64_MAX;
	int64_t b = ((const struct file *)second)->card.taken ?: INT64_MAX;
	return (a > b) - (a < b);
}

static void deal(void *data)
{
	struct dealing *dealing = data;
	if (dealing->zone)
		g_array_sort(dealing->files, earlier_first);
	struct card *card = dealing->deck.cards = g_new(struct card, dealing->deck.count);
	for (unsigned i = 0; i < dealing->files->len; i++) {
		const struct file *file = &g_array_index(dealing->files, struct file, i);
		for (int page = 0; page < file->pages; page++, card++) {
			*card = file->card;
			card->page = page;
			card->mark = deck_mark(card->name, page);
		}
	}
}

/* On the loop. */

static void run(struct dealing *dealing, void (*work)(void *), void (*after)(void *))
{
	dealing->stage = WORKING;
	worker_run(dealing->env->worker, work, after, g_rc_box_acquire(dealing));
}

static void hand_back(struct dealing *dealing, int stage)
{
	dealing->stage = stage;
	if (dealing->env)
		dealing->env->calls->wake(dealing->env->host);
	g_rc_box_release_full(dealing, finish);
}

static void after_reading(void *data)
{
	struct dealing *dealing = data;
	const GArray *files = dealing->files;
	if (dealing->env && dealing->zone && dealing->dated < files->len &&
	    files->len <= MOST_SLIDES) {
		worker_run(dealing->env->worker, read_dates, after_reading, dealing);
		return;
	}
	for (unsigned i = 0; dealing->env && i < files->len && files->len <= MOST_SLIDES; i++) {
		struct file *file = &g_array_index(files, struct file, i);
		if (file->path)
			file->measure = picture_request(
				dealing->env->media,
				&(struct picture_spec){file->path, .fit = PICTURE_MEASURE,
						       .leafs = true});
	}
	hand_back(dealing, COUNTING);
}

static void after_dealing(void *dealing)
{
	hand_back(dealing, DEALT);
}

static bool count_pages(struct dealing *dealing)
{
	const struct layer_env *env = dealing->env;
	struct deck *deck = &dealing->deck;
	for (; dealing->counted < dealing->files->len; dealing->counted++) {
		struct file *file = &g_array_index(dealing->files, struct file, dealing->counted);
		if (file->measure && picture_state(file->measure) == PICTURE_LOADING)
			return false;
		if (file->measure && picture_state(file->measure) == PICTURE_READY) {
			file->pages = MAX(picture_info(file->measure).pages, 1);
		} else if (file->measure) {
			file->pages = 0;
			deck_blame(env, &file->card, picture_problem(file->measure),
				   &deck->problem);
			if (deck->collection)
				env->calls->warn(env->host, deck->problem.text);
		}
		g_clear_pointer(&file->measure, picture_release);
		deck->count = MIN(deck->count + file->pages, MOST_SLIDES + 1);
	}
	return true;
}

static bool can_play(struct dealing *dealing)
{
	const struct layer_env *env = dealing->env;
	const char *written = env->settings->values[KEY_SLIDES].text;
	struct deck *deck = &dealing->deck;
	struct error cause = deck->problem;
	for (unsigned i = 0; i < dealing->problems->len; i++) {
		struct error error;
		settings_blame(env->settings, KEY_SLIDES, &error, "%s",
			       (char *)dealing->problems->pdata[i]);
		env->calls->warn(env->host, error.text);
	}
	if (deck->count > MOST_SLIDES)
		return settings_blame(env->settings, KEY_SLIDES, &deck->problem,
				      "\"%s\" holds more than the limit of %d slides", written,
				      MOST_SLIDES);
	if (dealing->files->len == 0)
		return settings_blame(env->settings, KEY_SLIDES, &deck->problem,
				      "cannot show \"%s\": %s", written,
				      cause.text[0] ? cause.text
						    : "it holds no pictures, clips or PDFs");
	return deck->count > 0;
}

enum layer_state deck_update(struct deck *deck, const struct tick *tick)
{
	struct dealing *dealing = (struct dealing *)deck;
	if (dealing->stage == UNBEGUN) {
		if (dealing->env->settings->values[KEY_ORDER].number == ORDER_DATE)
			dealing->zone = g_time_zone_ref(tick->zone);
		run(dealing, list, after_reading);
	} else if (dealing->stage == COUNTING && count_pages(dealing)) {
		dealing->stage = FAILED;
		if (can_play(dealing))
			run(dealing, deal, after_dealing);
	}
	return dealing->stage == DEALT    ? LAYER_READY
	       : dealing->stage == FAILED ? LAYER_FAILED
					  : LAYER_LOADING;
}
