/* Where we stand on the CEC bus, and the one question that we put to a TV. */
#pragma once

#include <linux/cec.h>

#include "backend/cec/report.h"

struct cec_place {
	uint16_t physical; /* from the TV's EDID: invalid while there is no hotplug */
	uint8_t logical;   /* invalid until the kernel has claimed one */
};

enum cec_answer {
	ANSWER_ON = CEC_OP_POWER_STATUS_ON,
	ANSWER_STANDBY = CEC_OP_POWER_STATUS_STANDBY,
	ANSWER_WAKING = CEC_OP_POWER_STATUS_TO_ON,
	ANSWER_DOZING = CEC_OP_POWER_STATUS_TO_STANDBY,
	ANSWER_SILENT, /* a TV took the question, and no more */
	ANSWER_ABSENT,
};

static inline bool cec_place_is_known(struct cec_place place)
{
	return place.physical != CEC_PHYS_ADDR_INVALID && place.logical != CEC_LOG_ADDR_INVALID;
}

/* The kernel is claiming an address, and sends nothing else meanwhile. */
static inline bool cec_place_is_pending(struct cec_place place)
{
	return place.physical != CEC_PHYS_ADDR_INVALID && place.logical == CEC_LOG_ADDR_INVALID;
}

/* A message's header, to be filled by linux/cec-funcs.h. With no place, the kernel lets only a
 * poll and Image View On through. */
struct cec_msg cec_letter(struct cec_place from, uint8_t to);
struct cec_msg cec_power_question(struct cec_place from);
/* From that question as the kernel hands it back, or from a report that came unasked. */
enum cec_answer cec_read_answer(const struct cec_msg *message);
enum tv_power cec_answer_power(enum cec_answer answer, struct cec_place place);
