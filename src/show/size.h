/* A screen's size in pixels, and the one that a show was designed for. */
#pragma once

#include "show/show.h"

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 16384 };

/* "1080x1920". A failure leaves the two as they were. */
bool size_parse(const char *text, int *width, int *height);
/* The check() of the key `size`. */
bool size_check(const char *text, struct error *error);
/* Keeps the shape, and makes the longer side so long. */
void size_scale(int *width, int *height, int longer);
/* As visitors see it. False, leaving the two as they were, if the show gives none. */
bool show_size(const struct show *show, int *width, int *height);
/* Warns if the show was designed to stand the other way from this screen, as visitors see it. */
void show_judge_screen(const struct show *show, struct rect screen, GPtrArray *warnings);
