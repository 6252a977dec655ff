/* Preloaded before Mesa's no-op DRM shim, to answer what the shim leaves unanswered. */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <vc4_drm.h>

#include "meter.h"
#include "witness.h"

/* From the kernel's v3d_drm.h, which Debian 12 does not ship. */
struct drm_v3d_get_param {
	__u32 param, pad;
	__u64 value;
};

enum { V3D_CORE0_IDENT0 = 4, V3D_CORE0_IDENT1 = 5, V3D_SUPPORTS_PERFMON = 10 };
#define DRM_IOCTL_V3D_GET_PARAM DRM_IOWR(DRM_COMMAND_BASE + 4, struct drm_v3d_get_param)

static int (*shim_ioctl)(int, unsigned long, ...);
static const char *gpu;

__attribute__((constructor)) static void start(void)
{
	gpu = getenv("WITNESS_GPU");
	/* The player's helpers are the host's programs, and must not inherit arm64 libraries. */
	unsetenv("LD_PRELOAD");
	unsetenv("LD_LIBRARY_PATH");
}

static int v3d_param(int fd, struct drm_v3d_get_param *param)
{
	if (param->param > V3D_SUPPORTS_PERFMON) {
		param->value = 0; /* newer than the shim, which would complain */
		return 0;
	}
	int result = shim_ioctl(fd, DRM_IOCTL_V3D_GET_PARAM, param);
	/* The shim knows only V3D 4.2. */
	if (result == 0 && strcmp(gpu, "v3d71") == 0) {
		if (param->param == V3D_CORE0_IDENT0)
			param->value = (param->value & 0x00ffffff) | 7 << 24;
		if (param->param == V3D_CORE0_IDENT1)
			param->value = (param->value & ~0xfULL) | 1;
	}
	return result;
}

static int answer(int fd, unsigned long request, void *argument)
{
	static unsigned long long jobs;
	if (!shim_ioctl)
		shim_ioctl = dlsym(RTLD_NEXT, "ioctl");

	if (request == DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD) {
		/* A fence that has signalled; with none, lima waits for ever. */
		((struct drm_syncobj_handle *)argument)->fd = eventfd(1, EFD_CLOEXEC);
		return 0;
	}
	if (gpu && strcmp(gpu, "vc4") == 0) {
		if (request == DRM_IOCTL_VC4_SUBMIT_CL) {
			((struct drm_vc4_submit_cl *)argument)->seqno = ++jobs;
			witness_job();
			return 0;
		}
		if (request == DRM_IOCTL_VC4_CREATE_SHADER_BO) {
			const struct drm_vc4_create_shader_bo *code = argument;
			witness_vc4_code((const uint64_t *)code->data, (int)(code->size / 8));
		}
		if (request == DRM_IOCTL_VC4_WAIT_SEQNO || request == DRM_IOCTL_VC4_WAIT_BO ||
		    request == DRM_IOCTL_VC4_SET_TILING)
			return 0;
	}
	if (gpu && strncmp(gpu, "v3d", 3) == 0 && request == DRM_IOCTL_V3D_GET_PARAM)
		return v3d_param(fd, argument);
	return shim_ioctl(fd, request, argument);
}

/* The shim's instructions are not counted: a board runs the kernel's in their place. */
int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	meter_tell(METER_PAUSE);
	int result = answer(fd, request, argument);
	meter_tell(METER_RESUME);
	return result;
}
