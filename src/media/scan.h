/* A picture of any size, as tiles that vitrine-tile decodes on request, in order. */
#pragma once

#include "media/picture.h"
#include "wire/tiles.h"

struct scan;

enum scan_state { SCAN_OPENING, SCAN_READY, SCAN_FAILED };

struct scan_spec {
	const char *path, *folder; /* real paths: the picture's, and the show's */
	enum picture_ground ground;
	struct color background;
	struct worker *worker;
	void (*wake)(void *);
	void *data;
};

/* Never blocks and never fails. `wake` is called from the loop whenever there is news. */
struct scan *scan_open(struct media *media, const struct scan_spec *spec);
/* The same for a baked page, whose keys are those of baked_key(), and whose pixels are BGRA. */
struct scan *scan_open_baked(struct media *media, const char *path, void (*wake)(void *),
			     void *data);
/* From every update(). */
void scan_update(struct scan *scan);
/* As picture_warnings(), once it is ready. */
const GPtrArray *scan_warnings(const struct scan *scan);
void scan_close(struct scan *scan);

enum scan_state scan_state(const struct scan *scan);
/* When failed: `cannot show "a.tif": the file is empty`. Pass it to settings_blame(). */
const char *scan_problem(const struct scan *scan);
/* From 0 to 1 while its pyramid is being made; else -1. */
float scan_progress(const struct scan *scan);

/* The rest are for a scan that is ready, and allocate nothing. */
struct pyramid_shape scan_shape(const struct scan *scan);
bool scan_can_ask(const struct scan *scan);
void scan_ask(struct scan *scan, struct tile_key key);
/* Whether it has been asked for and not yet released. That is forgotten if the decoder dies. */
bool scan_has_asked(const struct scan *scan, struct tile_key key);
/* Whether a tile is on its way, or the decoder is. */
bool scan_is_working(const struct scan *scan);
/* The pixels of a tile that has arrived, counting from the oldest; or NULL. */
const uint8_t *scan_peek(const struct scan *scan, int index, struct tile_key *key);
/* Has done with the oldest. */
void scan_release(struct scan *scan);
