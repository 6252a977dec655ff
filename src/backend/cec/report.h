/* What is known of a TV, as status and the doctor give it. */
#pragma once

#include "backend/backend.h"

/* From the least sign of life to the most. */
enum tv_power { TV_UNKNOWN, TV_NO_CABLE, TV_NO_ANSWER, TV_STANDBY, TV_ON };

struct tv_report {
	char device[64];      /* empty if there is no adapter to use */
	enum tv_power power;  /* unknown until it has been asked */
	struct error problem; /* why an adapter cannot be used; else empty */
};

/* "on", "standby", "no answer", "no cable" or "unknown" */
const char *tv_power_name(enum tv_power power);
/* A new {device, power}, or null if there is no adapter. */
json_t *tv_report_describe(const struct tv_report *report);

/* Asks the TV now, with or without a player running, and changes nothing. Blocks for a second or
 * two if it is deaf. `device` is as unit_uses_cec() gives it, and `output` is a connector's name or
 * NULL. */
struct tv_report tv_probe(const char *device, const char *output);
