/* usage: writeback PID    Prints what vkms composes for that process, as rows of B, G, R and X.
 * Only a card's master may ask for that, so the process lends its own open card for the commits.
 * The buffer belongs to this program, and goes when it ends. */
#include <drm_fourcc.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define MUST(condition) ((condition) ? (void)0 : err(1, "%s", #condition))

static int card;

static int borrow_master(pid_t pid)
{
	int process = pidfd_open(pid, 0);
	for (int number = 0; number < 256; number++) {
		int fd = pidfd_getfd(process, number, 0);
		if (fd >= 0 && drmGetNodeTypeFromFd(fd) == DRM_NODE_PRIMARY && drmIsMaster(fd))
			return fd;
	}
	errx(1, "process %d is no card's master", pid);
}

static uint32_t find_writeback(const drmModeRes *all)
{
	for (int i = 0; i < all->count_connectors; i++)
		if (drmModeGetConnectorCurrent(card, all->connectors[i])->connector_type ==
		    DRM_MODE_CONNECTOR_WRITEBACK)
			return all->connectors[i];
	errx(1, "the card has no writeback connector");
}

static void set(drmModeAtomicReq *request, uint32_t object, const char *name, uint64_t value)
{
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; i < all->count_props; i++)
		if (strcmp(drmModeGetProperty(card, all->props[i])->name, name) == 0)
			drmModeAtomicAddProperty(request, object, all->props[i], value);
}

int main(int argc, char **argv)
{
	MUST(argc == 2);
	pid_t process = (pid_t)strtol(argv[1], NULL, 10);
	int master = borrow_master(process);
	card = open("/dev/dri/card0", O_RDWR);
	MUST(drmSetClientCap(card, DRM_CLIENT_CAP_ATOMIC, 1) == 0);
	MUST(drmSetClientCap(card, DRM_CLIENT_CAP_WRITEBACK_CONNECTORS, 1) == 0);
	const drmModeRes *all = drmModeGetResources(card);
	uint32_t writeback = find_writeback(all), crtc = all->crtcs[0];
	const drmModeModeInfo *mode = &drmModeGetCrtc(card, crtc)->mode;
	if (!mode->clock)
		return 0; /* the screen is off */

	struct drm_mode_create_dumb dumb = {mode->vdisplay, mode->hdisplay, 32};
	MUST(drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) == 0);
	uint32_t target;
	MUST(drmModeAddFB2(card, dumb.width, dumb.height, DRM_FORMAT_XRGB8888,
			   (uint32_t[4]){dumb.handle}, (uint32_t[4]){dumb.pitch}, (uint32_t[4]){0},
			   &target, 0) == 0);

	/* vkms would forget the writeback, if another commit came before its next refresh. */
	kill(process, SIGSTOP);
	drmModeAtomicReq *request = drmModeAtomicAlloc();
	struct pollfd written = {-1, POLLIN};
	set(request, writeback, "CRTC_ID", crtc);
	set(request, writeback, "WRITEBACK_FB_ID", target);
	set(request, writeback, "WRITEBACK_OUT_FENCE_PTR", (uintptr_t)&written.fd);
	MUST(drmModeAtomicCommit(master, request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL) == 0);
	MUST(poll(&written, 1, -1) == 1);
	/* The master cannot see this connector, and could not switch off a CRTC that kept it. */
	request = drmModeAtomicAlloc();
	set(request, writeback, "CRTC_ID", 0);
	MUST(drmModeAtomicCommit(master, request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL) == 0);
	kill(process, SIGCONT);

	struct drm_mode_map_dumb map = {dumb.handle};
	MUST(drmIoctl(card, DRM_IOCTL_MODE_MAP_DUMB, &map) == 0);
	const char *pixels = mmap(NULL, dumb.size, PROT_READ, MAP_SHARED, card, (off_t)map.offset);
	MUST(pixels != MAP_FAILED);
	for (size_t y = 0; y < dumb.height; y++)
		fwrite(pixels + y * dumb.pitch, 4, dumb.width, stdout);
	return fclose(stdout) != 0;
}
