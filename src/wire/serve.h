/* The helper's side: main() of a program that media/job.h or media/helper.h starts. Only that
 * program's main.c may include this. */
#pragma once

#include "wire/wire.h"

#ifndef SERVE_WITHOUT_HEAP
#include "wire/heap.h"
#endif

/* Checks that the player started this program, and takes on the memory budget and the low
 * priority that it asked for. When run by hand it prints what the program is for, and exits. */
void serve_begin(int argc, char **argv);

/* Writes the answer to `request` into the memfd `result`. Calls confine() before reading files. */
typedef bool serve_function(const struct wire_message *request, int result, struct error *error);

/* The rest of a job helper's main(): answers requests until the player hangs up, then exits. */
_Noreturn void serve_jobs(serve_function *answer);
