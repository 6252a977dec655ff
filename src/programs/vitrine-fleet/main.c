/* vitrine-fleet: one page for all the screens on a broker. `vitrine fleet` becomes it, with the
 * settings on standard input. */
#include <sys/stat.h>

#include "base/log.h"
#include "programs/vitrine-fleet/parcel.h"
#include "programs/vitrine-fleet/routes.h"
#include "web/desk.h"
#include "web/jobs.h"

int main(int argc, char **argv)
{
	/* Threads outlive main(). */
	static struct host host;
	static struct fleet fleet;
	static struct wing wings[3];
	host = desk_read(argc, argv, "`vitrine fleet` starts vitrine-fleet.");
	umask(077);
	struct error error;
	if (!fleet_open(&fleet, &host, &error)) {
		log_problem("fleet: %s", error.text);
		return 1;
	}
	parcel_tidy(fleet.cabinet);
	fleet_start(&fleet);
	wings[0] = routes_create(&fleet);
	wings[1] = jobs_wing();
	int status = desk_main(&host, (struct site){"fleet page", "fleet.html", wings});
	fleet_stop(&fleet);
	return status;
}
