#include "backend/cec/link.h"

#include <sys/ioctl.h>

#include "backend/cec/dialogue.h"
#include "backend/cec/remote.h"
#include "base/alarm.h"

struct link {
	struct adapter adapter;
	const char *name;
	struct link_listener listener;
	sd_event_source *readable, *alarm;
	struct dialogue dialogue;
	struct remote remote;
	bool lost;
};

static uint32_t send_message(void *data, struct cec_msg *message)
{
	return adapter_send(&((struct link *)data)->adapter, message) ? message->sequence : 0;
}

/* Another program may have changed the role. */
static void find_place(struct link *link)
{
	adapter_claim(&link->adapter, link->name);
	dialogue_move(&link->dialogue, adapter_place(&link->adapter), clock_now());
}

/* The kernel does not repeat a claim that has failed. One that is under way it will not release. */
static void prepare_to_speak(struct link *link)
{
	if (cec_place_is_pending(adapter_place(&link->adapter)))
		adapter_release(&link->adapter, link->name);
	find_place(link);
}

static int on_readable(sd_event_source *source G_GNUC_UNUSED, int fd, uint32_t events, void *data)
{
	struct link *link = data;
	link->lost = events & (EPOLLERR | EPOLLHUP);
	bool moved = false;
	while (ioctl(fd, CEC_DQEVENT, &(struct cec_event){0}) == 0)
		moved = true;
	if (moved)
		find_place(link);
	for (struct cec_msg message = {0}; ioctl(fd, CEC_RECEIVE, &message) == 0;) {
		struct device_event key;
		if (remote_hear(&link->remote, &message, &key))
			link->listener.key(link->listener.data, &key);
		dialogue_hear(&link->dialogue, &message, clock_now());
	}
	alarm_set(link->alarm, link->dialogue.wake_at);
	link->listener.changed(link->listener.data);
	return 0;
}

static int on_alarm(sd_event_source *alarm, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct link *link = data;
	prepare_to_speak(link);
	dialogue_ring(&link->dialogue, clock_now());
	alarm_set(alarm, link->dialogue.wake_at);
	link->listener.changed(link->listener.data);
	return 0;
}

struct link *link_create(sd_event *loop, struct adapter adapter, const char *name,
			 struct link_listener listener)
{
	struct link *link = g_new(struct link, 1);
	*link = (struct link){adapter, name, listener, .alarm = alarm_create(loop, on_alarm, link)};
	dialogue_init(&link->dialogue, send_message, link);
	sd_event_add_io(loop, &link->readable, adapter.fd, EPOLLIN | EPOLLPRI, on_readable, link);
	return link;
}

void link_destroy(struct link *link)
{
	sd_event_source_disable_unref(link->readable);
	sd_event_source_disable_unref(link->alarm);
	adapter_release(&link->adapter, link->name);
	adapter_close(&link->adapter);
	g_free(link);
}

void link_order(struct link *link, bool on)
{
	prepare_to_speak(link);
	dialogue_order(&link->dialogue, on, clock_now());
	alarm_set(link->alarm, link->dialogue.wake_at);
}

void link_check(struct link *link)
{
	prepare_to_speak(link);
	dialogue_check(&link->dialogue, clock_now());
	alarm_set(link->alarm, link->dialogue.wake_at);
}

const struct adapter *link_adapter(const struct link *link)
{
	return &link->adapter;
}

enum tv_power link_power(const struct link *link)
{
	return adapter_judge(&link->adapter, link->dialogue.power);
}

bool link_is_lost(const struct link *link)
{
	return link->lost;
}
