#include "backend/kms/keyboard.h"

#include <glib.h>
#include <xkbcommon/xkbcommon.h>

#include "backend/kms/vt.h"
#include "base/alarm.h"

#define REPEAT_PERIOD (40 * MILLISECOND)

enum { XKB_CODE_OFFSET = 8 };

struct keyboard {
	const struct backend_listener *listener;
	struct xkb_state *state; /* made for the first key: most exhibits never see one */
	sd_event_source *repeat;
	struct device_event held;
	int64_t held_since;
};

static int on_repeat(sd_event_source *alarm, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct keyboard *keyboard = data;
	keyboard->held.time = clock_now();
	keyboard->held.repeats = true;
	if (keyboard->held.time - keyboard->held_since < REPEAT_LIMIT)
		alarm_set(alarm, keyboard->held.time + REPEAT_PERIOD);
	keyboard->listener->input(keyboard->listener->data, &keyboard->held);
	return 0;
}

struct keyboard *keyboard_create(sd_event *loop, const struct backend_listener *listener)
{
	struct keyboard *keyboard = g_new0(struct keyboard, 1);
	keyboard->listener = listener;
	keyboard->repeat = alarm_create(loop, on_repeat, keyboard);
	return keyboard;
}

void keyboard_destroy(struct keyboard *keyboard)
{
	sd_event_source_disable_unref(keyboard->repeat);
	xkb_state_unref(keyboard->state);
	g_free(keyboard);
}

static struct xkb_state *load_layout(void)
{
	struct xkb_context *context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	struct xkb_keymap *keymap = context ? xkb_keymap_new_from_names(context, NULL, 0) : NULL;
	struct xkb_state *state = keymap ? xkb_state_new(keymap) : NULL;
	xkb_keymap_unref(keymap);
	xkb_context_unref(context);
	return state;
}

static bool holding(const struct keyboard *keyboard, const char *modifier)
{
	return xkb_state_mod_name_is_active(keyboard->state, modifier, XKB_STATE_MODS_DEPRESSED) >
	       0;
}

void keyboard_key(struct keyboard *keyboard, int code, bool pressed, int64_t time)
{
	if (!keyboard->state && !(keyboard->state = load_layout()))
		return;
	xkb_keycode_t key = code + XKB_CODE_OFFSET;
	xkb_keysym_t symbol = xkb_state_key_get_one_sym(keyboard->state, key);
	xkb_state_update_key(keyboard->state, key, pressed ? XKB_KEY_DOWN : XKB_KEY_UP);
	if (pressed || code == keyboard->held.code)
		alarm_set(keyboard->repeat, NEVER);
	if (!pressed)
		return;
	if (symbol == XKB_KEY_c && holding(keyboard, XKB_MOD_NAME_CTRL) && vt_started_by_hand()) {
		keyboard->listener->closed(keyboard->listener->data);
		return;
	}
	keyboard->held = (struct device_event){
		.type = DEVICE_KEY,
		.time = time,
		.key = symbol == XKB_KEY_ISO_Left_Tab ? XKB_KEY_Tab : symbol,
		.code = code,
		.shift = holding(keyboard, XKB_MOD_NAME_SHIFT),
	};
	keyboard->held_since = time;
	if (xkb_keymap_key_repeats(xkb_state_get_keymap(keyboard->state), key))
		alarm_set(keyboard->repeat, time + REPEAT_DELAY);
	keyboard->listener->input(keyboard->listener->data, &keyboard->held);
}
