/* The browser's parent. However vitrine-bake ends, this then ends the browser and all that it has
 * started, and deletes its profile. */
#pragma once

#include <stdbool.h>

#define KEEPER_FLAG "--keep-browser"
#define NO_SANDBOX "--no-sandbox"

/* Standard input is a pipe that closes with vitrine-bake; the browser reads descriptor 3 and writes
 * to standard output. Root's keeper and browser run as nobody. */
_Noreturn void keeper_main(const char *browser, bool sandboxed);
