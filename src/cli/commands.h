/* The commands of `vitrine`. Each returns the exit status. */
#pragma once

#include <stdio.h>

#include "player/player.h"

int play_main(const struct options *options, const struct backend_type *backend);
int bench_main(const struct options *options, const struct backend_type *backend);
int render_main(const struct options *options);
int check_main(const struct options *options);
int hours_main(const struct options *options);
int doctor_main(const struct options *options);
int keys_main(const struct options *options);
int new_main(const struct options *options);
int ini_main(const struct options *options);
int bake_main(const struct options *options);
int desk_command_main(const struct options *given);

/* Prints one line, and releases the value. */
static inline void print_json(json_t *value)
{
	json_dumpf(value, stdout, JSON_REAL_PRECISION(6));
	putchar('\n');
	json_decref(value);
}
