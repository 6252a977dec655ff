#include "backend/cec/remote.h"

#include <glib.h>
#include <linux/input-event-codes.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "backend/kms/keyboard.h"

/* CEC's own: a key that is not repeated within this time has been let go. */
#define RELEASED_AFTER (550 * MILLISECOND)

static const struct {
	uint32_t symbol;
	int code;
} keys[] = {
	[CEC_OP_UI_CMD_SELECT] = {XKB_KEY_Return, KEY_ENTER},
	[CEC_OP_UI_CMD_ENTER] = {XKB_KEY_Return, KEY_ENTER},
	[CEC_OP_UI_CMD_UP] = {XKB_KEY_Up, KEY_UP},
	[CEC_OP_UI_CMD_DOWN] = {XKB_KEY_Down, KEY_DOWN},
	[CEC_OP_UI_CMD_LEFT] = {XKB_KEY_Left, KEY_LEFT},
	[CEC_OP_UI_CMD_RIGHT] = {XKB_KEY_Right, KEY_RIGHT},
	[CEC_OP_UI_CMD_BACK] = {XKB_KEY_BackSpace, KEY_BACKSPACE},
	[CEC_OP_UI_CMD_PLAY] = {XKB_KEY_XF86AudioPlay, KEY_PLAY},
	[CEC_OP_UI_CMD_PAUSE_PLAY_FUNCTION] = {XKB_KEY_XF86AudioPlay, KEY_PLAYPAUSE},
	[CEC_OP_UI_CMD_PAUSE] = {XKB_KEY_XF86AudioPause, KEY_PAUSECD},
	[CEC_OP_UI_CMD_STOP] = {XKB_KEY_XF86AudioStop, KEY_STOPCD},
	[CEC_OP_UI_CMD_REWIND] = {XKB_KEY_XF86AudioRewind, KEY_REWIND},
	[CEC_OP_UI_CMD_FAST_FORWARD] = {XKB_KEY_XF86AudioForward, KEY_FASTFORWARD},
	[CEC_OP_UI_CMD_F1_BLUE] = {XKB_KEY_F1, KEY_F1},
	[CEC_OP_UI_CMD_F2_RED] = {XKB_KEY_F2, KEY_F2},
	[CEC_OP_UI_CMD_F3_GREEN] = {XKB_KEY_F3, KEY_F3},
	[CEC_OP_UI_CMD_F4_YELLOW] = {XKB_KEY_F4, KEY_F4},
	[CEC_OP_UI_CMD_NUMBER_0_OR_NUMBER_10] = {XKB_KEY_0, KEY_0},
	[CEC_OP_UI_CMD_NUMBER_1] = {XKB_KEY_1, KEY_1},
	[CEC_OP_UI_CMD_NUMBER_2] = {XKB_KEY_2, KEY_2},
	[CEC_OP_UI_CMD_NUMBER_3] = {XKB_KEY_3, KEY_3},
	[CEC_OP_UI_CMD_NUMBER_4] = {XKB_KEY_4, KEY_4},
	[CEC_OP_UI_CMD_NUMBER_5] = {XKB_KEY_5, KEY_5},
	[CEC_OP_UI_CMD_NUMBER_6] = {XKB_KEY_6, KEY_6},
	[CEC_OP_UI_CMD_NUMBER_7] = {XKB_KEY_7, KEY_7},
	[CEC_OP_UI_CMD_NUMBER_8] = {XKB_KEY_8, KEY_8},
	[CEC_OP_UI_CMD_NUMBER_9] = {XKB_KEY_9, KEY_9},
};

bool remote_hear(struct remote *remote, const struct cec_msg *message, struct device_event *key)
{
	if (cec_msg_opcode(message) == CEC_MSG_USER_CONTROL_RELEASED)
		remote->held = false;
	if (cec_msg_opcode(message) != CEC_MSG_USER_CONTROL_PRESSED)
		return false;
	uint8_t button = message->msg[2];
	int64_t now = (int64_t)message->rx_ts;
	bool repeats =
		remote->held && button == remote->button && now - remote->heard_at < RELEASED_AFTER;
	*remote = (struct remote){true, button, repeats ? remote->pressed_at : now, now};
	int64_t held_for = now - remote->pressed_at;
	if (button >= G_N_ELEMENTS(keys) || !keys[button].symbol ||
	    (repeats && (held_for < REPEAT_DELAY || held_for > REPEAT_LIMIT)))
		return false;
	*key = (struct device_event){DEVICE_KEY, now, .key = keys[button].symbol,
				     .code = keys[button].code, .repeats = repeats};
	return true;
}
