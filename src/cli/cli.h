/* The command line of `vitrine`, but for `ctl`. */
#pragma once

#include "backend/backend.h"

/* `window` is NULL in the appliance's program, which then hands a desktop to its sibling. */
int cli_main(int argc, char **argv, const struct backend_type *window);
