#include "backend/cec/adapter.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "backend/kms/node.h"

GPtrArray *adapter_list(const char *device)
{
	if (!device)
		return node_list("/dev/cec[0-9]*");
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(paths, g_strdup(device));
	return paths;
}

bool adapter_open(struct adapter *adapter, const char *path, bool waits, struct error *error)
{
	*adapter = (struct adapter){
		node_open(path, O_RDWR | O_NOCTTY | (waits ? 0 : O_NONBLOCK), error)};
	if (adapter->fd < 0)
		return error_prefix(error, "display.cec: ");
	struct cec_caps caps = {0};
	if (ioctl(adapter->fd, CEC_ADAP_G_CAPS, &caps) < 0 ||
	    !(caps.capabilities & CEC_CAP_TRANSMIT)) {
		adapter_close(adapter);
		return error_set(error, "display.cec: %s is not a CEC adapter that can send", path);
	}
	g_strlcpy(adapter->path, path, sizeof adapter->path);
	struct cec_connector_info info = {0};
	if (ioctl(adapter->fd, CEC_ADAP_G_CONNECTOR_INFO, &info) == 0 &&
	    info.type == CEC_CONNECTOR_TYPE_DRM)
		adapter->connector = (struct connector_id){info.drm.card_no, info.drm.connector_id};
	return true;
}

void adapter_close(struct adapter *adapter)
{
	close(adapter->fd);
	adapter->fd = -1;
}

static bool attribute_is(const char *folder, const char *name, const char *value)
{
	g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
	return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(g_strchomp(text), value);
}

/* Such as /sys/class/drm/card1-HDMI-A-1; NULL on older kernels, which give no ids there. The card
 * itself would tell, but whoever opens a free card becomes its master. */
static char *connector_folder(const struct adapter *adapter)
{
	g_autofree char *id = g_strdup_printf("%u", adapter->connector.id);
	g_autofree char *all = g_strdup_printf("/sys/class/drm/card%u-*", adapter->connector.card);
	g_autoptr(GPtrArray) folders = node_list(all);
	for (unsigned i = 0; i < folders->len; i++)
		if (attribute_is(folders->pdata[i], "connector_id", id))
			return g_strdup(folders->pdata[i]);
	return NULL;
}

bool adapter_may_serve(const struct adapter *adapter, const char *output)
{
	g_autofree char *folder = output ? connector_folder(adapter) : NULL;
	return adapter->connector.id &&
	       (!folder || g_ascii_strcasecmp(strchr(folder, '-') + 1, output) == 0);
}

static bool shows_picture(const char *folder)
{
	return attribute_is(folder, "enabled", "enabled") &&
	       attribute_is(folder, "status", "connected");
}

bool adapter_is_passed_over(const struct adapter *adapter)
{
	g_autofree char *own = connector_folder(adapter);
	if (!own || shows_picture(own))
		return false;
	g_autoptr(GPtrArray) folders = node_list("/sys/class/drm/card*-*");
	for (unsigned i = 0; i < folders->len; i++)
		if (shows_picture(folders->pdata[i]))
			return true;
	return false;
}

enum tv_power adapter_judge(const struct adapter *adapter, enum tv_power power)
{
	g_autofree char *folder = power == TV_NO_CABLE ? connector_folder(adapter) : NULL;
	return folder && attribute_is(folder, "status", "connected") ? TV_NO_ANSWER : power;
}

bool adapter_listen(const struct adapter *adapter, struct error *error)
{
	/* Others may still send, so that cec-ctl and the doctor work beside a player. */
	uint32_t mode = CEC_MODE_INITIATOR | CEC_MODE_EXCL_FOLLOWER;
	if (ioctl(adapter->fd, CEC_S_MODE, &mode) == 0)
		return true;
	return error_set(error, "display.cec: cannot use %s: %s", adapter->path,
			 errno == EBUSY ? "another program has it" : g_strerror(errno));
}

static struct cec_log_addrs present_role(const struct adapter *adapter)
{
	struct cec_log_addrs role = {0};
	ioctl(adapter->fd, CEC_ADAP_G_LOG_ADDRS, &role);
	return role;
}

/* Without CEC_LOG_ADDRS_FL_ALLOW_RC_PASSTHRU, the input device that some kernels make of the remote
 * stays silent, so each key comes once. */
static struct cec_log_addrs playback_role(const char *name)
{
	struct cec_log_addrs role = {
		.cec_version = CEC_OP_CEC_VERSION_1_4,
		.num_log_addrs = 1,
		.vendor_id = CEC_VENDOR_ID_NONE,
		.flags = CEC_LOG_ADDRS_FL_ALLOW_UNREG_FALLBACK,
		.primary_device_type = {CEC_OP_PRIM_DEVTYPE_PLAYBACK},
		.log_addr_type = {CEC_LOG_ADDR_TYPE_PLAYBACK},
		.all_device_types = {CEC_OP_ALL_DEVTYPE_PLAYBACK},
	};
	g_autofree char *ascii = g_str_to_ascii(name, "C");
	g_strlcpy(role.osd_name, ascii, sizeof role.osd_name);
	return role;
}

static bool has_role(const struct adapter *adapter, const struct cec_log_addrs *role)
{
	struct cec_log_addrs present = present_role(adapter);
	return present.num_log_addrs == role->num_log_addrs && present.flags == role->flags &&
	       present.log_addr_type[0] == role->log_addr_type[0] &&
	       g_str_equal(present.osd_name, role->osd_name);
}

bool adapter_is_free(const struct adapter *adapter)
{
	return present_role(adapter).num_log_addrs == 0;
}

static void clear_role(const struct adapter *adapter)
{
	ioctl(adapter->fd, CEC_ADAP_S_LOG_ADDRS, &(struct cec_log_addrs){0});
}

void adapter_claim(const struct adapter *adapter, const char *name)
{
	struct cec_log_addrs role = playback_role(name);
	if (has_role(adapter, &role))
		return;
	/* Both are refused while another claim is under way, whose end is an event. */
	clear_role(adapter);
	ioctl(adapter->fd, CEC_ADAP_S_LOG_ADDRS, &role);
}

void adapter_release(const struct adapter *adapter, const char *name)
{
	struct cec_log_addrs role = playback_role(name);
	if (has_role(adapter, &role))
		clear_role(adapter);
}

struct cec_place adapter_place(const struct adapter *adapter)
{
	struct cec_log_addrs role = present_role(adapter);
	struct cec_place place = {CEC_PHYS_ADDR_INVALID,
				  role.log_addr_mask ? role.log_addr[0] : CEC_LOG_ADDR_INVALID};
	ioctl(adapter->fd, CEC_ADAP_G_PHYS_ADDR, &place.physical);
	return place;
}

bool adapter_send(const struct adapter *adapter, struct cec_msg *message)
{
	return ioctl(adapter->fd, CEC_TRANSMIT, message) == 0;
}
