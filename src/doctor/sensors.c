#include "doctor/sensors.h"

#include <ifaddrs.h>
#include <math.h>
#include <net/if.h>
#include <netdb.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/member.h"
#include "doctor/firmware.h"
#include "doctor/tree.h"

enum { RELAY_LASTS_SECONDS = 6 * SENSORS_RELAY_SECONDS };

static json_t *read_relay(const char *root)
{
	g_autofree char *path = g_build_filename(root, SENSORS_RELAY, NULL);
	struct stat file;
	bool fresh = stat(path, &file) == 0 && time(NULL) - file.st_mtime < RELAY_LASTS_SECONDS;
	return fresh ? json_load_file(path, 0, NULL) : NULL;
}

static void add_heat(json_t *readings, const char *root)
{
	double thousandths;
	if (tree_number(root, "sys/class/thermal/thermal_zone0/temp", &thousandths))
		json_object_set_new(readings, "temperature",
				    json_real(round(thousandths / 125) / 8));
}

/* The same driver feeds the kernel's log and sysfs's get_throttled, so those add nothing; and the
 * latter answers its first reader with a kernel warning. Other chips have such alarms too. */
static void add_power(json_t *readings, const char *root, const json_t *firmware)
{
	bool known = json_object_get(firmware, "throttled");
	int bits = (int)member_number(firmware, "throttled");
	bool weak = bits & THROTTLED_UNDERVOLTAGE;
	if (known)
		json_object_set_new(
			readings, "undervoltage_since_boot",
			json_boolean(bits & THROTTLED_UNDERVOLTAGE << THROTTLED_SINCE_BOOT));
	g_autoptr(GPtrArray) monitors = tree_list(root, "sys/class/hwmon/*");
	for (unsigned i = 0; i < monitors->len; i++) {
		double alarm;
		if (tree_number(monitors->pdata[i], "in0_lcrit_alarm", &alarm)) {
			known = true;
			weak |= alarm != 0;
		}
	}
	if (known)
		json_object_set_new(readings, "undervoltage", json_boolean(weak));
}

json_t *sensors_glance(const char *root)
{
	json_t *readings = json_object();
	json_auto_t *relayed = read_relay(root);
	add_heat(readings, root);
	add_power(readings, root, relayed);
	return readings;
}

/* A mount that is attached nowhere, and ends with its descriptor. Only root gets one. */
static int mount_debugfs(void)
{
	auto_close int context = fsopen("debugfs", FSOPEN_CLOEXEC);
	if (context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	return fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
}

/* What the kernel has asked the firmware for. The card image leaves debugfs unmounted. */
static void add_requested_clocks(json_t *readings, const char *root)
{
	bool needs_mount = g_str_equal(root, "/") && tree_has(root, "proc/device-tree") &&
			   !tree_has(root, "sys/kernel/debug/clk");
	auto_close int mount = needs_mount ? mount_debugfs() : -1;
	g_autofree char *debugfs = mount >= 0 ? g_strdup_printf("/proc/self/fd/%d", mount)
					      : g_build_filename(root, "sys/kernel/debug", NULL);
	tree_copy_whole(readings, "gpu_mhz", debugfs, "clk/fw-clk-v3d/clk_rate", 1e6);
	tree_copy_whole(readings, "core_mhz", debugfs, "clk/fw-clk-core/clk_rate", 1e6);
}

json_t *sensors_read(const char *root)
{
	json_t *readings = json_object();
	g_autofree char *cpu = g_build_filename(root, "sys/devices/system/cpu/cpu0/cpufreq", NULL);
	tree_copy_whole(readings, "cpu_mhz", cpu, "scaling_cur_freq", 1e3);
	tree_copy_whole(readings, "cpu_limit_mhz", cpu, "scaling_max_freq", 1e3);
	tree_copy_whole(readings, "cpu_top_mhz", cpu, "cpuinfo_max_freq", 1e3);
	tree_copy_text(readings, "governor", cpu, "scaling_governor");

	json_auto_t *firmware = firmware_read(root);
	json_auto_t *relayed = json_object_get(firmware, "throttled") ? NULL : read_relay(root);
	json_object_update_missing(firmware, relayed);
	json_object_update(readings, firmware);
	if (json_object_get(firmware, "gpu_mhz"))
		json_object_set_new(readings, "measured", json_true());
	else
		add_requested_clocks(readings, root);
	add_heat(readings, root);
	add_power(readings, root, firmware);
	return readings;
}

json_t *sensors_addresses(void)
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
