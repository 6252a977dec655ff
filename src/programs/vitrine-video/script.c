#include "programs/vitrine-video/script.h"

#include <libxml/HTMLparser.h>

#include "base/clock.h"
#include "wire/blob.h"

enum { FIELDS_BEFORE_TEXT = 8 };
#define PLAIN_BACKSLASH "\\\u2060" /* as FFmpeg 7 writes one */
#define FLICKER (20 * MILLISECOND)

/* Every decoder answers with a line of an ASS script, which this turns into plain text. */
struct reading {
	struct cue *cue;
	GString *text;
	int italic_count;
	bool italic, drawing;
};

void script_init(struct script *script)
{
	*script = (struct script){g_array_new(false, false, sizeof(struct cue)), g_string_new(NULL),
				  g_new0(struct cues, 1)};
}

void script_finish(struct script *script)
{
	g_array_unref(script->cues);
	g_string_free(script->texts, true);
	g_free(script->header);
}

static void set_italic(struct reading *reading, bool italic)
{
	if (italic == reading->italic || reading->italic_count == CUE_ITALICS)
		return;
	reading->cue->italics[reading->italic_count][!italic] = MIN(reading->text->len, UINT16_MAX);
	reading->italic_count += !italic;
	reading->italic = italic;
}

static void obey(struct reading *reading, const char *tags, const char *end)
{
	for (const char *tag = tags; (tag = memchr(tag, '\\', end - tag)); tag++) {
		if (tag[1] == 'i' && !g_ascii_isalpha(tag[2]))
			set_italic(reading, tag[2] == '1');
		else if (tag[1] == 'p' && g_ascii_isdigit(tag[2]))
			reading->drawing = tag[2] != '0';
		else if (tag[1] == 'a' && tag[2] == 'n')
			reading->cue->top = tag[3] >= '7' && tag[3] <= '9';
	}
}

/* Appends what "&amp;" or "&#39;" stands for, and gives its last character; or else "&" itself. */
static const char *read_entity(GString *text, const char *ampersand)
{
	size_t length = strspn(ampersand + 1, "#" G_CSET_DIGITS G_CSET_A_2_Z G_CSET_a_2_z);
	g_autofree char *name = g_strndup(ampersand + 1, length);
	const htmlEntityDesc *named = htmlEntityLookup((const xmlChar *)name);
	guint64 code = named ? named->value : 0;
	if (*name == '#') {
		bool hexadecimal = g_ascii_tolower(name[1]) == 'x';
		g_ascii_string_to_unsigned(name + 1 + hexadecimal, hexadecimal ? 16 : 10, 1,
					   G_MAXINT32, &code, NULL);
	}
	bool known = ampersand[length + 1] == ';' && code && g_unichar_validate(code);
	g_string_append_unichar(text, known ? code : '&');
	return known ? ampersand + length + 1 : ampersand;
}

/* Only in a real script are braces with no tag in them a comment, and "\n" a break. */
static void read_event(struct reading *reading, const char *line, bool is_script)
{
	for (int field = 0; field < FIELDS_BEFORE_TEXT && strchr(line, ','); field++)
		line = strchr(line, ',') + 1;
	const char *last_brace = strrchr(line, '}') ?: line;
	for (const char *c = line; *c; c++) {
		GString *text = reading->text;
		if (*c == '{' && c < last_brace && (is_script || strchr("\\}", c[1]))) {
			obey(reading, c, strchr(c, '}'));
			c = strchr(c, '}');
		} else if (reading->drawing || *c == '\r') {
			continue;
		} else if (strncmp(c, PLAIN_BACKSLASH, strlen(PLAIN_BACKSLASH)) == 0) {
			g_string_append_c(text, *c);
			c += strlen(PLAIN_BACKSLASH) - 1;
		} else if (*c == '\\' && c[1] && strchr(is_script ? "Nnh{}\\" : "Nh{}\\", c[1])) {
			c++;
			g_string_append_c(text, *c == 'h' ? ' ' : g_ascii_isalpha(*c) ? '\n' : *c);
		} else if (*c == '&' && !is_script) {
			c = read_entity(text, c);
		} else if (text->len || !g_ascii_isspace(*c)) {
			g_string_append_c(text, *c);
		}
	}
	set_italic(reading, false);
}

/* Rolling captions put a cue of 10 ms between each two. Nobody could read it, and it would flash.
 */
static bool prolong_last(struct script *script, const struct cue *cue)
{
	GArray *cues = script->cues;
	struct cue *last = cues->len ? &g_array_index(cues, struct cue, cues->len - 1) : NULL;
	if (!last || last->track != cue->track || last->end != cue->start ||
	    cue->end - cue->start >= FLICKER)
		return false;
	last->end = cue->end;
	return true;
}

/* FFmpeg's WebVTT decoder knows a few entities. It is made to pass all on, so that none is read
 * twice. */
static void escape_ampersands(AVPacket *packet)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (int i = 0; i < packet->size; i++) {
		g_string_append_c(text, (char)packet->data[i]);
		if (packet->data[i] == '&')
			g_string_append(text, "amp;");
	}
	if (av_packet_make_writable(packet) >= 0 &&
	    av_grow_packet(packet, (int)text->len - packet->size) >= 0)
		memcpy(packet->data, text->str, text->len);
}

bool script_add(struct script *script, AVCodecContext *codec, AVPacket *packet, struct cue cue)
{
	AVSubtitle subtitle;
	int decoded;
	if (codec->codec_id == AV_CODEC_ID_WEBVTT)
		escape_ampersands(packet);
	if (avcodec_decode_subtitle2(codec, &subtitle, &decoded, packet) < 0)
		return false;
	g_autoptr(GString) text = g_string_new(NULL);
	struct reading reading = {&cue, text};
	for (unsigned i = 0; decoded && i < subtitle.num_rects; i++)
		if (subtitle.rects[i]->ass)
			read_event(&reading, subtitle.rects[i]->ass,
				   codec->codec_id == AV_CODEC_ID_ASS);
	avsubtitle_free(&subtitle);
	cue.start = MAX(cue.start, 0);
	cue.text = script->texts->len;
	if (cue.end > cue.start && !prolong_last(script, &cue) && *g_strchomp(text->str)) {
		g_string_append_len(script->texts, text->str, (gssize)strlen(text->str) + 1);
		g_array_append_val(script->cues, cue);
	}
	return true;
}

void script_fault(struct script *script, int line, const char *format, ...)
{
	if (script->header->fault_count++)
		return;
	va_list arguments;
	va_start(arguments, format);
	g_vsnprintf(script->header->fault, sizeof script->header->fault, format, arguments);
	va_end(arguments);
	script->header->fault_line = line;
}

bool script_is_full(const struct script *script)
{
	return script->cues->len > MOST_CUES || script->texts->len >= SUBTITLES_MOST_BYTES;
}

static int by_start(const void *first, const void *second)
{
	const struct cue *a = first, *b = second;
	return (a->start > b->start) - (a->start < b->start);
}

bool script_write(struct script *script, int result, struct error *error)
{
	if (script_is_full(script))
		return error_set(error, "there are more than the limit of %d cues or %d MiB",
				 MOST_CUES, SUBTITLES_MOST_BYTES >> 20);
	g_array_sort(script->cues, by_start);
	script->header->count = script->cues->len;
	return (blob_write(result, script->header, sizeof *script->header) &&
		blob_write(result, script->cues->data, script->cues->len * sizeof(struct cue)) &&
		blob_write(result, script->texts->str, script->texts->len + 1)) ||
	       error_set(error, "%m");
}
