/* Textures and off-screen targets. In both, v = 0 is the top row, and colour is premultiplied.
 * All are clamped to their edges unless asked to repeat, and have no mipmaps unless asked. */
#pragma once

#include "base/error.h"
#include "base/geometry.h"

struct gfx;

enum texture_format {
	TEXTURE_RGBA,
	TEXTURE_RGB565,
	TEXTURE_ALPHA,
	TEXTURE_LUMINANCE,
	TEXTURE_PAIRS /* luminance and alpha */,
	TEXTURE_BGRA,
	TEXTURE_HALF, /* RGBA in floats of 16 bits, and of 32: see gfx_caps.target_bits */
	TEXTURE_FLOAT,
};

enum texture_wrap { WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR };
enum texture_filter { READ_NEAREST, READ_LINEAR, READ_MIPMAP };

struct texture_spec {
	int width, height;
	enum texture_format format;
	bool smooth;        /* linear filtering; nearest is much cheaper in software */
	bool repeat;        /* at any size: OES_texture_npot, which every supported GPU has */
	bool mipmaps;       /* fill each level with texture_upload_level() */
	bool target;        /* can be drawn into: RGBA, RGB565 or floats only */
	bool depth;         /* a target with a depth buffer */
	const void *pixels; /* optional; rows have no padding */
};

/* Zeroed means none. */
struct texture {
	unsigned id, framebuffer, depth_buffer;
	int width, height;
	enum texture_format format;
	bool smooth, blocky, imported;
	bool by_mipmaps; /* see texture_set_reading() */
	uint8_t wrap[2]; /* across and down */
};

int texture_pixel_bytes(enum texture_format format);
/* Replaces what `texture` held. Fails past gfx_caps()->max_texture, or with no memory. */
bool texture_init(struct texture *texture, struct gfx *gfx, const struct texture_spec *spec,
		  struct error *error);
void texture_finish(struct texture *texture, struct gfx *gfx);
/* `pixels` holds just `area`, with no padding. */
void texture_upload(struct texture *texture, struct gfx *gfx, struct rect area, const void *pixels);
/* The same, into a mipmap: each level is half the one before, rounded down, until 1 x 1. */
void texture_upload_level(struct texture *texture, struct gfx *gfx, int level, struct rect area,
			  const void *pixels);
/* The same, from rows that begin `pitch` bytes apart. */
void texture_upload_rows(struct texture *texture, struct gfx *gfx, struct rect area,
			 const void *pixels, int pitch);
/* Shows an EGLImage in place of what it held. The spec only describes that image. */
bool texture_adopt(struct texture *texture, struct gfx *gfx, const struct texture_spec *spec,
		   void *image);
void texture_set_smooth(struct texture *texture, bool smooth);
/* READ_MIPMAP needs a texture with mipmaps, and texture_make_mipmaps() after each change of the
 * picture. `wrap` is across and down. A `blocky` one shows its texels when it is enlarged. */
void texture_set_reading(struct texture *texture, enum texture_filter filter, const uint8_t wrap[2],
			 bool blocky);
void texture_make_mipmaps(struct texture *texture, struct gfx *gfx);
/* RGBA from a target, top row first. Waits for the GPU: for probes and tests, not for frames. */
void texture_read(const struct texture *texture, struct gfx *gfx, struct rect area, void *rgba);
