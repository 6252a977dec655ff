#include "player/health.h"

#include <ifaddrs.h>
#include <math.h>
#include <net/if.h>
#include <netdb.h>

#include "base/problems.h"

static bool read_number(const char *folder, const char *name, double *number)
{
	g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
	if (!g_file_get_contents(path, &text, NULL, NULL))
		return false;
	*number = g_ascii_strtod(text, NULL);
	return true;
}

static void add_board(json_t *status, GPtrArray *problems)
{
	double number;
	if (read_number("/sys/class/thermal/thermal_zone0", "temp", &number)) {
		json_object_set_new(status, "temperature", json_real(round(number / 125) / 8));
		if (number >= 80000)
			g_ptr_array_add(
				problems,
				g_strdup_printf("the board is at %.0f °C, and slows down to cool",
						number / 1000));
	}
	g_autoptr(GDir) monitors = g_dir_open("/sys/class/hwmon", 0, NULL);
	for (const char *name; monitors && (name = g_dir_read_name(monitors));) {
		g_autofree char *folder = g_build_filename("/sys/class/hwmon", name, NULL);
		if (!read_number(folder, "in0_lcrit_alarm", &number))
			continue;
		json_object_set_new(status, "undervoltage", json_boolean(number != 0));
		if (number != 0)
			problems_note(problems,
				      "undervoltage: the power supply or its cable is too weak");
	}
}

/* How a technician finds the admin page. */
static json_t *list_addresses(void)
{
	json_t *addresses = json_array();
	struct ifaddrs *all;
	if (getifaddrs(&all) < 0)
		return addresses;
	for (const struct ifaddrs *each = all; each; each = each->ifa_next) {
		char text[NI_MAXHOST];
		if (each->ifa_addr && !(each->ifa_flags & IFF_LOOPBACK) &&
		    getnameinfo(each->ifa_addr, sizeof(struct sockaddr_in6), text, sizeof text,
				NULL, 0, NI_NUMERICHOST) == 0 &&
		    !g_str_has_prefix(text, "fe80:"))
			json_array_append_new(addresses, json_string(text));
	}
	freeifaddrs(all);
	return addresses;
}

void health_describe(json_t *status, GPtrArray *problems)
{
	add_board(status, problems);
	json_object_set_new(status, "addresses", list_addresses());
}
