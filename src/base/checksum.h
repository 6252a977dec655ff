#pragma once

#include <stddef.h>
#include <stdint.h>

/* Fletcher's two sums in lanes, which keeps up with memory. It finds accidents, not forgeries. */
uint64_t checksum(const void *data, size_t size);
