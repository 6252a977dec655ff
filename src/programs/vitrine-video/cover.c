#include "programs/vitrine-video/cover.h"

#include <math.h>

#include "base/blur.h"
#include "programs/vitrine-video/convert.h"
#include "programs/vitrine-video/decoder.h"
#include "wire/blob.h"
#include "wire/budget.h"
#include "wire/pixels.h"

enum { SPARE_PIXELS = 64 }; /* vector code writes past the end of a row */

const AVStream *cover_find(const struct demuxer *demuxer)
{
	const AVStream *found = NULL;
	for (unsigned i = 0; i < demuxer->container->nb_streams; i++) {
		const AVStream *stream = demuxer->container->streams[i];
		const AVDictionaryEntry *kind = av_dict_get(stream->metadata, "comment", NULL, 0);
		if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC &&
		    (!found || (kind && g_str_equal(kind->value, "Cover (front)"))))
			found = stream;
	}
	return found;
}

static bool decode(int file, AVFrame *frame, struct error *error)
{
	struct demuxer demuxer;
	if (!demuxer_open(&demuxer, file, AVMEDIA_TYPE_AUDIO, error))
		return false;
	const AVStream *stream = cover_find(&demuxer);
	AVCodecContext *codec =
		stream ? decoder_open(stream->codecpar, stream->time_base, error) : NULL;
	bool done = codec && avcodec_send_packet(codec, &stream->attached_pic) >= 0 &&
		    avcodec_send_packet(codec, NULL) >= 0 &&
		    avcodec_receive_frame(codec, frame) >= 0;
	avcodec_free_context(&codec);
	demuxer_close(&demuxer);
	return done || error_set(error, "its cover is damaged, or too large");
}

/* Cuts off what would overhang, and gives the place of the rest. */
static struct rect trim(AVFrame *frame, struct box whole, struct rect canvas)
{
	struct rect place = rect_intersect(rect_nearest(whole), canvas);
	struct box seen = box_within(whole, box_of(place));
	frame->crop_left = frame->crop_right = whole.x < -1 ? (size_t)(seen.x * frame->width) : 0;
	frame->crop_top = frame->crop_bottom = whole.y < -1 ? (size_t)(seen.y * frame->height) : 0;
	av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
	return place;
}

static bool paste(struct image *canvas, struct rect place, AVFrame *frame, bool *solid)
{
	size_t pitch = 4 * (size_t)(place.width + SPARE_PIXELS);
	g_autofree uint8_t *rows = g_malloc(pitch * place.height);
	struct buffer scaled = {
		{.format = BUFFER_RGBA, place.width, place.height, .pitches = {pitch}},
		.bytes = {rows}};
	struct converter converter = {0};
	const AVFrameSideData *icc = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
	const struct picture picture = {frame, .icc = icc ? icc->buf : NULL};
	bool done = convert_frame(&converter, &picture, NULL, &scaled);
	converter_finish(&converter);
	*solid = true;
	for (int y = 0; done && y < place.height; y++) {
		const uint8_t *row = rows + y * pitch;
		memcpy(canvas->rgba + 4 * ((size_t)(place.y + y) * canvas->width + place.x), row,
		       4 * (size_t)place.width);
		for (int x = 0; x < place.width; x++)
			*solid &= row[4 * x + 3] == 255;
	}
	return done;
}

static bool write_fitted(AVFrame *frame, const struct video_request *request, int result,
			 struct error *error)
{
	float shrink = fminf(
		(float)request->max_side / MAX(request->drawn_width, request->drawn_height), 1);
	struct rect all = {0, 0, MAX((int)(request->drawn_width * shrink), 1),
			   MAX((int)(request->drawn_height * shrink), 1)};
	struct box whole =
		box_fit(frame->width, frame->height, box_of(all), (enum fit)request->fit);
	struct pixels_header header = {all.width,
				       all.height,
				       request->drawn_width,
				       request->drawn_height,
				       frame->width,
				       frame->height,
				       .artwork = box_within(box_of(all), whole)};
	struct rect place = trim(frame, whole, all);
	size_t size = (size_t)rect_area(all) * 4;
	g_autofree uint8_t *rgba = g_malloc0(size);
	struct image canvas = {all.width, all.height, rgba};
	bool solid;
	if (rect_empty(place) || !paste(&canvas, place, frame, &solid))
		return error_set(error, "the pixels of its cover cannot be converted");
	header.covers = rect_equal(place, all);
	header.blurred = solid && !header.covers && request->task == VIDEO_COVER_ON_BLUR;
	header.transparent = !solid || !(header.covers || header.blurred);
	if (header.blurred)
		blur_around(&canvas, place, &canvas, place);
	budget_take(size); /* the answer is a copy */
	bool written =
		(blob_write(result, &header, sizeof header) && blob_write(result, rgba, size)) ||
		error_set(error, "%m");
	budget_return(size);
	return written;
}

bool cover_write(int file, const struct video_request *request, int result, struct error *error)
{
	AVFrame *frame = av_frame_alloc();
	bool done = decode(file, frame, error) && write_fitted(frame, request, result, error);
	av_frame_free(&frame);
	return done;
}
