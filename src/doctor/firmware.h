/* Asking a Raspberry Pi's firmware, as vcgencmd does. Only it knows the real clocks, since it slows
 * them without telling the kernel. */
#pragma once

#include <jansson.h>

/* {"throttled", "cpu_mhz", "gpu_mhz", "core_mhz"}, as far as it answers; or {"refused": true} if
 * this user may not ask; or {} if the kernel has no way to. Blocks. Device files are under `root`.
 */
json_t *firmware_read(const char *root);
