/* Nothing that comes from outside may fill the disk. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Whether the state directory can take `bytes` more and still have 64 MiB free. Entries of the
 * cache are deleted, if that makes the room. */
bool space_allows(uint64_t bytes, struct error *error);
