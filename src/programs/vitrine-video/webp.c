#include <glib.h>
#include <webp/demux.h>

#include "base/clock.h"
#include "programs/vitrine-video/source.h"

struct webp {
	struct source source;
	GMappedFile *mapping;
	WebPAnimDecoder *decoder;
	AVFrame *frame;
	AVBufferRef *icc;
	int elapsed_ms;
};

/* Files count on browsers, which slow the fastest frames to a tenth of a second. */
static int64_t duration_of(int64_t milliseconds)
{
	return (milliseconds > 10 ? milliseconds : 100) * MILLISECOND;
}

static bool webp_read(struct source *source, struct picture *picture, bool hurry G_GNUC_UNUSED)
{
	struct webp *webp = (struct webp *)source;
	int before = webp->elapsed_ms;
	if (!WebPAnimDecoderGetNext(webp->decoder, &webp->frame->data[0], &webp->elapsed_ms))
		return false;
	*picture =
		(struct picture){webp->frame, AV_NOPTS_VALUE,
				 duration_of((int64_t)webp->elapsed_ms - before), .icc = webp->icc};
	return true;
}

static bool webp_rewind(struct source *source, struct error *error G_GNUC_UNUSED)
{
	struct webp *webp = (struct webp *)source;
	WebPAnimDecoderReset(webp->decoder);
	webp->elapsed_ms = 0;
	return true;
}

static struct extent webp_measure(struct source *source)
{
	struct extent extent = {0};
	WebPIterator frame;
	for (bool more = WebPDemuxGetFrame(
		     WebPAnimDecoderGetDemuxer(((struct webp *)source)->decoder), 1, &frame);
	     more; more = WebPDemuxNextFrame(&frame))
		extent = (struct extent){extent.end,
					 MIN(extent.end + duration_of(frame.duration), NEVER / 8)};
	WebPDemuxReleaseIterator(&frame);
	return extent;
}

static void webp_describe(struct source *source G_GNUC_UNUSED, struct video_format *format)
{
	g_strlcpy(format->decoder, "libwebp", sizeof format->decoder);
}

static void webp_close(struct source *source)
{
	struct webp *webp = (struct webp *)source;
	av_buffer_unref(&webp->icc);
	av_frame_free(&webp->frame);
	WebPAnimDecoderDelete(webp->decoder);
	g_mapped_file_unref(webp->mapping);
	g_free(webp);
}

static AVBufferRef *read_profile(const WebPAnimDecoder *decoder)
{
	WebPChunkIterator found;
	if (!WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder), "ICCP", 1, &found))
		return NULL;
	AVBufferRef *icc = bytes_copy(found.chunk.bytes, found.chunk.size);
	WebPDemuxReleaseChunkIterator(&found);
	return icc;
}

struct source *webp_open(int file, struct error *error)
{
	g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(file, false, NULL);
	WebPAnimDecoder *decoder = NULL;
	if (mapping)
		decoder = WebPAnimDecoderNew(
			&(WebPData){(const uint8_t *)g_mapped_file_get_contents(mapping),
				    g_mapped_file_get_length(mapping)},
			NULL);
	WebPAnimInfo info;
	if (!decoder || !WebPAnimDecoderGetInfo(decoder, &info)) {
		error_set(error, "this WebP file is damaged, cut short or too large");
		return NULL;
	}
	struct webp *webp = g_new(struct webp, 1);
	*webp = (struct webp){
		{webp_read, webp_rewind, NULL, NULL, webp_measure, webp_describe, webp_close},
		g_steal_pointer(&mapping),
		decoder,
		av_frame_alloc(),
		read_profile(decoder)};
	webp->frame->format = AV_PIX_FMT_RGBA;
	webp->frame->width = (int)info.canvas_width;
	webp->frame->height = (int)info.canvas_height;
	webp->frame->linesize[0] = 4 * webp->frame->width;
	return &webp->source;
}
