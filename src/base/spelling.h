/* The ordinary ways to write a value. Each reads the whole text, or returns false. */
#pragma once

#include <stddef.h>

#include "base/color.h"
#include "base/geometry.h"

/* 0.5, 0,5 and 50%; but not 1,500, which could be either. */
bool spelling_number(const char *text, double *number);
/* 30, 30s, 1m30s, 2 min, 1:30; "never" is 0. */
bool spelling_duration(const char *text, double *seconds);
/* 16:9, 4x3, 1.5; "free" is 0. */
bool spelling_ratio(const char *text, double *ratio);
bool spelling_flag(const char *text, bool *flag);
/* #FA0, #ffaa00, ffaa00, black, white. */
bool spelling_color(const char *text, struct color *color);
/* Four numbers, parted by commas or spaces. */
bool spelling_box(const char *text, struct box *box);
/* Two, likewise. */
bool spelling_point(const char *text, struct point *point);
/* Whether two words are the same but for letter case, and "_" or a space for "-". */
bool spelling_same(const char *a, const char *b);
/* The index in a list that ends with NULL, or -1. */
int spelling_find(const char *text, const char *const *words);
/* "Text size" for "text-size". */
void spelling_as_words(const char *key, char *words, size_t size);
