#include "programs/vitrine-fleet/audience.h"

#include "programs/vitrine-fleet/bounded.h"
#include "web/broker.h"

const char *audience_name(const char *audience, const char *kind)
{
	return g_str_has_prefix(audience, kind) ? audience + strlen(kind) : NULL;
}

char *audience_topic(const struct host *host, const char *audience)
{
	if (g_str_equal(audience, "all"))
		return broker_topic(host, "", audience, "command");
	const char *kind = audience_name(audience, "unit/") ? "unit/" : "group/";
	const char *name = audience_name(audience, kind);
	return name && *name && strlen(name) <= MOST_NAME_BYTES
		       ? broker_topic(host, kind, name, "command")
		       : NULL;
}
