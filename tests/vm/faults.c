/* Preloaded into the player: the faults of real drivers that QEMU's cards never have.
 * Each lasts for as long as there is a file of its name in /run/faults:
 *
 *   no-modes     the first screen is connected but offers no modes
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

drmModeConnector *drmModeGetConnector(int fd, uint32_t id)
{
	__typeof__(drmModeGetConnector) *real = dlsym(RTLD_NEXT, __func__);
	drmModeConnector *connector = real(fd, id);
	if (connector && connector->connector_type_id == 1 && strikes(FAULT("no-modes")))
		connector->count_modes = 0;
	return connector;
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
