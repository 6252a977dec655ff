/* vitrine-admin: the admin page, /metrics and MQTT. The player starts it when unit.ini asks, with
 * the settings on standard input, and kills it when it ends. It does everything through the
 * control socket. */
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "control/child.h"
#include "editor/routes.h"
#include "programs/vitrine-admin/mqtt.h"
#include "programs/vitrine-admin/routes.h"
#include "programs/vitrine-admin/visits.h"
#include "web/http.h"
#include "web/jobs.h"

enum { RETRY_SECONDS = 3 };

static void on_host_changed(void *mqtt)
{
	mqtt_follow_host(mqtt);
}

static void on_admitted(void)
{
	static atomic_llong next;
	if (clock_now() < next)
		return;
	next = clock_now() + SECOND;
	host_contact("page");
}

int main(int argc, char **argv)
{
	struct host host =
		host_read(argc, argv,
			  "The player starts vitrine-admin when [remote] in unit.ini asks for it.");
	child_follow_parent();
	umask(077); /* a pending order's URL may hold a secret */
	/* Encoding pictures for a viewer must give way to drawing them. */
	setpriority(PRIO_PROCESS, 0, 10);
	host_report("vitrine-admin", NULL);

	host_follow(&host, on_host_changed,
		    host_text(&host, REMOTE_MQTT) ? mqtt_start(&host) : NULL);
	const struct wing wings[] = {
		routes_create(&host), visits_wing(&host), jobs_wing(), editor_wing(&host), {0},
	};
	struct site site = {"admin page", "index.html", wings, .admitted = on_admitted};
	/* The address may come only with the network, and the port be freed later. */
	struct error error;
	while (host_text(&host, REMOTE_LISTEN) && !http_start(&host, site, &error)) {
		host_report("admin page", error.text);
		sleep(RETRY_SECONDS);
	}
	host_report("admin page", NULL);
	for (;;)
		pause();
}
