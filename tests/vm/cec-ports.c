/* Preloaded into the player: vivid's adapters name no connector, as vc4's do. This answers that one
 * question from /run/ports/MINOR, which holds a card's number and a connector's id. */
#include <dlfcn.h>
#include <linux/cec.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

static int name_connector(int fd, struct cec_connector_info *info)
{
	struct stat node = {0};
	char text[64], *rest;
	fstat(fd, &node);
	snprintf(text, sizeof text, "/run/ports/%u", minor(node.st_rdev));
	FILE *file = fopen(text, "re");
	if (!file)
		return -1;
	if (fgets(text, sizeof text, file)) {
		info->type = CEC_CONNECTOR_TYPE_DRM;
		info->drm.card_no = strtoul(text, &rest, 10);
		info->drm.connector_id = strtoul(rest, NULL, 10);
	}
	return fclose(file);
}

int ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	if (request == CEC_ADAP_G_CONNECTOR_INFO)
		return name_connector(fd, argument);
	__typeof__(ioctl) *real = dlsym(RTLD_NEXT, __func__);
	return real(fd, request, argument);
}
