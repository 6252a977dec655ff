#include "programs/vitrine-video/grader.h"

#include <libavutil/pixdesc.h>
#include <math.h>
#include <zimg.h>

#include "base/hdr.h"

enum {
	RUN = 320, /* samples at a time: they stay in the cache, and usual widths are multiples */
	ALIGNMENT = 64,
	LUMA_LEVELS = 1 << 10,
	SPARE_BITS = 4, /* of a graded sample, beyond eight */
	MOST_BANDS = 4,
};

/* A sample is `zero` and so many times `span`. zimg could see to that, but not in ARM's vectors. */
struct levels {
	float zero, span;
};

/* One thread's rows of a frame, and its room to work. Loops over these arrays have a fixed length,
 * so that compilers vectorise them. */
struct band {
	_Alignas(ALIGNMENT) float signal[3][RUN], light[3][RUN];
	uint16_t given[3][RUN];
	int16_t graded[3][RUN];
	/* For NV12: two rows of luma; and once they are graded, the chroma that they share. */
	uint16_t given_rows[2][2 * RUN];
	int16_t rows[3][2 * RUN], mean_greys[RUN];
	uint8_t bytes[3][2 * RUN];
	void *scratch; /* zimg's */
	const AVFrame *from;
	AVFrame *to;
	int top, bottom;
};

struct grader {
	struct band bands[MOST_BANDS];
	struct colour from, to;
	struct levels given_levels[3], graded_levels[3];
	zimg_filter_graph *to_light, *from_light;
	int16_t greys[LUMA_LEVELS]; /* for NV12: what becomes of each luma when it has no colour */
	GThreadPool *threads;
	GAsyncQueue *finished; /* bands */
};

/* FFmpeg and zimg both number these as ITU-T H.273 does. */
static zimg_image_format describe_run(struct colour colour)
{
	zimg_image_format format;
	zimg_image_format_default(&format, ZIMG_API_VERSION);
	format.width = RUN;
	format.height = 1;
	format.pixel_type = ZIMG_PIXEL_FLOAT;
	format.color_family = colour.matrix == AVCOL_SPC_RGB ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
	format.matrix_coefficients = (zimg_matrix_coefficients_e)colour.matrix;
	format.transfer_characteristics = (zimg_transfer_characteristics_e)colour.transfer;
	format.color_primaries = (zimg_color_primaries_e)colour.primaries;
	return format;
}

static struct levels levels_of(struct colour colour, int channel, int depth)
{
	bool chroma = channel > 0 && colour.matrix != AVCOL_SPC_RGB;
	float step = (float)(1 << (depth - 8));
	if (colour.full_range)
		return (struct levels){chroma ? 128 * step : 0, 256 * step - 1};
	return (struct levels){(chroma ? 128 : 16) * step, (chroma ? 224 : 219) * step};
}

static zimg_filter_graph *build(struct colour source, struct colour target, size_t *scratch)
{
	const zimg_image_format from = describe_run(source), to = describe_run(target);
	zimg_graph_builder_params params;
	zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
	params.nominal_peak_luminance = HDR_WHITE;
	params.allow_approximate_gamma = true; /* tables, in place of powf() */
	zimg_filter_graph *graph = zimg_filter_graph_build(&from, &to, &params);
	size_t size = 0;
	if (graph)
		zimg_filter_graph_get_tmp_size(graph, &size);
	*scratch = MAX(*scratch, size);
	return graph;
}

static void process(const zimg_filter_graph *graph, float from[3][RUN], float to[3][RUN],
		    void *scratch)
{
	zimg_image_buffer_const source = {ZIMG_API_VERSION};
	zimg_image_buffer target = {ZIMG_API_VERSION};
	for (size_t i = 0; i < 3; i++) {
		source.plane[i].data = from[i];
		target.plane[i].data = to[i];
		source.plane[i].mask = target.plane[i].mask = ZIMG_BUFFER_MAX;
	}
	zimg_filter_graph_process(graph, &source, &target, scratch, NULL, NULL, NULL, NULL);
}

static void fit_light(float light[3][RUN], float peak)
{
	float bend = hdr_bend(peak);
	for (int i = 0; i < RUN; i++) {
		float factor = hdr_factor(MAX(MAX(light[0][i], light[1][i]), light[2][i]), bend);
		light[0][i] *= factor;
		light[1][i] *= factor;
		light[2][i] *= factor;
	}
	for (int channel = 0; channel < 3; channel++)
		for (int i = 0; i < RUN; i++) /* to 0..1, in a form that compilers vectorise */
			light[channel][i] =
				(fabsf(light[channel][i]) - fabsf(light[channel][i] - 1) + 1) / 2;
}

/* From `given` to `graded`. */
static void grade(const struct grader *grader, struct band *band)
{
	for (int channel = 0; channel < 3; channel++) {
		float zero = grader->given_levels[channel].zero;
		float step = 1 / grader->given_levels[channel].span;
		for (int i = 0; i < RUN; i++)
			band->signal[channel][i] = (band->given[channel][i] - zero) * step;
	}
	process(grader->to_light, band->signal, band->light, band->scratch);
	fit_light(band->light, grader->from.peak);
	process(grader->from_light, band->light, band->signal, band->scratch);
	for (int channel = 0; channel < 3; channel++) {
		float zero = grader->graded_levels[channel].zero + 0.5f;
		float span = grader->graded_levels[channel].span;
		for (int i = 0; i < RUN; i++)
			band->graded[channel][i] =
				(int16_t)(band->signal[channel][i] * span + zero);
	}
}

static void grade_greys(struct grader *grader)
{
	struct band *band = grader->bands;
	for (int start = 0; start < LUMA_LEVELS; start += RUN) {
		for (int i = 0; i < RUN; i++) {
			band->given[0][i] = MIN(start + i, LUMA_LEVELS - 1);
			band->given[1][i] = band->given[2][i] = LUMA_LEVELS / 2;
		}
		grade(grader, band);
		for (int i = 0; i < MIN(RUN, LUMA_LEVELS - start); i++)
			grader->greys[start + i] = band->graded[0][i];
	}
}

static void add(int16_t pair[2], int left, int right)
{
	pair[0] = (int16_t)(pair[0] + left);
	pair[1] = (int16_t)(pair[1] + right);
}

/* Four pixels have one chroma, so only their mean is graded in full, at a quarter of the cost.
 * Each then differs from it as a grey of its own luma would. */
static void grade_rows(const struct grader *grader, struct band *band)
{
	for (int y = 0; y < 2; y++)
		for (int x = 0; x < 2 * RUN; x++)
			band->given_rows[y][x] = MIN(band->given_rows[y][x], LUMA_LEVELS - 1);
	for (size_t i = 0; i < RUN; i++)
		band->given[0][i] =
			(uint16_t)(band->given_rows[0][2 * i] + band->given_rows[0][2 * i + 1] +
				   band->given_rows[1][2 * i] + band->given_rows[1][2 * i + 1] +
				   2) /
			4;
	grade(grader, band);
	const int16_t *greys = grader->greys;
	for (size_t i = 0; i < RUN; i++) {
		band->mean_greys[i] = greys[band->given[0][i]];
		band->rows[0][2 * i] = greys[band->given_rows[0][2 * i]];
		band->rows[0][2 * i + 1] = greys[band->given_rows[0][2 * i + 1]];
		band->rows[1][2 * i] = greys[band->given_rows[1][2 * i]];
		band->rows[1][2 * i + 1] = greys[band->given_rows[1][2 * i + 1]];
	}
	/* The spare bits of luma are dithered, or skies would show bands; chroma's are rounded. */
	for (size_t i = 0; i < RUN; i++) {
		int shift = band->graded[0][i] - band->mean_greys[i];
		add(&band->rows[0][2 * i], shift + 2, shift + 10);
		add(&band->rows[1][2 * i], shift + 14, shift + 6);
		band->rows[2][2 * i] = (int16_t)(band->graded[1][i] + 8);
		band->rows[2][2 * i + 1] = (int16_t)(band->graded[2][i] + 8);
	}
	for (int row = 0; row < 3; row++) {
		for (int x = 0; x < 2 * RUN; x++) {
			int16_t sample = (int16_t)(band->rows[row][x] >> SPARE_BITS);
			sample = MAX(sample, 0);
			band->bytes[row][x] = (uint8_t)MIN(sample, UINT8_MAX);
		}
	}
}

static const uint16_t *words_at(const AVFrame *frame, int plane, int x, int y)
{
	return (const uint16_t *)(const void *)(frame->data[plane] +
						(ptrdiff_t)y * frame->linesize[plane]) +
	       x;
}

static uint8_t *bytes_at(const AVFrame *frame, int plane, int x, int y)
{
	return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane] + x;
}

static void band_to_nv12(const struct grader *grader, struct band *band)
{
	const AVFrame *from = band->from;
	for (int y = band->top; y < band->bottom; y += 2) {
		const int rows[2] = {y, MIN(y + 1, from->height - 1)};
		for (int x = 0; x < from->width; x += 2 * RUN) {
			size_t width = MIN(from->width - x, 2 * RUN), pairs = (width + 1) / 2;
			for (int i = 0; i < 2; i++) {
				memcpy(band->given_rows[i], words_at(from, 0, x, rows[i]),
				       2 * width);
				band->given_rows[i][2 * pairs - 1] = band->given_rows[i][width - 1];
				memcpy(band->given[1 + i], words_at(from, 1 + i, x / 2, y / 2),
				       2 * pairs);
			}
			grade_rows(grader, band);
			for (int i = 0; i < 2; i++)
				memcpy(bytes_at(band->to, 0, x, rows[i]), band->bytes[i], width);
			memcpy(bytes_at(band->to, 1, x, y / 2), band->bytes[2], 2 * pairs);
		}
	}
}

static void band_to_rgba(const struct grader *grader, struct band *band)
{
	const AVFrame *from = band->from;
	const AVComponentDescriptor *channels = av_pix_fmt_desc_get(from->format)->comp;
	for (int y = band->top; y < band->bottom; y++) {
		for (int x = 0; x < from->width; x += RUN) {
			size_t width = MIN(from->width - x, RUN);
			for (int i = 0; i < 3; i++)
				memcpy(band->given[i], words_at(from, channels[i].plane, x, y),
				       2 * width);
			grade(grader, band);
			const uint16_t *alpha = words_at(from, 3, x, y);
			uint8_t *pixel = bytes_at(band->to, 0, 4 * x, y);
			for (size_t i = 0; i < width; i++, pixel += 4) {
				pixel[0] = (uint8_t)band->graded[0][i];
				pixel[1] = (uint8_t)band->graded[1][i];
				pixel[2] = (uint8_t)band->graded[2][i];
				pixel[3] = alpha[i] >> 8;
			}
		}
	}
}

static void grade_band(void *band, void *data)
{
	const struct grader *grader = data;
	(grader->to.matrix == AVCOL_SPC_RGB ? band_to_rgba : band_to_nv12)(grader, band);
	g_async_queue_push(grader->finished, band);
}

void grader_destroy(struct grader *grader)
{
	if (!grader)
		return;
	g_thread_pool_free(grader->threads, false, true);
	g_async_queue_unref(grader->finished);
	zimg_filter_graph_free(grader->to_light);
	zimg_filter_graph_free(grader->from_light);
	for (int i = 0; i < MOST_BANDS; i++)
		g_aligned_free(grader->bands[i].scratch);
	g_aligned_free(grader);
}

static struct grader *grader_create(struct colour from, struct colour to)
{
	static const struct colour light = {AVCOL_SPC_RGB, AVCOL_PRI_BT709, AVCOL_TRC_LINEAR};
	struct grader *grader = g_aligned_alloc0(1, sizeof *grader, ALIGNMENT);
	size_t scratch = ALIGNMENT;
	bool rgba = to.matrix == AVCOL_SPC_RGB;
	grader->from = from;
	grader->to = to;
	grader->threads = g_thread_pool_new(grade_band, grader, MOST_BANDS - 1, false, NULL);
	grader->finished = g_async_queue_new();
	grader->to_light = build(from, light, &scratch);
	grader->from_light = build(light, to, &scratch);
	if (!grader->to_light || !grader->from_light) {
		grader_destroy(grader);
		return NULL;
	}
	for (int i = 0; i < 3; i++) {
		grader->given_levels[i] = levels_of(from, i, rgba ? 16 : 10);
		grader->graded_levels[i] = levels_of(to, i, rgba ? 8 : 8 + SPARE_BITS);
	}
	for (int i = 0; i < MOST_BANDS; i++)
		grader->bands[i].scratch = g_aligned_alloc(1, scratch, ALIGNMENT);
	if (!rgba)
		grade_greys(grader);
	return grader;
}

static bool colour_equal(struct colour a, struct colour b)
{
	return a.matrix == b.matrix && a.primaries == b.primaries && a.transfer == b.transfer &&
	       a.full_range == b.full_range && a.peak == b.peak;
}

bool grader_run(struct grader **kept, struct colour colour, const AVFrame *from, AVFrame *to)
{
	bool rgba = to->format == AV_PIX_FMT_RGBA, srgb = colour.transfer == AVCOL_TRC_IEC61966_2_1;
	const struct colour shown = {rgba ? AVCOL_SPC_RGB : to->colorspace, AVCOL_PRI_BT709,
				     srgb ? colour.transfer : AVCOL_TRC_BT709,
				     rgba || to->color_range == AVCOL_RANGE_JPEG};
	if (*kept && !(colour_equal((*kept)->from, colour) && colour_equal((*kept)->to, shown)))
		g_clear_pointer(kept, grader_destroy);
	struct grader *grader = *kept = *kept ?: grader_create(colour, shown);
	if (!grader)
		return false;
	int count = MIN((int)g_get_num_processors(), MOST_BANDS);
	int rows = 2 * (from->height / (2 * count) + 1);
	for (int i = count - 1; i >= 0; i--) {
		struct band *band = &grader->bands[i];
		band->from = from;
		band->to = to;
		band->top = i * rows;
		band->bottom = MIN(band->top + rows, from->height);
		if (i > 0)
			g_thread_pool_push(grader->threads, band, NULL);
		else
			grade_band(band, grader);
	}
	while (count-- > 0)
		g_async_queue_pop(grader->finished);
	return true;
}
