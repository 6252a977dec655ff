#include "cli/decoding.h"

#include <math.h>

/* Of four cores, one is left to the player. */
enum { CORES = 3 };
#define USUAL_BITS_A_PIXEL 0.1

/* The arm64 instructions of FFmpeg 7.1's decoders, fitted to clips of two kinds at two rates. The
 * last stands for any other, and is among the cheapest so that none is blamed unfairly. */
static const struct codec {
	const char *name; /* a part of its decoder's */
	double a_pixel, a_bit;
	int cores;
} codecs[] = {
	{"h264", 15.7, 101, CORES}, {"hevc", 25.9, 130, CORES}, {"vp9", 14, 113, CORES},
	{"vp8", 9.6, 60, CORES},    {"av1", 29.2, 144, CORES},  {"prores", 52.2, 11.9, CORES},
	{"mjpeg", 9.2, 7.3, 1},     {"gif", 25.9, 9.1, 1},      {"mpeg2", 3.3, 11.7, CORES},
	{"", 5.7, 11.6, CORES},
};

static double number_of(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

struct clip_facts clip_facts_of(const json_t *video)
{
	struct clip_facts clip = {.width = (int)number_of(video, "width"),
				  .height = (int)number_of(video, "height"),
				  .bit_rate = number_of(video, "kilobits") * 1000};
	g_strlcpy(clip.decoder, json_string_value(json_object_get(video, "decoder")) ?: "",
		  sizeof clip.decoder);
	/* On average, half of the last frame's time has passed. */
	double frames = number_of(video, "frames_shown") + number_of(video, "frames_dropped") - 0.5;
	if (frames > 1 && number_of(video, "position") > 0)
		clip.fps = round(frames / number_of(video, "position"));
	return clip;
}

double decoding_rate(const struct clip_facts *clip, const struct board *board)
{
	const struct codec *codec = codecs;
	while (!strstr(clip->decoder, codec->name))
		codec++;
	double pixels = (double)clip->width * clip->height;
	double bits = clip->bit_rate ? clip->bit_rate / clip->fps : pixels * USUAL_BITS_A_PIXEL;
	return codec->cores * board->core_rate / (pixels * codec->a_pixel + bits * codec->a_bit);
}

bool decoding_has_hardware(const struct clip_facts *clip, const struct board *board)
{
	double pixels = (double)clip->width * clip->height;
	if (g_str_equal(clip->decoder, "h264"))
		return pixels <= 1920 * 1080 && pixels * clip->fps <= board->hardware_h264;
	return g_str_equal(clip->decoder, "hevc") && pixels * clip->fps <= board->hardware_hevc;
}

struct clip_facts decoding_fit(const struct clip_facts *clip, const struct board *board)
{
	static const struct {
		int long_side, fps;
	} forms[] = {{1920, 60}, {1920, 30}, {1280, 60}, {1280, 30}};
	struct clip_facts fit = {"h264"};
	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		double scale = fmin((double)forms[i].long_side / MAX(clip->width, clip->height), 1);
		fit.width = 2 * MAX((int)lround(clip->width * scale / 2), 1);
		fit.height = 2 * MAX((int)lround(clip->height * scale / 2), 1);
		/* Leaving out every other frame keeps motion even. */
		fit.fps = round(clip->fps / ceil(clip->fps / forms[i].fps));
		fit.bit_rate =
			1e6 * ceil(fit.width * fit.height * fit.fps * USUAL_BITS_A_PIXEL / 1e6);
		if (decoding_rate(&fit, board) >= fit.fps)
			break;
	}
	return fit;
}
