/* FFmpeg plays as much of a file as there is, without a word. Its framing tells what is missing. */
#pragma once

#include <stdbool.h>

#define CUT_SHORT "the file is cut short; copy it again"

/* Reads little. False whenever it cannot tell. */
bool container_is_cut_short(int file);
/* Whether it is a broadcast that was recorded as it was sent to subscribers. */
bool container_is_scrambled(int file);
