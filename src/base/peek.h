/* Reading a few bytes here and there in a file, whatever it holds: nothing is read past its end. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PEEK_WINDOW = 2048 };
#define PEEK_FARTHEST (UINT64_C(1) << 48)

/* Zeroed, but for its first two members. */
struct peek {
	int fd;
	int steps;   /* that are left for peek_goes_on() */
	bool little; /* its numbers begin with the least byte */
	uint64_t start, size;
	uint8_t window[PEEK_WINDOW];
};

/* NULL past the file's end. Good until the next call. */
const uint8_t *peek_bytes(struct peek *peek, uint64_t at, unsigned count);
/* 0 past the file's end. */
uint64_t peek_number(struct peek *peek, uint64_t at, unsigned size);
bool peek_has(struct peek *peek, uint64_t at, const char *text);
/* For the condition of a walk: false at the file's end, or once its steps are spent. */
bool peek_goes_on(struct peek *peek, uint64_t at);

/* Where the data of a PNG's chunk begins, if that comes before the pixels; else 0. */
uint64_t peek_png_chunk(struct peek *peek, const char *type);
/* The place of a tag's entry in a directory of a TIFF, or with `big` a BigTIFF; else 0. */
uint64_t peek_tiff_tag(struct peek *peek, uint64_t directory, unsigned tag, bool big);
/* That tag's one number, or 0. */
uint64_t peek_tiff_number(struct peek *peek, uint64_t directory, unsigned tag, bool big);
/* Takes up a TIFF file's order of bytes, and gives the place of its first directory. */
uint64_t peek_tiff_begin(struct peek *peek, bool *big);
