/* Two people's changes to one show.ini, brought together by scene, zone and key, wherever those
 * have moved to. */
#pragma once

#include <jansson.h>

/* The three texts have "\n" line ends. Where both sides have changed the same thing, ours stays,
 * and `clashes` gains [OURS, THEIRS], the lines of each. Free the result with g_free(). */
char *ini_merge(const char *base, const char *theirs, const char *ours, json_t *clashes);
