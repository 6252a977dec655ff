/* The browser's parent. However vitrine-bake ends, this then ends the browser and all that it has
 * started, and deletes its profile. */
#pragma once

#define KEEPER_FLAG "--keep-browser"

/* Standard input is a pipe that closes with vitrine-bake; the browser reads descriptor 3 and writes
 * to standard output. */
int keeper_main(const char *browser);
