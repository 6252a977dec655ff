/* What jobs.c can be asked to do. Each returns an exit status. */
#pragma once

#include <stdbool.h>

/* "play BOARD render OPTIONS...": plays as a screen would, on the virtual clock, and prints a line
 * of JSON for each refresh after the first frame. The meter reports at the same moments. */
int play(int argc, char **argv);

/* "every-shader": draws once with each built-in shader whose file matches, plain and blended, since
 * some drivers compile only then. Lists the instructions of both, and those of a vertex, drawn and
 * culled. */
int draw_shaders(const char *pattern, bool listed);
