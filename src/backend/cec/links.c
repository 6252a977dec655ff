#include "backend/cec/links.h"

#include <sys/inotify.h>

#include "backend/cec/link.h"
#include "base/alarm.h"
#include "base/backoff.h"

/* For what sends no event, such as another program letting go. After these, an order or a check
 * tries again. */
enum { RETRIES = 8 };

struct links {
	sd_event *loop;
	struct links_setup setup;
	sd_event_source *nodes, *retry;
	struct backoff backoff;
	GPtrArray *open;
	/* The first screen gets the show back after standby, so it is woken too. */
	struct connector_id first_lit, lit;
	bool ordered, on;
	struct error problem;
};

static bool is_wanted(const struct links *links, const struct adapter *adapter)
{
	if (links->setup.device)
		return true;
	/* A TV that has dropped its hotplug might be on any port. */
	if (!links->lit.id)
		return adapter_may_serve(adapter, links->setup.output);
	return connector_id_same(adapter->connector, links->lit) ||
	       connector_id_same(adapter->connector, links->first_lit);
}

static void report(const struct links *links)
{
	struct tv_report best = {.problem = links->problem};
	for (unsigned i = 0; i < links->open->len; i++) {
		const struct adapter *adapter = link_adapter(links->open->pdata[i]);
		enum tv_power power = link_power(links->open->pdata[i]);
		bool is_lit = connector_id_same(adapter->connector, links->lit);
		if (i == 0 || is_lit || power > best.power) {
			best.power = power;
			g_strlcpy(best.device, adapter->path, sizeof best.device);
		}
		if (is_lit)
			break;
	}
	links->setup.report(links->setup.data, &best);
}

static void on_key(void *data, const struct device_event *key)
{
	const struct links *links = data;
	links->setup.key(links->setup.data, key);
}

static bool drop_unwanted(struct links *links)
{
	unsigned before = links->open->len;
	for (unsigned i = before; i-- > 0;)
		if (link_is_lost(links->open->pdata[i]) ||
		    !is_wanted(links, link_adapter(links->open->pdata[i])))
			link_destroy(g_ptr_array_steal_index(links->open, i));
	return links->open->len < before;
}

static void on_changed(void *data)
{
	struct links *links = data;
	if (drop_unwanted(links))
		alarm_set(links->retry, 0);
	report(links);
}

static gboolean has_path(const void *link, const void *path)
{
	return g_str_equal(link_adapter(link)->path, path);
}

static void try_adapter(struct links *links, const char *path)
{
	struct adapter adapter;
	if (!adapter_open(&adapter, path, false, &links->problem))
		return;
	if (!is_wanted(links, &adapter) || !adapter_listen(&adapter, &links->problem)) {
		adapter_close(&adapter);
		return;
	}
	struct link *link = link_create(links->loop, adapter, links->setup.name,
					(struct link_listener){on_key, on_changed, links});
	g_ptr_array_add(links->open, link);
	link_order(link, links->on);
}

static void review(struct links *links)
{
	if (!links->ordered)
		return;
	drop_unwanted(links);
	links->problem.text[0] = '\0';
	g_autoptr(GPtrArray) paths = adapter_list(links->setup.device);
	for (unsigned i = 0; i < paths->len; i++)
		if (!g_ptr_array_find_with_equal_func(links->open, paths->pdata[i], has_path, NULL))
			try_adapter(links, paths->pdata[i]);
	if (links->open->len > 0) /* the one at fault was somebody else's */
		links->problem.text[0] = '\0';
	if (!links->problem.text[0])
		links->backoff.failures = 0;
	bool retries = links->problem.text[0] && links->backoff.failures < RETRIES;
	int64_t now = clock_now();
	alarm_set(links->retry, retries ? now + backoff_fail(&links->backoff, now) : NEVER);
	report(links);
}

static int on_retry(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *links)
{
	review(links);
	return 0;
}

/* Unlike udev, this tells of a chmod too. */
static int on_node(sd_event_source *source G_GNUC_UNUSED, const struct inotify_event *event,
		   void *data)
{
	struct links *links = data;
	if (links->problem.text[0] || (event->len && g_str_has_prefix(event->name, "cec")))
		review(links);
	return 0;
}

struct links *links_create(sd_event *loop, struct links_setup setup)
{
	struct links *links = g_new(struct links, 1);
	*links = (struct links){loop, setup, .retry = alarm_create(loop, on_retry, links),
				.backoff = {SECOND, 60 * SECOND}, .open = g_ptr_array_new()};
	sd_event_add_inotify(loop, &links->nodes, "/dev", IN_CREATE | IN_MOVED_TO | IN_ATTRIB,
			     on_node, links);
	return links;
}

void links_destroy(struct links *links)
{
	for (unsigned i = 0; i < links->open->len; i++)
		link_destroy(links->open->pdata[i]);
	g_ptr_array_unref(links->open);
	sd_event_source_disable_unref(links->nodes);
	sd_event_source_disable_unref(links->retry);
	g_free(links);
}

void links_light(struct links *links, struct connector_id connector)
{
	links->lit = connector;
	if (!links->first_lit.id)
		links->first_lit = connector;
	review(links);
}

void links_order(struct links *links, bool on)
{
	links->ordered = true;
	links->on = on;
	for (unsigned i = 0; i < links->open->len; i++)
		link_order(links->open->pdata[i], on);
	review(links);
}

void links_check(struct links *links)
{
	for (unsigned i = 0; i < links->open->len; i++)
		link_check(links->open->pdata[i]);
	review(links);
}
