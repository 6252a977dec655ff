/* The file is cut into cues here, because FFmpeg's demuxers pass over a mistyped one, or stop at
 * it, without a word. */
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/subtitles.h"

#define TIME "(?:([0-9]{1,4}):)?([0-5]?[0-9]):([0-5]?[0-9])(?:[,.]([0-9]{1,3}))?"
/* WebVTT's `line` counts from the top, unless it is negative. */
#define NEAR_THE_TOP "(?:.*(\\bline:(?:[0-9]|[0-4]?[0-9](?:\\.[0-9]+)?%)(?:[ \t,]|$)))?"

enum { START = 1, END = 5, TOP = 9 };

struct cutter {
	struct script *script;
	AVCodecContext *codec;
	GRegex *timing;
	char **lines;
};

static int64_t time_in(const GMatchInfo *match, int group)
{
	int64_t seconds = 0;
	for (int i = 0; i < 3; i++) {
		g_autofree char *part = g_match_info_fetch(match, group + i);
		seconds = seconds * 60 + g_ascii_strtoll(part, NULL, 10);
	}
	g_autofree char *digits = g_match_info_fetch(match, group + 3);
	g_autofree char *fraction = g_strconcat("0.", digits, NULL);
	return seconds * SECOND + clock_from_seconds(g_ascii_strtod(fraction, NULL));
}

static bool is_timing(const struct cutter *cutter, int line)
{
	return cutter->lines[line] && g_regex_match(cutter->timing, cutter->lines[line], 0, NULL);
}

static bool is_number(const char *text)
{
	return !text[strspn(text, G_CSET_DIGITS)];
}

/* Rolling captions, such as YouTube's, hold the place of their upper line with a space. */
static bool is_padding(const char *text)
{
	return *text && !text[strspn(text, " \t")];
}

/* Where a block ends. The blank line before the next cue is often forgotten. */
static int end_of(const struct cutter *cutter, int line)
{
	char **lines = cutter->lines;
	while (lines[line] && *lines[line] && !is_timing(cutter, line) &&
	       !(is_number(lines[line]) && is_timing(cutter, line + 1)))
		line++;
	return line;
}

/* Each returns the line after what it has read. */
static int read_cue(const struct cutter *cutter, int line)
{
	g_autoptr(GMatchInfo) match = NULL;
	g_regex_match(cutter->timing, cutter->lines[line], 0, &match);
	struct cue cue = {time_in(match, START), time_in(match, END),
			  .top = g_match_info_get_match_count(match) > TOP};
	int first = line + 1 + (cutter->lines[line + 1] && is_padding(cutter->lines[line + 1]));
	int end = end_of(cutter, first);
	char *after = g_steal_pointer(&cutter->lines[end]);
	g_autofree char *text = g_strjoinv("\n", cutter->lines + first);
	cutter->lines[end] = after;

	AVPacket *packet = av_packet_alloc();
	av_new_packet(packet, (int)strlen(text));
	memcpy(packet->data, text, packet->size);
	if (cue.end <= cue.start)
		script_fault(cutter->script, line + 1, "this cue does not end after it begins");
	else if (!script_add(cutter->script, cutter->codec, packet, cue))
		script_fault(cutter->script, first + 1, "this cue's text cannot be read");
	av_packet_free(&packet);
	return end;
}

static int pass_block(const struct cutter *cutter, int line)
{
	char **lines = cutter->lines;
	int end = end_of(cutter, line + 1);
	bool is_name = end == line + 1 && is_timing(cutter, end);
	if (is_name || g_regex_match_simple("^(WEBVTT|NOTE|STYLE|REGION)\\b", lines[line], 0, 0))
		return end;
	line += is_number(lines[line]) && end > line + 1;
	script_fault(
		cutter->script, line + 1,
		"a cue begins with its times, as in 00:01:02,500 --> 00:01:04,000, not \"%.60s\"",
		lines[line]);
	return end;
}

static void cut(struct script *script, const char *text, AVCodecContext *codec)
{
	g_autoptr(GRegex) timing = g_regex_new(
		"^" TIME "[ \t]*-->[ \t]*" TIME "(?![0-9:,.])" NEAR_THE_TOP, G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
	const struct cutter cutter = {script, codec, timing, lines};
	for (int line = 0; lines[line]; line++)
		if (!(line > 0 && is_padding(lines[line]) && is_timing(&cutter, line - 1)))
			g_strstrip(lines[line]);
	for (int line = 0; lines[line] && !script_is_full(script);)
		line = !*lines[line]              ? line + 1
		       : is_timing(&cutter, line) ? read_cue(&cutter, line)
						  : pass_block(&cutter, line);
}

bool subtitles_read_file(struct script *script, int file, struct error *error)
{
	off_t length = lseek(file, 0, SEEK_END);
	if (length > SUBTITLES_MOST_BYTES)
		return error_set(error, "it is larger than the limit of %d MiB",
				 SUBTITLES_MOST_BYTES >> 20);
	size_t size = MAX(length, 0);
	g_autofree char *text = g_malloc0(size + 1);
	if (pread(file, text, size, 0) != length)
		return error_set(error, "%m");
	text_from_utf16(&text, &size);
	script->header->track_count = 1;
	int bad_line = text_unify(text, size);
	if (bad_line) {
		script_fault(script, bad_line, TEXT_NOT_UTF8);
		return true;
	}
	const AVCodecParameters kind = {AVMEDIA_TYPE_SUBTITLE, g_str_has_prefix(text, "WEBVTT")
								       ? AV_CODEC_ID_WEBVTT
								       : AV_CODEC_ID_SUBRIP};
	AVCodecContext *codec = decoder_open(&kind, (AVRational){1, 1000}, error);
	if (!codec)
		return false;
	cut(script, text, codec);
	avcodec_free_context(&codec);
	return script->cues->len || strstr(text, "-->") ||
	       error_set(error, "it holds no cues; subtitles must be SRT or WebVTT");
}
