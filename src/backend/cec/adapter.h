/* One of the kernel's CEC adapters. Any call may wait on its driver, so none is made from the frame
 * thread. */
#pragma once

#include <glib.h>

#include "backend/backend.h"
#include "backend/cec/bus.h"

struct adapter {
	int fd;
	char path[64];
	struct connector_id connector; /* zeroed if the driver does not say */
};

/* `device` alone, or with NULL all that there are. */
GPtrArray *adapter_list(const char *device);
/* Opening says nothing on the bus. If it `waits`, adapter_send() brings the answer back. */
bool adapter_open(struct adapter *adapter, const char *path, bool waits, struct error *error);
void adapter_close(struct adapter *adapter);

/* Whether it has a connector, which for all we know is `output`; NULL stands for any. */
bool adapter_may_serve(const struct adapter *adapter, const char *output);
/* Whether its connector is dark while another shows a picture. */
bool adapter_is_passed_over(const struct adapter *adapter);
/* Corrects "no cable" where there is a screen that gives no CEC address, as monitors do. */
enum tv_power adapter_judge(const struct adapter *adapter, enum tv_power power);

/* Has the bus's messages come to this file alone. Fails if another program has them. */
bool adapter_listen(const struct adapter *adapter, struct error *error);
/* Whether no program has given it a role. */
bool adapter_is_free(const struct adapter *adapter);
/* Makes it a playback device of this name, unless it is that already. The role outlasts the file,
 * and the kernel claims an address for it whenever there is a hotplug. */
void adapter_claim(const struct adapter *adapter, const char *name);
/* Unless another program has claimed it since. */
void adapter_release(const struct adapter *adapter, const char *name);
struct cec_place adapter_place(const struct adapter *adapter);
bool adapter_send(const struct adapter *adapter, struct cec_msg *message);
