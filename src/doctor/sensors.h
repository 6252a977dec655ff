/* What a board says of its heat, power, clocks and addresses. Each kernel offers other sources, so
 * any member may be missing. */
#pragma once

#include <jansson.h>

/* In °C: from here a Raspberry Pi slows down. */
enum { SENSORS_HOT = 80 };

/* The firmware's `throttled`. Shifted, each tells what has happened since the boot. */
enum {
	THROTTLED_UNDERVOLTAGE = 1,
	THROTTLED_SLOWED = 2 | 4,
	THROTTLED_SOFT_LIMIT = 8,
	THROTTLED_SINCE_BOOT = 16,
};

/* Where, and how often, vitrine-firmware leaves its readings for those who may not ask. */
#define SENSORS_RELAY "run/vitrine-firmware/readings.json"
enum { SENSORS_RELAY_SECONDS = 10 };

/* `temperature`, `undervoltage` and `undervoltage_since_boot`. It reads only what is already in
 * memory, so the frame loop can afford it. */
json_t *sensors_glance(const char *root);
/* Those, and `throttled`, `cpu_mhz`, `gpu_mhz`, `core_mhz`, `measured` (by the firmware, and not
 * just asked for by the kernel), `cpu_limit_mhz`, `cpu_top_mhz`, `governor` and `refused`. Blocks.
 */
json_t *sensors_read(const char *root);
/* How a technician finds the admin page. */
json_t *sensors_addresses(void);
