/* Pictures as textures: upright, in sRGB, premultiplied, and already the size they are drawn at. */
#pragma once

#include "base/ink.h"
#include "media/media.h"

#define PICTURE_EXTENSIONS \
	"jpg jpeg jpe jfif png apng webp gif tif tiff svg svgz avif avifs heic heif hif jxl bmp " \
	"jp2 exr hdr psd ico tga"

struct picture;
struct pixels_range;

enum picture_fit {
	PICTURE_COVER = FIT_COVER,     /* exactly width x height; the overhang is cut off */
	PICTURE_CONTAIN = FIT_CONTAIN, /* all of it, as large as fits; a height of 0 is no limit */
	PICTURE_AUTO = FIT_AUTO,       /* one of those; contain if it is see-through or a PDF */
	PICTURE_WHOLE,                 /* as contain, but only a drawing (SVG) is ever enlarged */
	PICTURE_MEASURE,               /* no texture: only picture_info(), from the file's header */
	PICTURE_MEND,                  /* and for an SVG, picture_mended() */
};

/* What lies behind a see-through picture. Ink that is lost on `background` is warned of if that was
 * given, and is put on another ground if that is free. */
enum picture_ground { PICTURE_GROUND_UNKNOWN, PICTURE_GROUND_GIVEN, PICTURE_GROUND_FREE };

struct picture_spec {
	const char *path; /* a real path */
	/* Past the GPU's limit the texture comes out smaller, and smooth. */
	int width, height;
	enum picture_fit fit;
	struct box
		crop; /* fractions of the upright picture, taken before fitting; zeroed for all */
	bool flatten; /* onto `background`, leaving it opaque */
	bool pad;  /* with contain: centred in exactly width x height, on clear or `background` */
	bool blur; /* likewise, but on a dim blur of itself; unless it is see-through */
	struct color background;
	bool sketch; /* redrawn in pen: `ink` on `background` */
	struct color ink;
	float detail;           /* of the sketch, from 0 to 1 */
	bool line_art;          /* its white paper, if it has any, is made see-through */
	int margin_x, margin_y; /* with `pad`: left free on each side, unless it would fill all */
	/* For cover, or with `pad`. Each may be left 0. */
	float zoom;       /* about the centre, after fitting */
	float shift;      /* upward, as a fraction of the picture's height */
	float aspect;     /* stretched to this width over height before fitting */
	int survey_block; /* optional: the side of the blocks for picture_survey() */
	int page;         /* of a PDF, from 0 */
	int more_pages;   /* that follow it, to be drawn below it from one opening of the file */
	bool fleeting;    /* asked for just once, so not written to the cache */
	bool keep_pixels; /* for picture_pixels() */
	bool smooth;      /* linear filtering: for one that is not drawn pixel for pixel */
	enum picture_ground ground;
	const char *folder; /* the show's, for what a drawing links to; else it is the file's own */
	bool animates, leafs; /* the caller sees to an animation's other frames; to other pages */
};

enum picture_state { PICTURE_LOADING, PICTURE_READY, PICTURE_FAILED };

struct picture_info {
	int width, height;    /* of the whole upright original */
	bool transparent;     /* some pixel of the texture is; when measuring, some pixel may be */
	bool covers, blurred; /* what came of PICTURE_AUTO, and of `blur` */
	int pages;            /* of a document; else 0 */
	bool moves;           /* it is an animation */
	enum ground ground;   /* on which it has been put */
};

/* Never blocks and never fails; the player is woken when the state changes. Equal requests share
 * one texture, so ask for the new before releasing the old. Main thread only. */
struct picture *picture_request(struct media *media, const struct picture_spec *spec);
/* As PICTURE_MEASURE, for a clip or an animation: picture_info() gives its upright size in square
 * pixels, and its problem reads `cannot play "a.mp4": ...`. */
struct picture *picture_measure_clip(struct media *media, const char *path);
/* A dim blur of a clip, to fill a frame of this size; `transparent` if the clip is see-through. */
struct picture *picture_blur_clip(struct media *media, const char *path, int width, int height);
/* A sound file's cover, in exactly this size: on its blur if so asked, and else on a clear ground.
 */
struct picture *picture_cover_of(struct media *media, const char *path, int width, int height,
				 enum fit fit, bool blur);
/* Takes NULL. */
void picture_release(struct picture *picture);

enum picture_state picture_state(const struct picture *picture);
/* When failed: `cannot show "a.jpg": the file is cut short`. Pass it to settings_blame(). */
const char *picture_problem(const struct picture *picture);
/* The rest are for a picture that is ready. */
const struct texture *picture_texture(const struct picture *picture);
struct picture_info picture_info(const struct picture *picture);
/* Of messages: `"a.svg" is shown without its font "Didot": ...`. */
const GPtrArray *picture_warnings(const struct picture *picture);
/* A DRAWING_TYPE (svg/drawing.h), for any thread to read until the release. */
const void *picture_mended(const struct picture *picture, size_t *size);
/* With `keep_pixels`: what the texture holds, for any thread to read until the release. */
const uint8_t *picture_pixels(const struct picture *picture);
/* The range of colours in each block, row by row (wire/pixels.h); or NULL. */
const struct pixels_range *picture_survey(const struct picture *picture);
/* Where the whole texture goes, on whole pixels, in a frame of the width and height asked for. */
struct box picture_place(const struct picture *picture);
/* Where the whole upright original would lie in that frame, for layer_status.artwork. */
struct box picture_artwork(const struct picture *picture);

/* Saves a crop of the original at full resolution, atomically, as JPEG or PNG by the extension of
 * `destination`, which goes with `quota` to album_save(). Poll and release it like any picture. */
struct picture *picture_save_crop(struct media *media, const char *path, struct box crop,
				  const char *destination, int64_t quota);
