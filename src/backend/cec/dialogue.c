#include "backend/cec/dialogue.h"

#include <linux/cec-funcs.h>

#include "base/clock.h"

/* The pauses grow by a second each, to 36 in all: TVs take up to half a minute to start. */
enum { ROUNDS = 8 };
/* For this long after a command, what a TV says may be about the time before it. */
#define STALE_FOR (5 * SECOND)
#define LONGEST_CLAIM (3 * SECOND)

void dialogue_init(struct dialogue *dialogue, uint32_t (*send)(void *, struct cec_msg *),
		   void *data)
{
	*dialogue = (struct dialogue){.wake_at = NEVER,
				      .send = send,
				      .data = data,
				      .place = {CEC_PHYS_ADDR_INVALID, CEC_LOG_ADDR_INVALID},
				      .commanded_at = -STALE_FOR};
}

static void announce_source(const struct dialogue *dialogue)
{
	struct cec_msg message = cec_letter(dialogue->place, CEC_LOG_ADDR_BROADCAST);
	cec_msg_active_source(&message, dialogue->place.physical);
	dialogue->send(dialogue->data, &message);
}

static void command(struct dialogue *dialogue, int64_t now)
{
	bool placed = cec_place_is_known(dialogue->place);
	if (!dialogue->on && !placed)
		return;
	/* To the TV alone: a broadcast would put every other device to sleep too. */
	struct cec_msg message = cec_letter(dialogue->place, CEC_LOG_ADDR_TV);
	if (dialogue->on)
		cec_msg_image_view_on(&message);
	else
		cec_msg_standby(&message);
	dialogue->send(dialogue->data, &message);
	dialogue->commanded_at = now;
	dialogue->chosen = dialogue->on;
	if (dialogue->on && placed)
		announce_source(dialogue);
}

static void end_order(struct dialogue *dialogue)
{
	dialogue->order = ORDER_NONE;
	dialogue->wake_at = NEVER;
}

static void play_round(struct dialogue *dialogue, enum cec_answer answer, int64_t now)
{
	bool on = dialogue->on, placed = cec_place_is_known(dialogue->place);
	bool agrees =
		on ? answer == ANSWER_ON : dialogue->power == TV_STANDBY && answer != ANSWER_DOZING;
	bool under_way = answer == (on ? ANSWER_WAKING : ANSWER_DOZING);
	bool done = agrees && now >= dialogue->doubt_until;
	dialogue->waking |= !placed || dialogue->power == TV_STANDBY || answer == ANSWER_WAKING;
	if (!done && dialogue->round == ROUNDS) {
		end_order(dialogue);
		/* A TV that was not there is woken when it comes. Standby is never owed, for then
		 * it has come because a person turned it on. */
		if (on && (!placed || answer == ANSWER_ABSENT))
			dialogue->order = ORDER_OWED;
		return;
	}
	if (dialogue->round == 0 || !(agrees || under_way))
		command(dialogue, now);
	else if (done && on) /* while it started, it may not have listened */
		announce_source(dialogue);
	if (done) {
		end_order(dialogue);
		dialogue->chosen = on;
	} else {
		dialogue->wake_at = now + ++dialogue->round * SECOND;
	}
}

static void take_answer(struct dialogue *dialogue, enum cec_answer answer, int64_t now)
{
	dialogue->question = 0;
	dialogue->power = cec_answer_power(answer, dialogue->place);
	if (dialogue->order == ORDER_RUNNING)
		play_round(dialogue, answer, now);
}

/* An answer to an earlier question no longer counts. */
static void ask(struct dialogue *dialogue, int64_t now)
{
	dialogue->wake_at = NEVER;
	dialogue->question = 0;
	if (cec_place_is_pending(dialogue->place)) {
		dialogue->wake_at = now + LONGEST_CLAIM; /* dialogue_move() should come first */
		return;
	}
	struct cec_msg question = cec_power_question(dialogue->place);
	dialogue->question = dialogue->send(dialogue->data, &question);
	if (!dialogue->question)
		take_answer(dialogue, ANSWER_ABSENT, now);
}

void dialogue_order(struct dialogue *dialogue, bool on, int64_t now)
{
	if (on != dialogue->on)
		dialogue->doubt_until = dialogue->commanded_at + STALE_FOR;
	dialogue->on = on;
	dialogue->order = ORDER_RUNNING;
	dialogue->round = 0;
	dialogue->waking = false;
	ask(dialogue, now);
}

void dialogue_check(struct dialogue *dialogue, int64_t now)
{
	if (dialogue->order != ORDER_RUNNING && !dialogue->question)
		ask(dialogue, now);
}

void dialogue_ring(struct dialogue *dialogue, int64_t now)
{
	dialogue->wake_at = NEVER;
	if (cec_place_is_pending(dialogue->place))
		take_answer(dialogue, ANSWER_ABSENT, now);
	else
		ask(dialogue, now);
}

void dialogue_move(struct dialogue *dialogue, struct cec_place place, int64_t now)
{
	struct cec_place before = dialogue->place;
	if (place.physical == before.physical && place.logical == before.logical)
		return;
	dialogue->place = place;
	/* It has obeyed. If the hotplug comes back, a person has turned it on again. */
	if (!dialogue->on && dialogue->round > 0 && place.physical == CEC_PHYS_ADDR_INVALID &&
	    now >= dialogue->doubt_until)
		end_order(dialogue);
	if (dialogue->order == ORDER_OWED && cec_place_is_known(place))
		dialogue_order(dialogue, true, now);
	else
		ask(dialogue, now);
}

static void follow_input(struct dialogue *dialogue, uint16_t physical, bool is_request, int64_t now)
{
	dialogue->chosen = physical == dialogue->place.physical;
	/* A TV that is starting names its last input by itself. */
	bool by_itself = dialogue->order == ORDER_RUNNING && dialogue->on &&
			 (dialogue->waking || dialogue->round == 0);
	if (dialogue->chosen && (is_request || dialogue->on))
		announce_source(dialogue);
	if (!by_itself && !(dialogue->chosen && dialogue->on))
		end_order(dialogue);
	if (dialogue->power != TV_ON)
		dialogue_check(dialogue, now);
}

static void hear_standby(struct dialogue *dialogue, int64_t now)
{
	if (now < dialogue->doubt_until) /* the echo of a command that has been taken back */
		return;
	end_order(dialogue);
	dialogue->question = 0;
	dialogue->power = TV_STANDBY;
}

/* News. Returns whether it was that. */
static bool take_note(struct dialogue *dialogue, const struct cec_msg *message, int64_t now)
{
	bool from_tv = cec_msg_initiator(message) == CEC_LOG_ADDR_TV;
	uint8_t opcode = message->msg[1];
	const uint8_t *address = &message->msg[opcode == CEC_MSG_ROUTING_CHANGE ? 4 : 2];
	switch (opcode) {
	case CEC_MSG_ACTIVE_SOURCE:
	case CEC_MSG_ROUTING_CHANGE:
	case CEC_MSG_ROUTING_INFORMATION:
	case CEC_MSG_SET_STREAM_PATH:
		follow_input(dialogue, address[0] << 8 | address[1],
			     opcode == CEC_MSG_SET_STREAM_PATH, now);
		return true;
	case CEC_MSG_STANDBY:
		if (from_tv || cec_msg_is_broadcast(message))
			hear_standby(dialogue, now);
		return true;
	case CEC_MSG_REPORT_POWER_STATUS:
		if (from_tv)
			dialogue->power =
				cec_answer_power(cec_read_answer(message), dialogue->place);
		return true;
	case CEC_MSG_REPORT_PHYSICAL_ADDR: /* as a TV does when it gets its mains back */
		if (from_tv && dialogue->order == ORDER_OWED)
			dialogue_order(dialogue, true, now);
		else if (from_tv)
			dialogue_check(dialogue, now);
		return true;
	case CEC_MSG_REQUEST_ACTIVE_SOURCE:
		if (dialogue->chosen && dialogue->on)
			announce_source(dialogue);
		if (dialogue->power != TV_ON)
			dialogue_check(dialogue, now);
		return true;
	case CEC_MSG_FEATURE_ABORT:
	case CEC_MSG_USER_CONTROL_PRESSED:
	case CEC_MSG_USER_CONTROL_RELEASED:
		return true;
	default:
		return false;
	}
}

/* The kernel itself answers for our name, address, vendor and version. */
static void reply(const struct dialogue *dialogue, const struct cec_msg *message)
{
	struct cec_msg answer = cec_letter(dialogue->place, cec_msg_initiator(message));
	switch (message->msg[1]) {
	case CEC_MSG_GIVE_DEVICE_POWER_STATUS:
		cec_msg_report_power_status(&answer, dialogue->on ? CEC_OP_POWER_STATUS_ON
								  : CEC_OP_POWER_STATUS_STANDBY);
		break;
	case CEC_MSG_MENU_REQUEST: /* some TVs pass their remote's keys only to an open menu */
		cec_msg_menu_status(&answer, CEC_OP_MENU_STATE_ACTIVATED);
		break;
	case CEC_MSG_GIVE_DECK_STATUS:
		if (message->msg[2] == CEC_OP_STATUS_REQ_OFF)
			return;
		cec_msg_deck_status(&answer,
				    dialogue->on ? CEC_OP_DECK_INFO_PLAY : CEC_OP_DECK_INFO_STOP);
		break;
	default:
		cec_msg_feature_abort(&answer, message->msg[1], CEC_OP_ABORT_UNRECOGNIZED_OP);
	}
	dialogue->send(dialogue->data, &answer);
}

void dialogue_hear(struct dialogue *dialogue, const struct cec_msg *message, int64_t now)
{
	if (message->sequence) {
		/* That a question was sent may be told apart from its answer. */
		bool more_follows = message->reply && !message->rx_status &&
				    message->tx_status & CEC_TX_STATUS_OK;
		if (message->sequence == dialogue->question && !more_follows)
			take_answer(dialogue, cec_read_answer(message), now);
	} else if (!take_note(dialogue, message, now) && !cec_msg_is_broadcast(message) &&
		   cec_msg_initiator(message) != CEC_LOG_ADDR_UNREGISTERED) {
		reply(dialogue, message);
	}
}
