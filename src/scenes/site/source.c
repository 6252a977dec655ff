#include "scenes/site/source.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/problems.h"
#include "media/job.h"
#include "media/model.h"
#include "media/picture.h"
#include "media/video.h"
#include "scenes/site/facsimile.h"
#include "scenes/site/finder.h"
#include "scenes/site/keys.h"
#include "text/flat.h"

/* The first is enough to keep one helper at work from one frame to the next. */
enum { MEASURED_AT_ONCE = 256, USUAL_CLIP_WIDTH = 1920 };
enum { MOST_BOARDS = 16 };
static const double SAME_SHAPE = 1.02, MOST_ENLARGED = 2;

struct source {
	const struct layer_env *env;
	struct worker *worker;
	char *path;
	const char *name;
	struct page_request request;
	GPtrArray *files; /* the page and its style sheets, once those are known; then NULL */
	struct finder *finder;
	/* The worker has it while LOOKING and FINDING. */
	enum { LOOKING, PARSING, FINDING, MEASURING, DONE } stage;
	atomic_bool abandoned;
	struct job *job;
	const struct blob *flat; /* the job's */
	struct document *document;
	GPtrArray *problems;

	struct bake_wish wish; /* zeroed for one that is only to be read */
	struct baked *baked;
	char *baked_path;
	struct error unbaked; /* why not, if it ever was */

	GPtrArray *media; /* references: the clips and then the pictures, a run for each helper */
	struct picture *sizes[MEASURED_AT_ONCE]; /* a ring, of those from `measured` to `asked` */
	unsigned measured, asked;

	struct inset {
		struct reference *reference;
		struct source *source;
	} boards[MOST_BOARDS];
	int board_count, boards_taken;
};

const char *source_name(const char *folder, const char *path)
{
	path += strlen(folder);
	return path + (*path == '/');
}

void source_locate(struct error *error, const struct document *document,
		   const struct reference *reference)
{
	if (reference->line > 0)
		error_prefix(error, "%s:%d: ", document->name, reference->line);
	else
		error_prefix(error, "%s: ", document->name);
}

void source_blame(GPtrArray *problems, const struct document *document,
		  const struct reference *reference, const char *format, ...)
{
	struct error place = {""};
	source_locate(&place, document, reference);
	GString *message = g_string_new(place.text);
	va_list arguments;
	va_start(arguments, format);
	g_string_append_vprintf(message, format, arguments);
	va_end(arguments);
	g_ptr_array_add(problems, g_string_free(message, FALSE));
}

bool source_refuse_model(const char *address, struct error *error)
{
	return error_set(
		error,
		"\"%s\" is a 3D model; give it a scene of type hatch or model, and link to scene:NAME",
		address);
}

static bool is_media(const char *path)
{
	return path_has_extension(path, PICTURE_EXTENSIONS " " VIDEO_EXTENSIONS);
}

/* As on the web, "about" and "about/" name a page too; and "about.html" may be kept as Markdown. */
char *source_find_page(const char *folder, const char *directory, const char *address,
		       struct error *error)
{
	static const char *const ENDINGS[] = {"/index.md", "/index.html", ".md", ".html"};
	char *path = path_resolve(folder, directory, address, error);
	if (path && !is_media(path) && !path_has_extension(path, PAGE_EXTENSIONS)) {
		if (path_has_extension(path, MODEL_EXTENSIONS))
			source_refuse_model(address, error);
		else
			error_set(error, "\"%s\" is not a page, a picture or a clip", address);
		g_free(path);
		return NULL;
	}

	g_autofree char *stem = g_strdup(address);
	if (path_has_extension(stem, "html htm"))
		*strrchr(stem, '.') = '\0';
	else if (g_str_has_suffix(stem, "/"))
		stem[strlen(stem) - 1] = '\0';
	for (size_t i = 0; !path && i < G_N_ELEMENTS(ENDINGS); i++) {
		g_autofree char *guess = g_strconcat(stem, ENDINGS[i], NULL);
		path = path_resolve(folder, directory, guess, &(struct error){0});
	}
	return path;
}

/* For a file with nothing to parse: an empty one, a picture or a clip. */
static struct document *make_document(const struct source *source)
{
	struct document *document = document_create(source->name);
	if (is_media(source->path)) {
		g_autofree char *file =
			g_uri_escape_string(strrchr(source->path, '/') + 1, NULL, FALSE);
		bool heads = source->request.part == DOCUMENT_HEADER;
		struct block *block = document_add_block(
			document, heads ? document->header : document->body, BLOCK_MEDIA);
		block->media = document_add_reference(document, REFERENCE_PICTURE, file);
		block->alignment = ALIGN_CENTER;
		block->asked_width = MAX_ASKED_WIDTH;
	}
	document_finish(document);
	return document;
}

static void list_media(struct source *source, enum reference_kind kind)
{
	for (unsigned i = 0; i < source->document->references->len; i++)
		if (document_reference(source->document, i)->kind == kind)
			g_ptr_array_add(source->media, document_reference(source->document, i));
}

static void advise_baking(struct source *source, const char *trouble)
{
	g_autofree char *size =
		source->env->in_zone
			? g_strdup(", with the screen's --size")
			: g_strdup_printf(" --size %dx%d", source->wish.width, source->wish.height);
	g_ptr_array_add(source->problems,
			g_strdup_printf("%s: %s" BAKED_ADVICE "%s", source->name, trouble, size));
}

static void warn_unbaked(struct source *source)
{
	bool was_baked = *source->unbaked.text;
	if (source->wish.width == 0 ||
	    source->document->styling < (was_baked ? STYLING_TOUCHED : STYLING_LAID_OUT))
		return;
	struct error trouble;
	error_set(&trouble, "%s, so it plays in the reader view",
		  was_baked ? source->unbaked.text : "it is styled and has not been baked");
	advise_baking(source, trouble.text);
}

static void warn_of_bake(struct source *source)
{
	const struct baked *baked = source->baked;
	double across = (double)source->wish.width / baked->width;
	double down = (double)source->wish.height / baked->height;
	struct error trouble;
	error_set(&trouble, "it was baked for %dx%d, and is scaled to fit %dx%d", baked->width,
		  baked->height, source->wish.width, source->wish.height);
	if (MAX(across, down) > SAME_SHAPE * MIN(across, down) || across > MOST_ENLARGED)
		advise_baking(source, trouble.text);
	for (unsigned i = 0; i < baked->notes->len; i++)
		source_blame(source->problems, source->document, &(struct reference){0},
			     "as baked, %s", (char *)baked->notes->pdata[i]);
}

static void find_references(struct source *source)
{
	struct document *document = source->document;
	for (unsigned i = 0; i < document->references->len && !source->abandoned; i++) {
		struct reference *reference = document_reference(document, i);
		struct error error;
		if (!finder_find(source->finder, document, source->request.part, reference, &error))
			source_blame(source->problems, document, reference, "%s", error.text);
	}
}

/* The parser can open no file, so a page that links to sheets is parsed again, with them. */
static bool wants_sheets(struct source *source)
{
	if (source->files)
		return false;
	source->files = g_ptr_array_new_null_terminated(1, g_free, TRUE);
	g_ptr_array_add(source->files, g_strdup(source->path));
	finder_list_sheets(source->finder, source->document, &source->request, source->files);
	return source->files->len > 1;
}

static void find_files(void *data)
{
	struct source *source = data;
	struct document *document = source->document =
		source->flat ? flat_read(source->flat->bytes, source->flat->size, source->name)
			     : make_document(source);
	if (wants_sheets(source)) {
		g_clear_pointer(&source->document, document_destroy);
		return;
	}
	warn_unbaked(source);
	if (source->request.part == DOCUMENT_HEADER && source->request.format >= FORMAT_CSV)
		source_blame(source->problems, document, &(struct reference){0},
			     "a board cannot be a header; write its links in Markdown");
	else if (!document->body->first && !document->header->first)
		source_blame(source->problems, document, &(struct reference){0},
			     "the page has nothing to show");
	find_references(source);
	list_media(source, REFERENCE_CLIP);
	list_media(source, REFERENCE_PICTURE);
}

static void *copy_text(const void *text, void *unused G_GNUC_UNUSED)
{
	return g_strdup(text);
}

static void load_board(struct source *source, struct reference *board)
{
	if (source->board_count < MOST_BOARDS) {
		source->boards[source->board_count++] =
			(struct inset){board, source_load(source->env, source->worker, board->path,
							  DOCUMENT_PAGE)};
		return;
	}
	source_blame(source->problems, source->document, board,
		     "a page shows at most %d boards; split it", MOST_BOARDS);
	board->kind = REFERENCE_BROKEN;
}

/* Returns whether all have come. */
static bool take_boards(struct source *source)
{
	for (; source->boards_taken < source->board_count; source->boards_taken++) {
		const struct inset *inset = &source->boards[source->boards_taken];
		if (!source_advance(inset->source))
			return false;
		inset->reference->board = inset->source->document;
		if (!inset->reference->board)
			inset->reference->kind = REFERENCE_BROKEN;
		g_ptr_array_extend(source->problems, inset->source->problems, copy_text, NULL);
	}
	return true;
}

static void parse(struct source *source);

static void after_finding(void *data)
{
	struct source *source = data;
	g_clear_pointer(&source->job, job_destroy);
	source->stage = MEASURING;
	if (source->abandoned)
		return;
	if (!source->document) {
		parse(source);
		return;
	}
	for (unsigned i = 0; i < source->document->references->len; i++) {
		struct reference *link = document_reference(source->document, i);
		if (link->kind == REFERENCE_BOARD)
			load_board(source, link);
		if (link->kind == REFERENCE_SCENE &&
		    !source->env->calls->has_scene(source->env->host, link->address))
			source_blame(source->problems, source->document, link,
				     "broken link: no scene \"%s\"", link->address);
	}
	source_advance(source);
	source->env->calls->wake(source->env->host);
}

static void find(struct source *source, const struct blob *flat)
{
	source->stage = FINDING;
	source->flat = flat;
	worker_run(source->worker, find_files, after_finding, source);
}

static bool is_document(const void *bytes, size_t size)
{
	struct document *document = flat_read(bytes, size, "");
	bool valid = document != NULL;
	document_destroy(document);
	return valid;
}

static void on_parsed(void *data, const struct blob *result, const char *problem)
{
	struct source *source = data;
	if (result) {
		find(source, result);
	} else {
		g_ptr_array_add(source->problems,
				g_strconcat(source->name, g_ascii_isdigit(*problem) ? ":" : ": ",
					    problem, NULL));
		if (*source->unbaked.text)
			advise_baking(source, source->unbaked.text);
		source->stage = DONE;
	}
}

static void parse(struct source *source)
{
	struct stat file = {.st_size = 1};
	source->stage = PARSING;
	stat(source->path, &file);
	if (is_media(source->path) || (S_ISREG(file.st_mode) && file.st_size == 0)) {
		find(source, NULL);
		return;
	}
	struct job_spec spec = {
		.program = "vitrine-page",
		.paths = source->files ? (const char *const *)source->files->pdata
				       : (const char *const[]){source->path, NULL},
		.request = &source->request,
		.request_size = sizeof source->request,
		.deadline = 10 * SECOND * (1 + (MIN(file.st_size, MAX_PAGE_BYTES) >> 20)),
		.most_bytes = MAX_FLAT_BYTES,
		.small = true,
		.valid = is_document,
		.done = on_parsed,
		.data = source,
	};
	source->job = job_start(source->env->media, &spec);
}

static enum page_format format_of(const char *path)
{
	if (path_has_extension(path, BOARD_EXTENSIONS))
		return path_has_extension(path, "tsv") ? FORMAT_TSV : FORMAT_CSV;
	return path_has_extension(path, MARKDOWN_EXTENSIONS) ? FORMAT_MARKDOWN : FORMAT_HTML;
}

bool source_is_html(const char *path)
{
	return !is_media(path) && format_of(path) == FORMAT_HTML;
}

static void look_for_bake(void *data)
{
	struct source *source = data;
	source->baked = bakes_find(source->env->folder, source->name, source->wish,
				   &source->baked_path, &source->unbaked);
	if (!source->baked)
		return;
	source->document = facsimile_document(source->baked, source->name);
	warn_of_bake(source);
	find_references(source);
}

static void after_looking(void *data)
{
	struct source *source = data;
	if (source->baked)
		after_finding(source);
	else if (!source->abandoned)
		parse(source);
}

static struct source *create(const struct layer_env *env, struct worker *worker, const char *path,
			     enum document_part part)
{
	struct source *source = g_new(struct source, 1);
	*source = (struct source){env,
				  worker,
				  g_strdup(path),
				  .request = {part, format_of(path)},
				  .problems = problems_create(),
				  .media = g_ptr_array_new()};
	source->name = source_name(env->folder, source->path);
	source->finder = finder_create(env->folder, source->path);
	return source;
}

struct source *source_load(const struct layer_env *env, struct worker *worker, const char *path,
			   enum document_part part)
{
	struct source *source = create(env, worker, path, part);
	parse(source);
	return source;
}

struct source *source_load_for(const struct layer_env *env, struct worker *worker, const char *path,
			       struct bake_wish wish, const char *spoilt)
{
	if (!source_is_html(path) || env->settings->values[SITE_READER].number)
		return source_load(env, worker, path, DOCUMENT_PAGE);
	struct source *source = create(env, worker, path, DOCUMENT_PAGE);
	source->wish = wish;
	if (spoilt) {
		error_set(&source->unbaked, "%s", spoilt);
		parse(source);
	} else {
		worker_run(worker, look_for_bake, after_looking, source);
	}
	return source;
}

static void take_size(struct source *source, struct reference *media, const struct picture *measure)
{
	if (picture_state(measure) == PICTURE_FAILED) {
		source_blame(source->problems, source->document, media, "%s",
			     picture_problem(measure));
		media->kind = REFERENCE_BROKEN;
		return;
	}
	const GPtrArray *warnings = picture_warnings(measure);
	for (unsigned i = 0; i < warnings->len; i++)
		source_blame(source->problems, source->document, media, "%s",
			     (char *)warnings->pdata[i]);
	struct picture_info info = picture_info(measure);
	if (media->crop.width > 0 && media->crop.height > 0) {
		info.width = MAX(1, (int)lround((double)media->crop.width * info.width));
		info.height = MAX(1, (int)lround((double)media->crop.height * info.height));
	}
	/* Unlike a small picture, a small clip is still given the whole column. */
	media->width = media->kind == REFERENCE_CLIP ? USUAL_CLIP_WIDTH : info.width;
	media->height =
		(int)CLAMP((int64_t)media->width * info.height / info.width, 1, INT_MAX / 2);
	if (media->animated)
		media->kind = REFERENCE_CLIP;
}

bool source_advance(struct source *source)
{
	while (source->stage == MEASURING) {
		struct picture *oldest = source->sizes[source->measured % MEASURED_AT_ONCE];
		if (source->asked < MIN(source->media->len, source->measured + MEASURED_AT_ONCE)) {
			const struct reference *media = source->media->pdata[source->asked];
			struct picture_spec spec = {media->path, .fit = PICTURE_MEASURE,
						    .folder = source->env->folder,
						    .animates = media->animated};
			source->sizes[source->asked++ % MEASURED_AT_ONCE] =
				media->kind == REFERENCE_CLIP
					? picture_measure_clip(source->env->media, media->path)
					: picture_request(source->env->media, &spec);
		} else if (source->measured == source->asked) {
			source->stage = DONE;
		} else if (picture_state(oldest) == PICTURE_LOADING) {
			break;
		} else {
			take_size(source, source->media->pdata[source->measured++], oldest);
			picture_release(oldest);
		}
	}
	return take_boards(source) && source->stage == DONE;
}

static void dispose(void *data)
{
	struct source *source = data;
	document_destroy(source->document);
	finder_destroy(source->finder);
	g_clear_pointer(&source->files, g_ptr_array_unref);
	baked_destroy(source->baked);
	g_free(source->baked_path);
	g_ptr_array_unref(source->problems);
	g_ptr_array_unref(source->media);
	g_free(source->path);
}

void source_destroy(struct source *source)
{
	if (!source)
		return;
	source->abandoned = true;
	if (source->stage != FINDING)
		job_destroy(source->job);
	while (source->board_count > 0)
		source_destroy(source->boards[--source->board_count].source);
	/* The last first, so that no helper is started only to be stopped. */
	while (source->asked > source->measured)
		picture_release(source->sizes[--source->asked % MEASURED_AT_ONCE]);
	worker_run(source->worker, dispose, g_free, source);
}

struct document *source_document(const struct source *source)
{
	return source->document;
}

const struct baked *source_baked(const struct source *source)
{
	return source->baked;
}

const char *source_baked_path(const struct source *source)
{
	return source->baked_path;
}

void source_drop_pictures(struct source *source)
{
	g_clear_pointer(&source->finder, finder_destroy);
}

GPtrArray *source_problems(const struct source *source)
{
	return source->problems;
}
