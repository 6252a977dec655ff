#include "backend/cec/bus.h"

#include <linux/cec-funcs.h>

struct cec_msg cec_letter(struct cec_place from, uint8_t to)
{
	struct cec_msg message;
	cec_msg_init(&message, cec_place_is_known(from) ? from.logical : CEC_LOG_ADDR_UNREGISTERED,
		     to);
	return message;
}

struct cec_msg cec_power_question(struct cec_place from)
{
	struct cec_msg message = cec_letter(from, CEC_LOG_ADDR_TV);
	if (cec_place_is_known(from))
		cec_msg_give_device_power_status(&message, true);
	return message;
}

enum cec_answer cec_read_answer(const struct cec_msg *message)
{
	if (cec_msg_opcode(message) == CEC_MSG_REPORT_POWER_STATUS &&
	    message->msg[2] <= CEC_OP_POWER_STATUS_TO_STANDBY)
		return (enum cec_answer)message->msg[2];
	bool taken = message->tx_status & CEC_TX_STATUS_OK || message->rx_status & CEC_RX_STATUS_OK;
	return taken ? ANSWER_SILENT : ANSWER_ABSENT;
}

enum tv_power cec_answer_power(enum cec_answer answer, struct cec_place place)
{
	/* A TV that takes a poll while its hotplug is down has dropped that for standby. */
	if (place.physical == CEC_PHYS_ADDR_INVALID)
		return answer == ANSWER_ABSENT ? TV_NO_CABLE : TV_STANDBY;
	if (answer == ANSWER_SILENT || answer == ANSWER_ABSENT)
		return TV_NO_ANSWER;
	return answer == ANSWER_ON || answer == ANSWER_WAKING ? TV_ON : TV_STANDBY;
}
