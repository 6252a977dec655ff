/* All the paint on a view, with no GL. Each square keeps its latest glazes apart, so that a stroke
 * can be taken from among the others. The oldest dry into the sheet when room runs short, which
 * bounds both its memory and the cost of any call. */
#pragma once

#include "base/event.h"
#include "base/image.h"
#include "scenes/draw/glaze.h"

/* Each pointer holds one, and so does the keyboard. */
enum { KEYS_PEN = MAX_POINTERS, MOST_PENS };

struct sheet;

struct sheet_shape {
	int width, height;
	int columns, rows; /* of squares, which are numbered row by row */
};

struct sheet_changes {
	const int *squares;
	int count;
};

struct sheet *sheet_create(int width, int height);
/* Takes NULL. */
void sheet_destroy(struct sheet *sheet);
struct sheet_shape sheet_shape(const struct sheet *sheet);
/* Of memory that it has come to use. */
size_t sheet_bytes(const struct sheet *sheet);
/* A square's pixels, which may overhang the sheet. */
struct rect sheet_place(const struct sheet *sheet, int square);

void sheet_begin(struct sheet *sheet, int pen, struct pigment pigment);
void sheet_lay(struct sheet *sheet, int pen, const struct dash *dash, int64_t now);
void sheet_end(struct sheet *sheet, int pen);

/* How many of the strokes that ended last can be taken back. */
int sheet_undoable(const struct sheet *sheet);
void sheet_undo(struct sheet *sheet);
/* Once a frame: does a share of what undoing has left to do. Returns whether more remains. */
bool sheet_mend(struct sheet *sheet);

/* The squares that look new, until they are forgotten. */
struct sheet_changes sheet_changes(const struct sheet *sheet);
void sheet_forget_changes(struct sheet *sheet);
/* The premultiplied RGBA of a square that has changed at some time. */
void sheet_read(const struct sheet *sheet, int square, uint8_t rgba[4 * SQUARE_PIXELS]);

/* These two take long. All of it, fully mended; free with g_free(). */
struct image sheet_flatten(struct sheet *sheet);
/* Dries onto a new sheet what an old one holds, so that its box `from` comes to lie on `to`. */
void sheet_trace(struct sheet *sheet, struct sheet *old, struct box from, struct box to);
