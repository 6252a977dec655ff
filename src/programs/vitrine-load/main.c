/* vitrine-load: decodes or measures pictures for the player, one after another. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/problems.h"
#include "programs/vitrine-load/linked.h"
#include "programs/vitrine-load/paint.h"
#include "programs/vitrine-load/pyramid.h"
#include "programs/vitrine-load/skin.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/serve.h"

static bool narrow(const struct original *original, bool decodes, struct error *error)
{
	static bool opens_no_files;
	/* Else a drawing would come out with no words, for want of fonts. */
	if (opens_no_files && original->needs_files)
		return error_set(error, "it needs a decoder of its own");
	/* After measuring, the next file may be one whose loader does need more. */
	opens_no_files |= decodes && !original->needs_files;
	return !opens_no_files || confine(0, error);
}

/* The header goes in front last of all, when it is known. */
static bool finish_answer(struct pixels_header header, const char *notes, GBytes *rest, int result,
			  struct error *error)
{
	header.notes_size = MIN(strlen(notes), UINT16_MAX);
	header.flags |= rest ? PIXELS_MENDED : 0;
	return (blob_write(result, notes, header.notes_size) &&
		(!rest ||
		 blob_write(result, g_bytes_get_data(rest, NULL), g_bytes_get_size(rest))) &&
		pwrite(result, &header, sizeof header, 0) == sizeof header) ||
	       error_set(error, "%m");
}

/* How large the pictures within a drawing may be seen. Nobody can tell what part of it each takes.
 */
static int side_within(const struct pixels_request *request)
{
	if (request->task >= PIXELS_MEASURE)
		return request->task == PIXELS_MEASURE ? 16 : LINKED_LONGEST_SIDE;
	float side = 1.5f * MAX(request->width, request->height) * fmaxf(request->zoom, 1) /
		     fminf(request->crop.width, request->crop.height);
	return (int)fmaxf(fminf(side, LINKED_LONGEST_SIDE), 256);
}

static bool carry_out(const struct wire_message *message, struct original *original, int result,
		      struct error *error)
{
	const struct pixels_request *request = (const struct pixels_request *)message->bytes;
	bool measures = request->task == PIXELS_MEASURE || request->task == PIXELS_MEND;
	if (!narrow(original, !measures, error))
		return false;
	if (request->task < PIXELS_SAVE_JPEG)
		lseek(result, sizeof(struct pixels_header), SEEK_SET);
	g_autofree char *links =
		original->svg && request->finds_links ? linked_list(original) : NULL;
	if (links)
		return finish_answer(
			(struct pixels_header){.original_width = 1, 1, .flags = PIXELS_LINKS},
			links, NULL, result, error);
	g_autoptr(GPtrArray) lacks = problems_create();
	if (original->lack)
		problems_note(lacks, original->lack);
	g_autoptr(GBytes) mended = NULL;
	if (original->svg &&
	    !(mended = linked_complete(original, message, side_within(request), lacks, error)))
		return false;
	if (request->task != PIXELS_MEND)
		g_clear_pointer(&mended, g_bytes_unref);
	if (request->task >= PIXELS_SAVE_JPEG)
		return paint_file(request, original, result, error);

	struct pixels_header header = {.original_width = original->width,
				       .original_height = original->height,
				       .transparent = measures && original->has_alpha,
				       .flags = original->moves ? PIXELS_MOVES : 0,
				       .pages = (int16_t)original->pages};
	if (!measures && !paint_pixels(request, original, &header, lacks, result, error))
		return false;
	g_autoptr(GString) notes = g_string_new("");
	for (unsigned i = 0; i < lacks->len; i++)
		g_string_append_printf(notes, "%s\n", g_strdelimit(lacks->pdata[i], "\n", ' '));
	return finish_answer(header, notes->str, mended, result, error);
}

static bool answer_skin(const struct wire_message *message, int result, struct error *error)
{
	const struct skin_request *request = (const struct skin_request *)message->bytes;
	int fd = confine(CONFINE_ALLOW_READING, error) ? skin_open(request, message->fds[0], error)
						       : -1;
	if (fd < 0)
		return false;
	struct original original;
	bool done = original_init(&original, fd, false, error) && narrow(&original, true, error) &&
		    linked_stand_alone(&original, error) &&
		    skin_write(request, &original, result, error);
	original_finish(&original);
	close(fd);
	return done;
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	if (message->size == sizeof(struct skin_request) && message->fd_count == 1)
		return answer_skin(message, result, error);
	struct pixels_request request;
	if (message->size == sizeof(struct pyramid_request) && message->fd_count == 2)
		return pyramid_write(message, error);
	if ((message->size != sizeof request && message->size != sizeof(struct linked_request)) ||
	    message->fd_count < 1)
		return error_set(error, "vitrine-load is of another version than the player");
	memcpy(&request, message->bytes, sizeof request);

	if (!confine(CONFINE_ALLOW_READING, error))
		return false;
	struct original original;
	bool done = original_init(&original, message->fds[0], request.named_svg, error) &&
		    original_turn(&original, request.page, request.more_pages, error) &&
		    carry_out(message, &original, result, error);
	original_finish(&original);
	return done;
}

/* What matters reaches the player as a problem; the rest would only fill the journal. */
static GLogWriterOutput keep_quiet(GLogLevelFlags level G_GNUC_UNUSED,
				   const GLogField *fields G_GNUC_UNUSED, gsize count G_GNUC_UNUSED,
				   void *data G_GNUC_UNUSED)
{
	return G_LOG_WRITER_HANDLED;
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	g_log_set_writer_func(keep_quiet, NULL, NULL);
	setenv("VIPS_NOVECTOR", "1", 0);        /* compiling vector code at run time needs files */
	setenv("VIPS_DISC_THRESHOLD", "8g", 1); /* and so would spilling to the disk */
	if (VIPS_INIT(argv[0]))
		return 1;
	vips_cache_set_max(0);
	vips_concurrency_set(MIN((int)g_get_num_processors(), 2));
	serve_jobs(answer);
}
