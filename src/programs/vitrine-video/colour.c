#include "programs/vitrine-video/colour.h"

#include <libavutil/pixdesc.h>
#include <math.h>
#include <zimg.h>

#include "base/hdr.h"

enum {
	RUN = 320, /* samples at a time: they stay in the cache, and the usual widths are multiples
		    */
	ALIGNMENT = 64,
	LUMA_LEVELS = 1 << 10,
	SPARE_BITS = 4, /* of a graded sample, beyond eight */
};

struct grader {
	_Alignas(ALIGNMENT) uint16_t given[3][RUN], graded[3][RUN];
	_Alignas(ALIGNMENT) float light[3][RUN];
	struct colour from, to;
	zimg_filter_graph *to_light, *from_light;
	void *scratch;
	int16_t greys[LUMA_LEVELS]; /* for NV12: what becomes of each luma when it has no colour */
};

static bool is_hdr(enum AVColorTransferCharacteristic transfer)
{
	return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

/* The curves of ordinary video all mean "as the screen has it". */
static enum AVColorTransferCharacteristic transfer_of(const AVFrame *frame)
{
	switch (frame->color_trc) {
	case AVCOL_TRC_SMPTE2084:
	case AVCOL_TRC_ARIB_STD_B67:
	case AVCOL_TRC_LINEAR:
	case AVCOL_TRC_LOG:
	case AVCOL_TRC_LOG_SQRT:
	case AVCOL_TRC_IEC61966_2_1:
		return frame->color_trc;
	default:
		return AVCOL_TRC_BT709;
	}
}

/* Those of standard definition are so near to BT.709's that no player converts them. */
static enum AVColorPrimaries primaries_of(const AVFrame *frame)
{
	switch (frame->color_primaries) {
	case AVCOL_PRI_BT2020:
	case AVCOL_PRI_SMPTE428:
	case AVCOL_PRI_SMPTE431:
	case AVCOL_PRI_SMPTE432:
	case AVCOL_PRI_BT470M:
	case AVCOL_PRI_FILM:
		return frame->color_primaries;
	case AVCOL_PRI_UNSPECIFIED:
		return is_hdr(frame->color_trc) ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
	default:
		return AVCOL_PRI_BT709;
	}
}

/* A clip that does not say is taken by its gamut, and then its size: high definition has a matrix
 * of its own. */
static enum AVColorSpace matrix_of(const AVFrame *frame, const AVPixFmtDescriptor *pixels)
{
	if (pixels->flags & AV_PIX_FMT_FLAG_RGB ||
	    (pixels->nb_components < 3 && !(pixels->flags & AV_PIX_FMT_FLAG_HWACCEL)))
		return AVCOL_SPC_RGB;
	switch (frame->colorspace) {
	case AVCOL_SPC_FCC:
	case AVCOL_SPC_BT470BG:
	case AVCOL_SPC_SMPTE170M:
		return AVCOL_SPC_SMPTE170M;
	case AVCOL_SPC_BT709:
	case AVCOL_SPC_SMPTE240M:
	case AVCOL_SPC_YCGCO:
	case AVCOL_SPC_BT2020_NCL:
	case AVCOL_SPC_BT2020_CL:
	case AVCOL_SPC_CHROMA_DERIVED_NCL:
	case AVCOL_SPC_CHROMA_DERIVED_CL:
		return frame->colorspace;
	default:
		break;
	}
	if (primaries_of(frame) == AVCOL_PRI_BT2020)
		return frame->colorspace == AVCOL_SPC_ICTCP && is_hdr(frame->color_trc)
			       ? AVCOL_SPC_ICTCP
			       : AVCOL_SPC_BT2020_NCL;
	return MAX(frame->width, frame->height) >= 1280 || MIN(frame->width, frame->height) > 576
		       ? AVCOL_SPC_BT709
		       : AVCOL_SPC_SMPTE170M;
}

struct colour colour_of(const struct picture *picture)
{
	const AVFrame *frame = picture->frame;
	const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
	/* HLG is relative to the screen, whatever it was mastered on. */
	float nits = frame->color_trc == AVCOL_TRC_SMPTE2084 && picture->peak > 0
			     ? CLAMP(picture->peak, HDR_WHITE, HDR_HIGHEST_PEAK)
			     : HDR_USUAL_PEAK;
	struct colour colour = {
		matrix_of(frame, pixels),
		primaries_of(frame),
		transfer_of(frame),
		frame->color_range == AVCOL_RANGE_JPEG || g_str_has_prefix(pixels->name, "yuvj"),
		is_hdr(frame->color_trc) ? nits / HDR_WHITE : 1,
	};
	/* swscale makes sRGB of a cinema's XYZ. */
	if (g_str_has_prefix(pixels->name, "xyz"))
		return (struct colour){AVCOL_SPC_RGB, AVCOL_PRI_BT709, AVCOL_TRC_BT709, true, 1};
	return colour;
}

bool colour_is_plain(struct colour colour)
{
	return colour.primaries == AVCOL_PRI_BT709 &&
	       (colour.transfer == AVCOL_TRC_BT709 || colour.transfer == AVCOL_TRC_IEC61966_2_1) &&
	       (colour.matrix == AVCOL_SPC_RGB || colour.matrix == AVCOL_SPC_BT709 ||
		colour.matrix == AVCOL_SPC_SMPTE170M || colour.matrix == AVCOL_SPC_BT2020_NCL);
}

const char *colour_unknown_in(const AVFrame *frame)
{
	const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
	if (frame->color_trc == AVCOL_TRC_SMPTE428 && !g_str_has_prefix(pixels->name, "xyz"))
		return av_color_transfer_name(frame->color_trc);
	bool rare = frame->colorspace >= AVCOL_SPC_SMPTE2085;
	return rare && matrix_of(frame, pixels) != frame->colorspace
		       ? av_color_space_name(frame->colorspace)
		       : NULL;
}

/* FFmpeg and zimg both number these as ITU-T H.273 does. With no depth, samples are floats. */
static zimg_image_format describe_run(struct colour colour, unsigned depth)
{
	zimg_image_format format;
	zimg_image_format_default(&format, ZIMG_API_VERSION);
	format.width = RUN;
	format.height = 1;
	format.pixel_type = depth ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_FLOAT;
	format.depth = depth;
	format.color_family = colour.matrix == AVCOL_SPC_RGB ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
	format.matrix_coefficients = (zimg_matrix_coefficients_e)colour.matrix;
	format.transfer_characteristics = (zimg_transfer_characteristics_e)colour.transfer;
	format.color_primaries = (zimg_color_primaries_e)colour.primaries;
	format.pixel_range = colour.full_range ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
	return format;
}

static zimg_filter_graph *build(zimg_image_format from, zimg_image_format to, size_t *scratch)
{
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

static void process(const struct grader *grader, const zimg_filter_graph *graph, const void *from,
		    size_t from_row, void *to, size_t to_row)
{
	zimg_image_buffer_const source = {ZIMG_API_VERSION};
	zimg_image_buffer target = {ZIMG_API_VERSION};
	for (size_t i = 0; i < 3; i++) {
		source.plane[i].data = (const char *)from + i * from_row;
		target.plane[i].data = (char *)to + i * to_row;
		source.plane[i].mask = target.plane[i].mask = ZIMG_BUFFER_MAX;
	}
	zimg_filter_graph_process(graph, &source, &target, grader->scratch, NULL, NULL, NULL, NULL);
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
static void grade(struct grader *grader)
{
	process(grader, grader->to_light, grader->given, sizeof grader->given[0], grader->light,
		sizeof grader->light[0]);
	fit_light(grader->light, grader->from.peak);
	process(grader, grader->from_light, grader->light, sizeof grader->light[0], grader->graded,
		sizeof grader->graded[0]);
}

static void grade_greys(struct grader *grader)
{
	for (int start = 0; start < LUMA_LEVELS; start += RUN) {
		for (int i = 0; i < RUN; i++) {
			grader->given[0][i] = MIN(start + i, LUMA_LEVELS - 1);
			grader->given[1][i] = grader->given[2][i] = LUMA_LEVELS / 2;
		}
		grade(grader);
		for (int i = 0; i < MIN(RUN, LUMA_LEVELS - start); i++)
			grader->greys[start + i] = (int16_t)grader->graded[0][i];
	}
}

void grader_destroy(struct grader *grader)
{
	if (!grader)
		return;
	zimg_filter_graph_free(grader->to_light);
	zimg_filter_graph_free(grader->from_light);
	g_aligned_free(grader->scratch);
	g_aligned_free(grader);
}

static bool colour_equal(struct colour a, struct colour b)
{
	return a.matrix == b.matrix && a.primaries == b.primaries && a.transfer == b.transfer &&
	       a.full_range == b.full_range && a.peak == b.peak;
}

static bool prepare(struct grader **kept, struct colour from, enum AVColorSpace matrix, bool full)
{
	static const struct colour light = {AVCOL_SPC_RGB, AVCOL_PRI_BT709, AVCOL_TRC_LINEAR, true};
	bool srgb = from.transfer == AVCOL_TRC_IEC61966_2_1, rgb = matrix == AVCOL_SPC_RGB;
	const struct colour to = {matrix, AVCOL_PRI_BT709, srgb ? from.transfer : AVCOL_TRC_BT709,
				  full};
	if (*kept && colour_equal((*kept)->from, from) && colour_equal((*kept)->to, to))
		return true;
	grader_destroy(*kept);
	struct grader *grader = *kept = g_aligned_alloc0(1, sizeof *grader, ALIGNMENT);
	size_t scratch = ALIGNMENT;
	grader->to_light =
		build(describe_run(from, rgb ? 16 : 10), describe_run(light, 0), &scratch);
	grader->from_light =
		build(describe_run(light, 0), describe_run(to, rgb ? 8 : 8 + SPARE_BITS), &scratch);
	if (!grader->to_light || !grader->from_light)
		return false;
	grader->from = from;
	grader->to = to;
	grader->scratch = g_aligned_alloc(1, scratch, ALIGNMENT);
	if (!rgb)
		grade_greys(grader);
	return true;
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

/* Two rows of luma, and the chroma that they share. Its loops have a fixed length, so that
 * compilers vectorise them. */
struct strip {
	uint16_t given[2][2 * RUN];
	int16_t luma[2][2 * RUN];
	int16_t shifts[RUN];
	uint8_t bytes[3][2 * RUN];
};

static uint8_t to_byte(int16_t sample)
{
	sample >>= SPARE_BITS;
	return CLAMP(sample, 0, UINT8_MAX);
}

/* Four pixels have one chroma, so only their mean is graded in full, at a quarter of the cost.
 * Each then differs from it as a grey of its own luma would. */
static void grade_strip(struct grader *restrict grader, struct strip *restrict strip)
{
	/* The spare bits are dithered, or skies would show bands. */
	static const int16_t dither[2][2] = {{2, 10}, {14, 6}};
	for (int y = 0; y < 2; y++)
		for (int x = 0; x < 2 * RUN; x++)
			strip->given[y][x] = MIN(strip->given[y][x], LUMA_LEVELS - 1);
	for (size_t i = 0; i < RUN; i++)
		grader->given[0][i] =
			(uint16_t)(strip->given[0][2 * i] + strip->given[0][2 * i + 1] +
				   strip->given[1][2 * i] + strip->given[1][2 * i + 1] + 2) /
			4;
	grade(grader);
	for (size_t i = 0; i < RUN; i++) {
		const int16_t *greys = grader->greys;
		strip->shifts[i] = (int16_t)(grader->graded[0][i] - greys[grader->given[0][i]]);
		strip->luma[0][2 * i] = greys[strip->given[0][2 * i]];
		strip->luma[0][2 * i + 1] = greys[strip->given[0][2 * i + 1]];
		strip->luma[1][2 * i] = greys[strip->given[1][2 * i]];
		strip->luma[1][2 * i + 1] = greys[strip->given[1][2 * i + 1]];
	}
	for (size_t i = 0; i < RUN; i++) {
		for (size_t x = 0; x < 2; x++) {
			for (int y = 0; y < 2; y++)
				strip->bytes[y][2 * i + x] =
					to_byte((int16_t)(strip->luma[y][2 * i + x] +
							  strip->shifts[i] + dither[y][x]));
			strip->bytes[2][2 * i + x] = to_byte(
				(int16_t)(grader->graded[1 + x][i] + (1 << SPARE_BITS) / 2));
		}
	}
}

bool grader_to_nv12(struct grader **grader, struct colour colour, const AVFrame *from, AVFrame *to)
{
	if (!prepare(grader, colour, to->colorspace, to->color_range == AVCOL_RANGE_JPEG))
		return false;
	struct strip strip = {0};
	for (int y = 0; y < from->height; y += 2) {
		const int rows[2] = {y, MIN(y + 1, from->height - 1)};
		for (int x = 0; x < from->width; x += 2 * RUN) {
			size_t width = MIN(from->width - x, 2 * RUN), pairs = (width + 1) / 2;
			for (int i = 0; i < 2; i++) {
				memcpy(strip.given[i], words_at(from, 0, x, rows[i]), 2 * width);
				strip.given[i][2 * pairs - 1] = strip.given[i][width - 1];
				memcpy((*grader)->given[1 + i], words_at(from, 1 + i, x / 2, y / 2),
				       2 * pairs);
			}
			grade_strip(*grader, &strip);
			for (int i = 0; i < 2; i++)
				memcpy(bytes_at(to, 0, x, rows[i]), strip.bytes[i], width);
			memcpy(bytes_at(to, 1, x, y / 2), strip.bytes[2], 2 * pairs);
		}
	}
	return true;
}

bool grader_to_rgba(struct grader **kept, struct colour colour, const AVFrame *from, AVFrame *to)
{
	if (!prepare(kept, colour, AVCOL_SPC_RGB, true))
		return false;
	struct grader *grader = *kept;
	const AVComponentDescriptor *channels = av_pix_fmt_desc_get(from->format)->comp;
	for (int y = 0; y < from->height; y++) {
		for (int x = 0; x < from->width; x += RUN) {
			size_t width = MIN(from->width - x, RUN);
			for (int i = 0; i < 3; i++)
				memcpy(grader->given[i], words_at(from, channels[i].plane, x, y),
				       2 * width);
			grade(grader);
			const uint16_t *alpha = words_at(from, 3, x, y);
			uint8_t *pixel = bytes_at(to, 0, 4 * x, y);
			for (size_t i = 0; i < width; i++, pixel += 4) {
				pixel[0] = (uint8_t)grader->graded[0][i];
				pixel[1] = (uint8_t)grader->graded[1][i];
				pixel[2] = (uint8_t)grader->graded[2][i];
				pixel[3] = alpha[i] >> 8;
			}
		}
	}
	return true;
}
