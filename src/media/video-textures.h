/* A video's frame on the GPU, and the shader that makes it upright RGB. */
#pragma once

#include "gfx/gfx.h"
#include "wire/video.h"

struct video_textures {
	struct gfx *gfx;
	bool shared; /* on a board, the frames would lie where the display can read them */
	struct program *program;
	const char *shaders[2]; /* its name, as layer_status lists it */
	struct texture parts[BUFFER_PARTS];
	bool stale; /* they hold an older frame */
};

void video_textures_finish(struct video_textures *textures);
/* Before frames of this kind are drawn. False if GL has no way to read them. */
bool video_textures_expect(struct video_textures *textures, struct buffer *frame);
/* Begins a draw. Only now does the frame go to the GPU, so one that a plane shows never does. */
bool video_textures_use(struct video_textures *textures, const struct video_format *format,
			struct buffer *frame, float opacity, struct error *error);
struct vertex video_textures_vertex(const struct video_format *format, struct point at,
				    struct point fraction);
