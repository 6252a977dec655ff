/* The TV's remote control as a keyboard. The TV repeats a held key and we never do, so a release
 * that is lost leaves nothing held. */
#pragma once

#include <linux/cec.h>

#include "backend/backend.h"

/* Zero it to start. */
struct remote {
	bool held;
	uint8_t button;
	int64_t pressed_at, heard_at;
};

/* Takes any message. Returns whether it makes a key. */
bool remote_hear(struct remote *remote, const struct cec_msg *message, struct device_event *key);
