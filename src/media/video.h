/* A playing clip, animation or sound file. A helper decodes ahead; the clock is ours. */
#pragma once

#include <jansson.h>

#include "media/media.h"

#define VIDEO_EXTENSIONS "mp4 m4v mov mkv webm avi mpg mpeg ts mts m2ts ogv wmv"
#define SOUND_EXTENSIONS "mp3 m4a m4b aac wav flac ogg oga opus aif aiff caf wma mka"

struct video;

struct video_options {
	bool loop;
	bool offline;    /* layer_env.offline: silent, and no frame is ever late */
	bool for_plane;  /* its frames should lie where the display can read them */
	bool sound_only; /* any picture in the file is ignored, and it must have sound */
	bool seekable; /* for video_scrub() and `length`, at the cost of a look at the file's end */
	bool subtitled; /* the caller sees to its subtitles */
	float volume;   /* 0 to 1; at 0 the sound is not even decoded */
	/* What it is fitted to, or 0; frames that are far larger than it is drawn are shrunk. */
	int width, height;
	enum fit fit;
	int64_t from; /* as for video_seek() */
};

enum video_state {
	VIDEO_LOADING, /* no frame yet; or for sound alone, no length */
	VIDEO_READY,
	VIDEO_FINISHED, /* the last frame stays */
	VIDEO_FAILED,
};

struct video_status {
	enum video_state state;
	const char *problem; /* with VIDEO_FAILED: the cause, without the file's name */
	int width, height;   /* upright, in square pixels; 0 while loading */
	unsigned laps;       /* how often a loop has started over */
	int64_t length;      /* of a lap, if it is seekable or sound alone; else 0 */
	/* It has no frames and no size, and `wake` is its end.
	 */
	bool sound_only;
	bool has_cover;             /* these three are of sound alone; see picture_cover_of() */
	const char *title, *artist; /* perhaps empty, and not always UTF-8 */
	bool running;               /* its place moves on with the clock */
	bool has_subtitles;         /* of its own */
	bool opaque;
	struct buffer *for_plane; /* the frame, if it is of a kind that planes show */
	const int *turn;          /* its video_format's */
	bool changed;             /* a new frame: damage the place where it is drawn */
	bool waiting;             /* for layer_status.waiting; true while loading */
	int64_t wake; /* for layer_status.wake, or NEVER; the media's wake() covers `waiting` */
};

/* Never blocks and never fails: video_update() reports trouble. Each open video holds a process
 * and a few frames, so close those that are far from the screen. */
struct video *video_open(struct media *media, struct gfx *gfx, const char *path,
			 const struct video_options *options);
/* Takes NULL. */
void video_close(struct video *video);
void video_set_volume(struct video *video, float volume);
/* It is now fitted to this, so its frames may have been shrunk too far. It keeps its place. */
void video_enlarge(struct video *video, int width, int height);
/* How far into the clip it is, whatever the lap. */
int64_t video_place(const struct video *video);
/* Goes on from there, or from the start of a clip that is not that long. Its frame stays meanwhile.
 */
void video_seek(struct video *video, int64_t place);
/* For one that is seekable, as often as a finger moves: goes to exactly this place, or the nearer
 * end, and meanwhile shows what is quick to reach. */
void video_scrub(struct video *video, int64_t place);

/* From every update(). While not `playing` it keeps its frame, is silent and costs nothing; the
 * first frame loads regardless. */
struct video_status video_update(struct video *video, int64_t now, bool playing);

/* After video_update(), until it gives false: something that is left out of the file of this name,
 * for a warning. */
bool video_take_note(struct video *video, const char *name, struct error *note);

/* Nothing while loading. */
void video_draw(struct video *video, struct box place);
/* What it draws with, as layer_status lists it. */
const char *const *video_shaders(const struct video *video);
/* For a mesh: video_use(), then gfx_triangles() with vertices from video_vertex(). `fraction` is
 * a point of the upright picture. Not while loading. */
void video_use(struct video *video, float opacity);
struct vertex video_vertex(const struct video *video, struct point at, struct point fraction);

/* A new object: decoder, frames_shown, frames_dropped, position, and so on. */
json_t *video_describe(const struct video *video);
