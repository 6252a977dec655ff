#include "programs/vitrine-video/fields.h"

#include <dlfcn.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/version.h>

#include "base/clock.h"

/* board/debian/rules finds the package to depend on from this name. */
#define LIBRARY "libavfilter.so." G_STRINGIFY(LIBAVFILTER_VERSION_MAJOR)
#define FUNCTIONS(X) \
	X(avfilter_get_by_name) \
	X(avfilter_graph_alloc) \
	X(avfilter_graph_config) \
	X(avfilter_graph_create_filter) \
	X(avfilter_graph_free) \
	X(avfilter_link) \
	X(av_buffersink_get_frame) \
	X(av_buffersrc_add_frame_flags)
#define DECLARE(name) typeof(name) *(name);
#define FIND(name) lavfi.name = dlsym(library, #name);

enum { MOST_THREADS = 4, HELD = 4 /* more frames than the filter holds */ };

static struct {
	FUNCTIONS(DECLARE)
} lavfi;

/* The filter's clock counts frames going in, and so fields coming out. */
struct fields {
	bool (*read)(void *data, struct picture *picture);
	void *data;
	AVFilterGraph *graph; /* from the first interlaced frame on */
	AVFilterContext *entry, *exit;
	int width, height, format; /* that it takes */
	struct {
		struct picture picture; /* whose frame is gone */
		bool interlaced;
	} held[HELD];
	int64_t fed, last_given;
	AVFrame *field;
	/* What to go on with, once the graph has been drained. */
	struct picture waiting;
	bool ended;
};

enum scan scan_of(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
	bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED;
	bool top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
	bool interlaced = frame->interlaced_frame, top_first = frame->top_field_first;
#endif
	return !interlaced ? SCAN_PROGRESSIVE : top_first ? SCAN_TOP_FIRST : SCAN_BOTTOM_FIRST;
}

/* Writers disagree on TB and BT; this is how FFmpeg itself writes and reads them. */
enum scan scan_of_order(enum AVFieldOrder order)
{
	return order == AV_FIELD_TT || order == AV_FIELD_TB   ? SCAN_TOP_FIRST
	       : order == AV_FIELD_BB || order == AV_FIELD_BT ? SCAN_BOTTOM_FIRST
							      : SCAN_PROGRESSIVE;
}

void scan_set(AVFrame *frame, enum scan scan)
{
#ifdef AV_FRAME_FLAG_INTERLACED
	frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
	frame->flags |= (scan != SCAN_PROGRESSIVE ? AV_FRAME_FLAG_INTERLACED : 0) |
			(scan == SCAN_TOP_FIRST ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
	frame->interlaced_frame = scan != SCAN_PROGRESSIVE;
	frame->top_field_first = scan == SCAN_TOP_FIRST;
#endif
}

bool fields_load(struct error *error)
{
	void *library = dlopen(LIBRARY, RTLD_LAZY);
	if (!library)
		return error_set(error, "deinterlacing: %s", dlerror());
	FUNCTIONS(FIND)
	return true;
}

struct fields *fields_create(bool (*read)(void *data, struct picture *picture), void *data)
{
	return g_memdup2(&(struct fields){read, data, .field = av_frame_alloc()},
			 sizeof(struct fields));
}

void fields_reset(struct fields *fields)
{
	if (!fields)
		return;
	lavfi.avfilter_graph_free(&fields->graph);
	fields->waiting.frame = NULL;
	fields->ended = false;
}

void fields_destroy(struct fields *fields)
{
	fields_reset(fields);
	if (fields)
		av_frame_free(&fields->field);
	g_free(fields);
}

/* NULL if it cannot be made, or cannot follow `before`. */
static AVFilterContext *add_filter(AVFilterGraph *graph, AVFilterContext *before, const char *name,
				   const char *options)
{
	AVFilterContext *filter = NULL;
	lavfi.avfilter_graph_create_filter(&filter, lavfi.avfilter_get_by_name(name), name, options,
					   NULL, graph);
	return filter && (!before || lavfi.avfilter_link(before, 0, filter, 0) >= 0) ? filter
										     : NULL;
}

/* It fails for a frame of very few rows. */
static bool open_graph(struct fields *fields, const AVFrame *frame)
{
	AVFilterGraph *graph = fields->graph = lavfi.avfilter_graph_alloc();
	graph->nb_threads = MIN((int)g_get_num_processors(), MOST_THREADS);
	g_autofree char *input = g_strdup_printf("video_size=%dx%d:pix_fmt=%d:time_base=1/25",
						 frame->width, frame->height, frame->format);
	fields->entry = add_filter(graph, NULL, "buffer", input);
	AVFilterContext *filter =
		add_filter(graph, fields->entry, "bwdif", "mode=send_field:deint=interlaced");
	fields->exit = add_filter(graph, filter, "buffersink", NULL);
	fields->width = frame->width;
	fields->height = frame->height;
	fields->format = frame->format;
	fields->fed = 0;
	fields->last_given = -1;
	if (!fields->entry || !filter || !fields->exit ||
	    lavfi.avfilter_graph_config(graph, NULL) < 0)
		lavfi.avfilter_graph_free(&fields->graph);
	return fields->graph != NULL;
}

static bool takes(const struct fields *fields, const AVFrame *frame)
{
	return frame->width == fields->width && frame->height == fields->height &&
	       frame->format == fields->format;
}

/* With no picture, it is drained. */
static void feed(struct fields *fields, const struct picture *picture)
{
	AVFrame *frame = picture ? picture->frame : NULL;
	if (picture) {
		fields->held[fields->fed % HELD].picture = *picture;
		fields->held[fields->fed % HELD].interlaced = scan_of(frame) != SCAN_PROGRESSIVE;
		frame->pts = fields->fed++;
	}
	if (lavfi.av_buffersrc_add_frame_flags(fields->entry, frame, AV_BUFFERSRC_FLAG_KEEP_REF) <
	    0)
		lavfi.avfilter_graph_free(&fields->graph);
}

/* A frame that was coded as two fields may claim the duration of only one, so the next frame's
 * time tells better, unless there is a gap. */
static int64_t duration_of(const struct fields *fields, int64_t number)
{
	const struct picture *own = &fields->held[number % HELD].picture;
	const struct picture *next = &fields->held[(number + 1) % HELD].picture;
	int64_t claimed = own->duration > 0 ? own->duration : SECOND / 25;
	bool known =
		number + 1 < fields->fed && own->time != AV_NOPTS_VALUE && next->time > own->time;
	return known && next->time - own->time < claimed * 5 / 2 ? next->time - own->time : claimed;
}

static struct picture give_field(struct fields *fields)
{
	int64_t number = MAX(fields->field->pts, 0) / 2;
	struct picture picture = fields->held[number % HELD].picture;
	picture.frame = fields->field;
	if (fields->held[number % HELD].interlaced) {
		picture.duration = duration_of(fields, number) / 2;
		if (number == fields->last_given && picture.time != AV_NOPTS_VALUE)
			picture.time += picture.duration;
	}
	fields->last_given = number;
	return picture;
}

/* False at the end. */
static bool read_next(struct fields *fields, struct picture *next)
{
	*next = fields->waiting;
	fields->waiting.frame = NULL;
	fields->ended = fields->ended || (!next->frame && !fields->read(fields->data, next));
	return !fields->ended;
}

bool fields_read(struct fields *fields, struct picture *picture)
{
	for (struct picture next;;) {
		av_frame_unref(fields->field);
		int result = fields->graph
				     ? lavfi.av_buffersink_get_frame(fields->exit, fields->field)
				     : AVERROR_EOF;
		if (result >= 0) {
			*picture = give_field(fields);
			return true;
		}
		if (result != AVERROR(EAGAIN))
			lavfi.avfilter_graph_free(&fields->graph);
		if (!read_next(fields, &next)) {
			if (!fields->graph)
				return false;
			feed(fields, NULL);
		} else if (fields->graph && !takes(fields, next.frame)) {
			fields->waiting = next;
			feed(fields, NULL);
		} else if (fields->graph || (scan_of(next.frame) != SCAN_PROGRESSIVE &&
					     open_graph(fields, next.frame))) {
			feed(fields, &next);
		} else {
			*picture = next;
			return true;
		}
	}
}
