#include "cli/decoding.h"

#include <math.h>

#include "base/member.h"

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

/* Measured likewise, for each pixel that is shown. A single thread makes transparent
 * frames into RGB, and premultiplies them. */
enum { TO_DEINTERLACE = 7, TO_GRADE = 30, TO_RGB = 22, TO_PREMULTIPLY = 5 };

struct clip_facts clip_facts_of(const json_t *video)
{
	struct clip_facts clip = {.width = (int)member_number(video, "width"),
				  .height = (int)member_number(video, "height"),
				  .bit_rate = member_number(video, "kilobits") * 1000,
				  .deinterlaced = member_is_true(video, "deinterlaced"),
				  .graded = member_is_true(video, "graded"),
				  .transparent = member_is_true(video, "transparent")};
	g_strlcpy(clip.decoder, member_text(video, "decoder"), sizeof clip.decoder);
	const json_t *colour = json_object_get(video, "colour");
	clip.rgb = g_str_equal(member_text(colour, "matrix"), "gbr");
	g_snprintf(clip.colour, sizeof clip.colour, "color_primaries=%s:color_trc=%s:colorspace=%s",
		   member_text(colour, "primaries"), member_text(colour, "transfer"),
		   member_text(colour, "matrix"));
	/* On average, half of the last frame's time has passed. */
	double frames =
		member_number(video, "frames_shown") + member_number(video, "frames_dropped") - 0.5;
	if (frames > 1 && member_number(video, "position") > 0)
		clip.fps = round(frames / member_number(video, "position"));
	return clip;
}

static double cost_of_converting(const struct clip_facts *clip)
{
	return clip->deinterlaced * TO_DEINTERLACE + clip->graded * TO_GRADE;
}

double decoding_rate(const struct clip_facts *clip, const struct board *board)
{
	const struct codec *codec = codecs;
	while (!strstr(clip->decoder, codec->name))
		codec++;
	double pixels = (double)clip->width * clip->height;
	double bits = clip->bit_rate ? clip->bit_rate / clip->fps : pixels * USUAL_BITS_A_PIXEL;
	double decoding = pixels * codec->a_pixel / (1 + clip->deinterlaced) + bits * codec->a_bit;
	double alone = pixels * clip->transparent * (!clip->rgb * TO_RGB + TO_PREMULTIPLY);
	double shared = pixels * cost_of_converting(clip);
	return board->core_rate /
	       fmax(fmax(decoding / codec->cores, alone), (decoding + shared + alone) / CORES);
}

/* Whether a hardware decoder would take it, and leave the cores enough for its conversions. */
static bool suits_hardware(const struct clip_facts *clip, const struct board *board)
{
	double pixels = (double)clip->width * clip->height;
	double coded = pixels * clip->fps / (1 + clip->deinterlaced);
	if (pixels * clip->fps * cost_of_converting(clip) > CORES * board->core_rate)
		return false;
	if (g_str_equal(clip->decoder, "h264"))
		return pixels <= 1920 * 1080 && coded <= board->hardware_h264;
	return g_str_equal(clip->decoder, "hevc") && coded <= board->hardware_hevc;
}

/* The best form of it that the board is modelled to keep up with. */
static struct clip_facts fit_to(const struct clip_facts *clip, const struct board *board)
{
	static const struct {
		int long_side, fps;
	} forms[] = {{1920, 60}, {1920, 30}, {1280, 60}, {1280, 30}, {960, 30}};
	struct clip_facts fit = {"h264", .transparent = clip->transparent};
	if (fit.transparent)
		g_strlcpy(fit.decoder, "vp9", sizeof fit.decoder);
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

char *decoding_advise(const struct clip_facts *clip, const struct board *board, const char *file)
{
	struct clip_facts fit = fit_to(clip, board);
	double rate = decoding_rate(clip, board);
	g_autofree char *quoted = g_shell_quote(file);
	/* FFmpeg's own decoders of VP8 and VP9 would drop the transparency. */
	g_autofree char *reader = g_str_has_prefix(clip->decoder, "libvpx")
					  ? g_strdup_printf("-c:v %s ", clip->decoder)
					  : g_strdup("");
	/* As near to what the player does as FFmpeg's filters come. */
	g_autofree char *grading = g_strdup_printf(
		",setparams=%s,zscale=t=linear:p=bt709:npl=203,format=gbrapf32le,%szscale=t=bt709:m=bt709:r=tv",
		clip->colour,
		strstr(clip->colour, "smpte2084") || strstr(clip->colour, "arib")
			? "tonemap=mobius:0.5:0,"
			: "");
	return g_strdup_printf(
		"\"%s\" (%s, %dx%d, %.1f Mbit/s%s%s%s) is modelled to decode at %.*f of %.0f fps on a %s%s;"
		" convert it: ffmpeg %s-i %s -vf %sscale=%d:%d,setsar=1%s -r %.0f -c:v %s -b:v %.0fM -pix_fmt %s",
		file, clip->decoder, clip->width, clip->height, clip->bit_rate / 1e6,
		clip->deinterlaced ? ", interlaced" : "",
		clip->graded ? ", with colours to convert" : "",
		clip->transparent ? ", transparent" : "", rate < 2, rate, clip->fps, board->title,
		suits_hardware(clip, board) ? ", unless Raspberry Pi OS's hardware decoder takes it"
					    : "",
		reader, quoted, clip->deinterlaced ? "bwdif," : "", fit.width, fit.height,
		clip->graded ? grading : "", fit.fps, fit.transparent ? "libvpx-vp9" : "libx264",
		fit.bit_rate / 1e6,
		fit.transparent ? "yuva420p smaller.webm" : "yuv420p smaller.mp4");
}
