#include "remote/handover.h"

#include <sys/mman.h>
#include <unistd.h>

#include "control/verbs.h"
#include "show/unit-remote.h"

json_t *handover_describe(const struct unit *unit)
{
	g_autofree char *folder = g_path_get_dirname(unit->path ? unit->path : "");
	json_t *description =
		json_pack("{so so so}", "name", message_string(unit_name(unit)), "hostname",
			  message_string(unit_hostname(unit)), "folder", message_string(folder));
	const char *zone = unit_value(unit, SECTION_HOURS, HOURS_TIMEZONE)->text;
	if (zone && *zone)
		json_object_set_new(description, "timezone", message_string(zone));
	for (int key = 0; remote_params[key].name; key++) {
		const char *text = unit_value(unit, SECTION_REMOTE, key)->text;
		if (text && *text)
			json_object_set_new(description, remote_params[key].name,
					    message_string(text));
	}
	return description;
}

int handover_file(const json_t *description)
{
	int file = memfd_create("configuration", MFD_CLOEXEC);
	json_dumpfd(description, file, 0);
	lseek(file, 0, SEEK_SET);
	return file;
}
