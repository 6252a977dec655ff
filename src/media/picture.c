#include "media/picture.h"

#include <string.h>
#include <sys/stat.h>

#include <glib.h>

#include "base/clock.h"
#include "base/identity.h"
#include "base/path.h"
#include "base/problems.h"
#include "media/job.h"
#include "media/links.h"
#include "wire/pixels.h"
#include "wire/video.h"

#define DEADLINE (60 * SECOND)
enum { BRIEF_PIXELS = 640 * 480, MOST_NOTES = 40 };
G_STATIC_ASSERT((int)PICTURE_GROUND_FREE == PIXELS_GROUND_FREE);

struct picture {
	struct media *media;
	int users;
	GBytes *request_key; /* NULL if it is not shared */
	char *path, *folder, *name;
	const char *verb; /* for its problem */
	struct pixels_request request;
	bool smooth, keeps_pixels, animates, leafs;
	struct job_spec spec; /* for asking again, with its links */
	struct links *links;

	struct job *job;
	struct pixels_header header;
	const uint8_t *rgba; /* the job's */
	struct media_upload upload;
	int rows_uploaded;

	enum picture_state state;
	char *problem;
	GPtrArray *warnings;
	struct blob mended; /* the job's */
	struct texture texture;
	struct pixels_range *survey;
};

static bool is_saving(const struct picture *picture)
{
	return picture->request.task >= PIXELS_SAVE_JPEG;
}

static void stop_sharing(struct picture *picture)
{
	if (picture->request_key)
		g_hash_table_remove(media_shared(picture->media), picture->request_key);
	g_clear_pointer(&picture->request_key, g_bytes_unref);
}

static void settle(struct picture *picture, const char *problem)
{
	picture->state = problem ? PICTURE_FAILED : PICTURE_READY;
	if (problem) {
		picture->problem = g_strdup_printf("cannot %s \"%s\": %s", picture->verb,
						   picture->name, problem);
		stop_sharing(picture);
	}
	media_drop_upload(picture->media, &picture->upload);
	if (problem || !picture->keeps_pixels)
		g_clear_pointer(&picture->job, job_destroy);
}

static size_t upload(void *data, size_t allowance)
{
	struct picture *picture = data;
	const struct pixels_header *header = &picture->header;
	struct gfx *gfx = media_gfx(picture->media);
	size_t stride = (size_t)header->width * 4;
	size_t rows_left = header->height - picture->rows_uploaded;
	int rows = (int)CLAMP(allowance / stride, 1, rows_left);
	struct texture_spec spec = {
		.width = header->width,
		.height = header->height,
		.smooth = picture->smooth || header->width != header->shown_width ||
			  header->height != header->shown_height,
		.pixels = rows == header->height ? picture->rgba : NULL,
	};
	struct error error;
	if (!picture->rows_uploaded && !texture_init(&picture->texture, gfx, &spec, &error)) {
		settle(picture, error.text);
		return 0;
	}
	if (!spec.pixels)
		texture_upload(&picture->texture, gfx,
			       (struct rect){0, picture->rows_uploaded, header->width, rows},
			       picture->rgba + picture->rows_uploaded * stride);
	picture->rows_uploaded += rows;
	if (picture->rows_uploaded == header->height)
		settle(picture, NULL);
	return rows * stride;
}

static bool is_as_asked(const struct pixels_header *header, const struct pixels_request *request)
{
	bool fills_frame =
		header->shown_width == request->width && header->shown_height == request->height;
	return header->width && header->survey_block == request->survey_block &&
	       (fills_frame ||
		(request->task != PIXELS_COVER && !request->pad && !header->blurred));
}

static void warn(struct picture *picture, const char *lack)
{
	struct error warning;
	error_set(&warning, "\"%s\" is shown without %s", picture->name, lack);
	problems_note(picture->warnings, warning.text);
}

static void list_warnings(struct picture *picture, const char *notes)
{
	const struct pixels_header *header = &picture->header;
	g_auto(GStrv) lacks = g_strsplit(notes, "\n", MOST_NOTES);
	for (char **lack = lacks; *lack && **lack; lack++)
		warn(picture, *lack);
	for (unsigned i = 0; picture->links && i < picture->links->lacks->len; i++)
		warn(picture, picture->links->lacks->pdata[i]);
	if (header->flags & PIXELS_MOVES && !picture->animates)
		warn(picture, "its animation: only the first frame can be shown here");
	if (header->pages > 1 && !picture->leafs)
		warn(picture, "its other pages: only the first can be shown here");
}

/* `links` may be NULL. */
static void ask(struct picture *picture, const struct links *links)
{
	struct job_spec job = picture->spec;
	struct linked_request linked = {picture->request};
	const char *const alone[] = {picture->path, NULL};
	job.paths = links ? (const char *const *)links->paths->pdata : alone;
	if (links)
		memcpy(linked.marks, links->marks, sizeof linked.marks);
	if (!job.request) {
		linked.pixels.finds_links = !links && !is_saving(picture);
		job.request = &linked;
		job.request_size = links ? sizeof linked : sizeof linked.pixels;
	}
	struct job *before = picture->job;
	picture->job = job_start(picture->media, &job);
	job_destroy(before);
}

static void on_done(void *data, const struct blob *result, const char *problem)
{
	struct picture *picture = data;
	const struct pixels_header *header = &picture->header;
	if (result && !is_saving(picture)) {
		memcpy(&picture->header, result->bytes, sizeof picture->header);
		size_t at = pixels_notes_offset(header), end = at + header->notes_size;
		g_autofree char *notes = g_strndup((char *)result->bytes + at, header->notes_size);
		if (header->flags & PIXELS_LINKS && picture->folder && !picture->links) {
			picture->links =
				links_find(picture->media, picture->folder, picture->path, notes);
			ask(picture, picture->links);
			return;
		}
		picture->mended = (struct blob){(char *)result->bytes + end, result->size - end};
		list_warnings(picture, notes);
	}
	if (!result || picture->request.task >= PIXELS_MEASURE) {
		settle(picture, problem);
	} else if (!is_as_asked(&picture->header, &picture->request)) {
		settle(picture, "the decoder's answer makes no sense");
	} else {
		picture->rgba = (const uint8_t *)result->bytes + sizeof picture->header;
		size_t survey_size = pixels_block_count(&picture->header) * sizeof *picture->survey;
		picture->survey = g_memdup2((const char *)result->bytes +
						    pixels_notes_offset(header) - survey_size,
					    survey_size);
		picture->upload = (struct media_upload){upload, picture};
		media_add_upload(picture->media, &picture->upload);
	}
}

/* `job` holds what is particular to this one. */
static struct picture *start(struct media *media, const char *path,
			     const struct pixels_request *request, struct job_spec job)
{
	struct picture *picture = g_new0(struct picture, 1);
	picture->media = media;
	picture->users = 1;
	picture->name = g_filename_display_basename(job.save_as ? job.save_as : path);
	picture->request = *request;
	picture->request.named_svg = path_has_extension(path, "svg svgz");
	picture->verb = job.program ? "play" : job.save_as ? "save" : "show";

	picture->path = g_strdup(path);
	picture->warnings = problems_create();

	job.program = job.program ?: "vitrine-load";
	job.deadline = DEADLINE;
	job.most_bytes = sizeof picture->header + (size_t)PIXELS_MAX_SIDE * PIXELS_MAX_SIDE * 4;
	job.done = on_done;
	job.data = picture;
	picture->spec = job;
	ask(picture, job.save_as ? links_of(media, path) : NULL);
	return picture;
}

/* Only what bears on the pixels, so that the cache is not split for nothing. */
static struct pixels_request request_for(struct media *media, const struct picture_spec *spec)
{
	static const enum pixels_task tasks[] = {
		[PICTURE_COVER] = PIXELS_COVER,     [PICTURE_CONTAIN] = PIXELS_CONTAIN,
		[PICTURE_AUTO] = PIXELS_AUTO,       [PICTURE_WHOLE] = PIXELS_WHOLE,
		[PICTURE_MEASURE] = PIXELS_MEASURE, [PICTURE_MEND] = PIXELS_MEND};
	struct pixels_request request = {.task = tasks[spec->fit],
					 .crop = BOX_UNIT,
					 .page = spec->page,
					 .more_pages = spec->more_pages};
	if (spec->fit >= PICTURE_MEASURE)
		return request;
	request.width = MAX(spec->width, 1);
	request.height = MAX(spec->height, spec->fit == PICTURE_COVER);
	request.longest_side = MIN(gfx_caps(media_gfx(media))->max_texture, PIXELS_MAX_SIDE);
	if (request.height)
		request.longest_side =
			MIN(request.longest_side, MAX(request.width, request.height));
	if (spec->crop.width > 0 && spec->crop.height > 0)
		request.crop = spec->crop;
	request.pad = spec->pad && spec->fit != PICTURE_COVER && request.height;
	if (request.pad) {
		request.margin_x = (int16_t)spec->margin_x;
		request.margin_y = (int16_t)spec->margin_y;
	}
	request.blur = spec->blur && spec->fit != PICTURE_COVER && request.height;
	request.zoom = spec->zoom > 0 ? spec->zoom : 1;
	request.shift = spec->shift;
	request.survey_block = spec->survey_block;
	request.aspect = spec->aspect;
	request.sketch = spec->sketch;
	request.line_art = spec->line_art;
	request.flatten = spec->flatten || spec->sketch;
	request.ground = spec->ground;
	if (request.flatten || request.ground)
		color_to_bytes(spec->background, request.background, 3);
	if (request.sketch) {
		color_to_bytes(spec->ink, request.ink, 3);
		request.detail = (uint8_t)lroundf(100 * spec->detail);
	}
	return request;
}

/* Holds the file's identity too: a reload must not be handed the picture that it replaces. */
static GBytes *key_for(const struct picture_spec *spec, const struct pixels_request *request)
{
	GString *key = g_string_new(spec->path);
	g_string_append_printf(key, "\n%d%d%d%d %s\n", spec->smooth, spec->keep_pixels,
			       spec->animates, spec->leafs, identity_at(spec->path).text);
	return g_string_free_to_bytes(
		g_string_append_len(key, (const char *)request, sizeof *request));
}

struct picture *picture_request(struct media *media, const struct picture_spec *spec)
{
	GHashTable *by_request = media_shared(media);
	struct pixels_request request = request_for(media, spec);
	g_autoptr(GBytes) key = key_for(spec, &request);
	struct picture *picture = g_hash_table_lookup(by_request, key);
	if (picture && !(picture->links && links_have_changed(media, spec->path))) {
		picture->users++;
		return picture;
	}
	if (picture)
		stop_sharing(picture);
	picture = start(
		media, spec->path, &request,
		(struct job_spec){.valid = pixels_valid,
				  .small = spec->fit == PICTURE_MEASURE,
				  .brief = request.height &&
					   (int64_t)request.width * request.height <= BRIEF_PIXELS,
				  .brief_in_bulk = spec->fit < PICTURE_MEASURE,
				  .fleeting = spec->fleeting});
	picture->smooth = spec->smooth;
	picture->keeps_pixels = spec->keep_pixels || spec->fit == PICTURE_MEND;
	picture->animates = spec->animates;
	picture->leafs = spec->leafs;
	picture->folder = spec->folder ? g_strdup(spec->folder) : g_path_get_dirname(spec->path);
	picture->request_key = g_steal_pointer(&key);
	g_hash_table_insert(by_request, picture->request_key, picture);
	return picture;
}

static struct picture *ask_of_clip(struct media *media, const char *path,
				   const struct video_request *request)
{
	bool measures = request->task == VIDEO_MEASURE;
	return start(media, path,
		     &(struct pixels_request){measures ? PIXELS_MEASURE : PIXELS_COVER,
					      request->drawn_width, request->drawn_height},
		     (struct job_spec){.program = "vitrine-video",
				       .request = request,
				       .request_size = sizeof *request,
				       .valid = pixels_valid,
				       .small = measures});
}

struct picture *picture_measure_clip(struct media *media, const char *path)
{
	return ask_of_clip(media, path,
			   &(struct video_request){VIDEO_MEASURE, .max_side = PIXELS_MAX_SIDE});
}

struct picture *picture_blur_clip(struct media *media, const char *path, int width, int height)
{
	return ask_of_clip(media, path,
			   &(struct video_request){
				   VIDEO_BLUR, .max_side = gfx_caps(media_gfx(media))->max_texture,
				   .drawn_width = width, .drawn_height = height});
}

struct picture *picture_cover_of(struct media *media, const char *path, int width, int height,
				 enum fit fit, bool blur)
{
	return ask_of_clip(
		media, path,
		&(struct video_request){blur ? VIDEO_COVER_ON_BLUR : VIDEO_COVER,
					.max_side = gfx_caps(media_gfx(media))->max_texture,
					.drawn_width = width, .drawn_height = height, .fit = fit});
}

struct picture *picture_save_crop(struct media *media, const char *path, struct box crop,
				  const char *destination, int64_t quota)
{
	bool png = path_has_extension(destination, "png");
	struct pixels_request request = {.task = png ? PIXELS_SAVE_PNG : PIXELS_SAVE_JPEG,
					 .crop = crop};
	return start(media, path, &request,
		     (struct job_spec){.save_as = destination, .quota = quota});
}

void picture_release(struct picture *picture)
{
	if (!picture || --picture->users > 0)
		return;
	stop_sharing(picture);
	media_drop_upload(picture->media, &picture->upload);
	job_destroy(picture->job);
	if (picture->texture.id)
		texture_finish(&picture->texture, media_gfx(picture->media));
	g_free(picture->survey);
	g_free(picture->problem);
	g_free(picture->name);
	g_free(picture->path);
	g_free(picture->folder);
	links_release(picture->links);
	g_ptr_array_unref(picture->warnings);
	g_free(picture);
}

enum picture_state picture_state(const struct picture *picture)
{
	return picture->state;
}

const char *picture_problem(const struct picture *picture)
{
	return picture->problem;
}

const struct texture *picture_texture(const struct picture *picture)
{
	return &picture->texture;
}

struct picture_info picture_info(const struct picture *picture)
{
	const struct pixels_header *header = &picture->header;
	return (struct picture_info){header->original_width,
				     header->original_height,
				     header->transparent,
				     header->covers,
				     header->blurred,
				     header->pages,
				     header->flags & PIXELS_MOVES,
				     MIN(header->ground, GROUND_GREY)};
}

const GPtrArray *picture_warnings(const struct picture *picture)
{
	return picture->warnings;
}

const void *picture_mended(const struct picture *picture, size_t *size)
{
	*size = picture->mended.size;
	return picture->mended.bytes;
}

const uint8_t *picture_pixels(const struct picture *picture)
{
	return picture->rgba;
}

const struct pixels_range *picture_survey(const struct picture *picture)
{
	return picture->survey;
}

struct box picture_artwork(const struct picture *picture)
{
	return box_part(picture_place(picture), picture->header.artwork);
}

struct box picture_place(const struct picture *picture)
{
	int width = picture->header.shown_width, height = picture->header.shown_height;
	return box_of((struct rect){(picture->request.width - width) / 2,
				    MAX(picture->request.height - height, 0) / 2, width, height});
}
