/* Preloaded into the player: the card's connectors become HDMI-A-1, HDMI-A-2 and so on. */
#include <dlfcn.h>
#include <xf86drmMode.h>

static drmModeConnector *as_hdmi(const char *function, int fd, uint32_t id)
{
	__typeof__(drmModeGetConnector) *real = dlsym(RTLD_NEXT, function);
	drmModeConnector *connector = real(fd, id);
	if (connector && connector->connector_type == DRM_MODE_CONNECTOR_VIRTUAL)
		connector->connector_type = DRM_MODE_CONNECTOR_HDMIA;
	return connector;
}

drmModeConnector *drmModeGetConnector(int fd, uint32_t id)
{
	return as_hdmi(__func__, fd, id);
}

drmModeConnector *drmModeGetConnectorCurrent(int fd, uint32_t id)
{
	return as_hdmi(__func__, fd, id);
}
