/* The dialogue with TVs that are slow, forgetful, deaf or in somebody's hands, and their remote. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <linux/cec-funcs.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "backend/cec/dialogue.h"
#include "backend/cec/remote.h"
#include "base/clock.h"

#define OURS 0x1000
#define PLUGGED ((struct cec_place){OURS, CEC_LOG_ADDR_PLAYBACK_1})
#define CLAIMING ((struct cec_place){OURS, CEC_LOG_ADDR_INVALID})
#define UNPLUGGED ((struct cec_place){CEC_PHYS_ADDR_INVALID, CEC_LOG_ADDR_INVALID})
#define A_DAY (SECOND * 24 * 3600)

static struct tv {
	bool on, absent, silent;
	int misses;  /* commands */
	int64_t lag; /* until it reports a change, and can be switched to an input */
	int64_t changed_at;
	uint16_t input;
	int heard[256], messages;
	struct cec_msg result;
} tv;

static struct dialogue dialogue;
static int64_t now;

static bool is_settled(void)
{
	return now >= tv.changed_at + tv.lag;
}

static void obey(bool on)
{
	if (tv.on == on || tv.misses-- > 0)
		return;
	tv.on = on;
	tv.changed_at = now;
}

static uint32_t send_to_tv(void *data G_GNUC_UNUSED, struct cec_msg *message)
{
	int opcode = cec_msg_opcode(message);
	/* What the kernel would refuse. */
	assert_true(cec_place_is_known(dialogue.place) ||
		    (message->msg[0] == 0xf0 && (opcode < 0 || opcode == CEC_MSG_IMAGE_VIEW_ON)));
	message->sequence = ++tv.messages;
	if (opcode < 0 || opcode == CEC_MSG_GIVE_DEVICE_POWER_STATUS) {
		tv.result = *message;
		tv.result.tx_status = tv.absent ? CEC_TX_STATUS_NACK : CEC_TX_STATUS_OK;
		tv.result.rx_status = opcode < 0 || tv.absent ? 0
				      : tv.silent             ? CEC_RX_STATUS_TIMEOUT
							      : CEC_RX_STATUS_OK;
		if (tv.result.rx_status == CEC_RX_STATUS_OK)
			cec_msg_report_power_status(&tv.result, tv.on != is_settled());
	} else if (!tv.absent) {
		tv.heard[opcode]++;
		if (opcode == CEC_MSG_IMAGE_VIEW_ON || opcode == CEC_MSG_STANDBY)
			obey(opcode == CEC_MSG_IMAGE_VIEW_ON);
		if (opcode == CEC_MSG_ACTIVE_SOURCE && tv.on && is_settled())
			cec_ops_active_source(message, &tv.input);
	}
	return message->sequence;
}

static void pass(int64_t time)
{
	for (int64_t end = now + time;;) {
		assert_true(tv.messages < 100);
		struct cec_msg result = tv.result;
		tv.result.sequence = 0;
		if (result.sequence) {
			dialogue_hear(&dialogue, &result, now);
		} else if (dialogue.wake_at <= end) {
			now = dialogue.wake_at;
			dialogue_ring(&dialogue, now);
		} else {
			now = end;
			return;
		}
	}
}

static void move(struct cec_place place)
{
	dialogue_move(&dialogue, place, now);
	pass(0);
}

static void order(bool on)
{
	dialogue_order(&dialogue, on, now);
	pass(0);
}

static void start(struct tv kind, struct cec_place place, bool on)
{
	tv = kind;
	now = A_DAY;
	dialogue_init(&dialogue, send_to_tv, NULL);
	move(place);
	order(on);
}

static void broadcast(uint8_t opcode, uint16_t address)
{
	dialogue_hear(
		&dialogue,
		&(struct cec_msg){.len = 4, .msg = {0x0f, opcode, address >> 8, address & 0xff}},
		now);
	pass(0);
}

static void choose_input(uint16_t address)
{
	tv.input = address;
	broadcast(CEC_MSG_SET_STREAM_PATH, address);
}

static void assert_comes_to_rest(enum tv_power power)
{
	pass(60 * SECOND);
	assert_true(dialogue.wake_at == NEVER);
	assert_int_equal(dialogue.power, power);
}

static void a_slow_tv_is_taken_once_it_listens(void **state G_GNUC_UNUSED)
{
	start((struct tv){.lag = 25 * SECOND}, PLUGGED, true);
	pass(5 * SECOND);
	choose_input(0x2000); /* by itself, as it starts */
	assert_comes_to_rest(TV_ON);
	assert_int_equal(tv.input, OURS);
}

static void missed_commands_are_given_again(void **state G_GNUC_UNUSED)
{
	start((struct tv){.misses = 2}, PLUGGED, true);
	assert_comes_to_rest(TV_ON);
	assert_int_equal(tv.heard[CEC_MSG_IMAGE_VIEW_ON], 3);
	tv.misses = 1;
	order(false);
	assert_comes_to_rest(TV_STANDBY);
	assert_int_equal(tv.heard[CEC_MSG_STANDBY], 2);
}

static void an_old_report_does_not_end_the_next_order(void **state G_GNUC_UNUSED)
{
	start((struct tv){.on = true, .lag = 2 * SECOND}, PLUGGED, false);
	tv.misses = 1;
	order(true);
	broadcast(CEC_MSG_STANDBY, 0);
	assert_comes_to_rest(TV_ON);
	assert_true(tv.on);
	assert_int_equal(tv.input, OURS);
}

static void a_deaf_tv_is_given_up(void **state G_GNUC_UNUSED)
{
	start((struct tv){.silent = true}, PLUGGED, true);
	assert_comes_to_rest(TV_NO_ANSWER);
	move(UNPLUGGED); /* as some do when their input is switched */
	move(PLUGGED);
	assert_comes_to_rest(TV_NO_ANSWER);
	assert_int_equal(tv.heard[CEC_MSG_IMAGE_VIEW_ON], 8);
	start((struct tv){.absent = true}, UNPLUGGED, false);
	assert_comes_to_rest(TV_NO_CABLE);
	start((struct tv){0}, CLAIMING, true);
	assert_comes_to_rest(TV_NO_ANSWER);
}

static void a_tv_with_no_hotplug_is_woken_and_then_taken(void **state G_GNUC_UNUSED)
{
	start((struct tv){0}, UNPLUGGED, true);
	assert_true(tv.on);
	assert_int_equal(dialogue.power, TV_STANDBY);
	pass(4 * SECOND);
	move(CLAIMING);
	move(PLUGGED);
	assert_comes_to_rest(TV_ON);
	assert_int_equal(tv.input, OURS);
}

static void a_tv_that_comes_late_is_woken_but_not_put_to_sleep(void **state G_GNUC_UNUSED)
{
	start((struct tv){.absent = true}, UNPLUGGED, true);
	assert_comes_to_rest(TV_NO_CABLE);
	tv.absent = false;
	move(PLUGGED);
	assert_comes_to_rest(TV_ON);
	assert_int_equal(tv.input, OURS);

	start((struct tv){.absent = true}, PLUGGED, true);
	assert_comes_to_rest(TV_NO_ANSWER);
	tv.absent = false;
	broadcast(CEC_MSG_REPORT_PHYSICAL_ADDR, 0);
	assert_comes_to_rest(TV_ON);

	start((struct tv){.on = true, .absent = true}, UNPLUGGED, false);
	assert_comes_to_rest(TV_NO_CABLE);
	tv.absent = false;
	move(PLUGGED);
	assert_comes_to_rest(TV_ON);
	assert_int_equal(tv.heard[CEC_MSG_STANDBY] + tv.heard[CEC_MSG_IMAGE_VIEW_ON], 0);
}

static void a_person_has_their_way(void **state G_GNUC_UNUSED)
{
	start((struct tv){.on = true, .silent = true}, PLUGGED, true);
	choose_input(0x2000);
	broadcast(CEC_MSG_REQUEST_ACTIVE_SOURCE, 0);
	assert_comes_to_rest(TV_NO_ANSWER);
	assert_int_equal(tv.input, 0x2000);

	start((struct tv){.lag = 3 * SECOND}, PLUGGED, true);
	tv.on = false;
	broadcast(CEC_MSG_STANDBY, 0);
	assert_comes_to_rest(TV_STANDBY);
	assert_false(tv.on);

	start((struct tv){.on = true}, PLUGGED, false);
	tv.absent = true;
	move(UNPLUGGED);
	pass(2 * SECOND);
	tv = (struct tv){.on = true};
	move(PLUGGED);
	assert_comes_to_rest(TV_ON);
}

static void a_tv_that_starts_is_told_of_the_input_it_had(void **state G_GNUC_UNUSED)
{
	start((struct tv){.on = true}, PLUGGED, true);
	broadcast(CEC_MSG_STANDBY, 0);
	tv.input = 0;
	broadcast(CEC_MSG_REQUEST_ACTIVE_SOURCE, 0);
	assert_int_equal(tv.input, OURS);
	assert_int_equal(dialogue.power, TV_ON);
	order(false);
	assert_comes_to_rest(TV_STANDBY);
	int before = tv.heard[CEC_MSG_ACTIVE_SOURCE];
	broadcast(CEC_MSG_REQUEST_ACTIVE_SOURCE, 0);
	assert_int_equal(tv.heard[CEC_MSG_ACTIVE_SOURCE], before);
}

/* The key's symbol, or 0. A `button` below 0 is a release. */
static uint32_t press(struct remote *remote, int button, int64_t milliseconds)
{
	uint8_t opcode = button < 0 ? CEC_MSG_USER_CONTROL_RELEASED : CEC_MSG_USER_CONTROL_PRESSED;
	struct cec_msg message = {
		.rx_ts = milliseconds * MILLISECOND, .len = 3, .msg = {0x04, opcode, button}};
	struct device_event key;
	if (!remote_hear(remote, &message, &key))
		return 0;
	assert_int_equal(key.repeats, key.time > remote->pressed_at);
	return key.key;
}

static void a_press_is_one_key_and_a_hold_repeats(void **state G_GNUC_UNUSED)
{
	struct remote remote = {0};
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_SELECT, 0), XKB_KEY_Return);
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_SELECT, 100), 0);
	assert_int_equal(press(&remote, -1, 150), 0);
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_SELECT, 200), XKB_KEY_Return);
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_BACK, 300), XKB_KEY_BackSpace);
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_PAUSE, 350), XKB_KEY_XF86AudioPause);
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_VOLUME_UP, 400), 0);
	assert_int_equal(press(&remote, 0xff, 500), 0);
	int count = 0;
	for (int time = 1000; time <= 60000; time += 250)
		count += press(&remote, CEC_OP_UI_CMD_UP, time) == XKB_KEY_Up;
	assert_int_equal(count, 60);
	/* Its release was lost. */
	assert_int_equal(press(&remote, CEC_OP_UI_CMD_UP, 60600), XKB_KEY_Up);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_slow_tv_is_taken_once_it_listens),
		cmocka_unit_test(missed_commands_are_given_again),
		cmocka_unit_test(an_old_report_does_not_end_the_next_order),
		cmocka_unit_test(a_deaf_tv_is_given_up),
		cmocka_unit_test(a_tv_with_no_hotplug_is_woken_and_then_taken),
		cmocka_unit_test(a_tv_that_comes_late_is_woken_but_not_put_to_sleep),
		cmocka_unit_test(a_person_has_their_way),
		cmocka_unit_test(a_tv_that_starts_is_told_of_the_input_it_had),
		cmocka_unit_test(a_press_is_one_key_and_a_hold_repeats),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
