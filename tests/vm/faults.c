/* Preloaded into the player: the faults of real drivers that QEMU's cards never have.
 * Each lasts for as long as there is a file of its name in /run/faults:
 *
 *   no-modes     the first screen is connected but offers no modes
 *   composite    the first connector is composite video, which cannot tell if it has a screen
 *   phantom      the first connector has no EDID, and so only the fallback modes
 *   deep-colour  connectors have "max bpc" and "Broadcast RGB"; what is set is written to the file
 *   only-XXXX    planes take no format but the one with this fourcc
 *   first-mode   the first mode is refused
 *   busy         two flips in three come too early
 *   yuv-test     a commit that sets a YUV framebuffer is refused, and so is its test
 *   yuv-commit   such a commit passes its test, and is then refused
 *
 * A byte is added to the file each time that its fault strikes. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define FAULT(name) "/run/faults/" name

static bool is_yuv[4096]; /* by framebuffer; the kernel gives the lowest number that is free */

static bool strikes(const char *fault)
{
	int file = open(fault, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (file < 0)
		return false;
	bool counted = write(file, "x", 1) == 1;
	close(file);
	return counted;
}

static uint32_t phantom;

static void make_phantom(drmModeConnector *connector)
{
	int count = 0;
	for (int i = 0; i < connector->count_modes; i++) {
		drmModeModeInfo mode = connector->modes[i];
		mode.type &= ~DRM_MODE_TYPE_PREFERRED;
		if (mode.hdisplay <= 1024 && mode.hdisplay * 3 == mode.vdisplay * 4)
			connector->modes[count++] = mode;
	}
	connector->count_modes = count;
	connector->mmWidth = connector->mmHeight = 0;
	phantom = connector->connector_id;
}

drmModeConnector *drmModeGetConnector(int fd, uint32_t id)
{
	__typeof__(drmModeGetConnector) *real = dlsym(RTLD_NEXT, __func__);
	drmModeConnector *connector = real(fd, id);
	if (connector && connector->connector_type_id == 1 && strikes(FAULT("no-modes")))
		connector->count_modes = 0;
	if (connector && connector->connector_type_id == 1 && strikes(FAULT("composite"))) {
		connector->connector_type = DRM_MODE_CONNECTOR_Composite;
		connector->connection = DRM_MODE_UNKNOWNCONNECTION;
	}
	if (connector && connector->connector_type_id == 1 && strikes(FAULT("phantom")))
		make_phantom(connector);
	return connector;
}

drmModeObjectProperties *drmModeObjectGetProperties(int fd, uint32_t object_id,
						    uint32_t object_type)
{
	__typeof__(drmModeObjectGetProperties) *real = dlsym(RTLD_NEXT, __func__);
	drmModeObjectProperties *all = real(fd, object_id, object_type);
	for (uint32_t i = 0; all && object_id == phantom && i < all->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(fd, all->props[i]);
		if (strcmp(property->name, "EDID") == 0)
			all->prop_values[i] = 0;
		drmModeFreeProperty(property);
	}
	return all;
}

/* Two properties that every connector has, and that nothing here needs, stand in for those. */
static const char *const deep_names[][2] = {{"non-desktop", "max bpc"}, {"DPMS", "Broadcast RGB"}};
static uint32_t deep_ids[2];

drmModePropertyRes *drmModeGetProperty(int fd, uint32_t id)
{
	static const char *const ranges[] = {"Automatic", "Full", "Limited 16:235"};
	__typeof__(drmModeGetProperty) *real = dlsym(RTLD_NEXT, __func__);
	drmModePropertyRes *property = real(fd, id);
	for (int i = 0; property && i < 2; i++) {
		if (strcmp(property->name, deep_names[i][0]) != 0 ||
		    access(FAULT("deep-colour"), F_OK) != 0)
			continue;
		deep_ids[i] = id;
		snprintf(property->name, sizeof property->name, "%s", deep_names[i][1]);
		for (int choice = 0; choice < 3 && choice < property->count_enums; choice++)
			snprintf(property->enums[choice].name, DRM_PROP_NAME_LEN, "%s",
				 ranges[choice]);
	}
	return property;
}

int drmModeAtomicAddProperty(drmModeAtomicReq *req, uint32_t object_id, uint32_t property_id,
			     uint64_t value)
{
	__typeof__(drmModeAtomicAddProperty) *real = dlsym(RTLD_NEXT, __func__);
	if (property_id != deep_ids[0] && property_id != deep_ids[1])
		return real(req, object_id, property_id, value);
	int file = open(FAULT("deep-colour"), O_WRONLY | O_APPEND | O_CLOEXEC);
	dprintf(file, "%s=%d;", deep_names[property_id == deep_ids[1]][1], (int)value);
	return close(file);
}

static bool is_withheld(uint32_t format)
{
	static const char *const formats[] = {"AR24", "RG16"};
	for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
		char fault[32];
		snprintf(fault, sizeof fault, FAULT("only-%s"), formats[i]);
		if (strikes(fault))
			return memcmp(&format, formats[i], 4) != 0;
	}
	return false;
}

drmModePlane *drmModeGetPlane(int fd, uint32_t id)
{
	__typeof__(drmModeGetPlane) *real = dlsym(RTLD_NEXT, __func__);
	drmModePlane *plane = real(fd, id);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		if (is_withheld(plane->formats[i]))
			plane->formats[i] = 0;
	return plane;
}

static bool sets_yuv(int fd, const struct drm_mode_atomic *commit)
{
	const uint32_t *counts = (void *)commit->count_props_ptr, *ids = (void *)commit->props_ptr;
	const uint64_t *values = (void *)commit->prop_values_ptr;
	for (uint32_t object = 0, i = 0, end = 0; object < commit->count_objs; object++)
		for (end += counts[object]; i < end; i++) {
			struct drm_mode_get_property property = {.prop_id = ids[i]};
			if (values[i] < sizeof is_yuv && is_yuv[values[i]] &&
			    drmIoctl(fd, DRM_IOCTL_MODE_GETPROPERTY, &property) == 0 &&
			    strcmp(property.name, "FB_ID") == 0)
				return true;
		}
	return false;
}

/* An errno, or 0. */
static int refusal(int fd, const struct drm_mode_atomic *commit)
{
	static int mode_sets, flips;
	bool test = commit->flags & DRM_MODE_ATOMIC_TEST_ONLY;
	if (commit->flags & DRM_MODE_ATOMIC_ALLOW_MODESET && mode_sets++ == 0 &&
	    strikes(FAULT("first-mode")))
		return EINVAL;
	if (!test && commit->flags & DRM_MODE_ATOMIC_NONBLOCK && ++flips % 3 &&
	    strikes(FAULT("busy")))
		return EBUSY;
	if (sets_yuv(fd, commit) &&
	    (strikes(FAULT("yuv-test")) || (!test && strikes(FAULT("yuv-commit")))))
		return ENOSPC; /* as vc4 says when its planes would need too much bandwidth */
	return 0;
}

int drmIoctl(int fd, unsigned long request, void *argument)
{
	__typeof__(drmIoctl) *real = dlsym(RTLD_NEXT, __func__);
	if (request == DRM_IOCTL_MODE_ATOMIC && (errno = refusal(fd, argument)))
		return -1;
	int result = real(fd, request, argument);
	if (result == 0 && request == DRM_IOCTL_MODE_ADDFB2) {
		const struct drm_mode_fb_cmd2 *added = argument;
		is_yuv[added->fb_id % sizeof is_yuv] = added->pitches[1] != 0;
	}
	return result;
}
