#include "backend/kms/swapchain.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <gbm.h>

#include "backend/kms/plane.h"

struct surface_format {
	uint32_t drawn, shown; /* by GL, and by the primary plane */
	bool has_alpha;        /* so overlays can be cut from it */
};

/* The best first. Over black, a premultiplied picture looks the same with its alpha as without. */
static const struct surface_format surface_formats[] = {
	{DRM_FORMAT_ARGB8888, DRM_FORMAT_XRGB8888, true},
	{DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR8888, true},
	{DRM_FORMAT_ARGB8888, DRM_FORMAT_ARGB8888, true},
	{DRM_FORMAT_ABGR8888, DRM_FORMAT_ABGR8888, true},
	{DRM_FORMAT_XRGB2101010, DRM_FORMAT_XRGB2101010},
	{DRM_FORMAT_RGB565, DRM_FORMAT_RGB565},
};

struct swapchain {
	int fd, max_side;
	const struct surface_format *format;
	struct gbm_device *device;
	EGLDisplay display;
	EGLConfig config;
	EGLContext context;

	int width, height;
	struct gbm_surface *buffers;
	EGLSurface surface;
	EGLSync mark;
};

struct swap_image {
	const struct swapchain *swapchain;
	struct gbm_bo *buffer;
	uint32_t framebuffers[2];
	int holders;
};

/* EGL cannot be asked for a native format, and a surface of any other is EGL_BAD_MATCH. Configs
 * come sorted, those without depth or multisampling first. */
static bool choose_config(struct swapchain *swapchain)
{
	const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
	EGLConfig configs[256];
	EGLint count = 0;
	eglChooseConfig(swapchain->display, wanted, configs, G_N_ELEMENTS(configs), &count);
	for (int i = 0; i < count && !swapchain->config; i++) {
		EGLint format = 0;
		eglGetConfigAttrib(swapchain->display, configs[i], EGL_NATIVE_VISUAL_ID, &format);
		if ((uint32_t)format == swapchain->format->drawn)
			swapchain->config = configs[i];
	}
	return swapchain->config != NULL;
}

static bool choose_format(struct swapchain *swapchain, const struct card *card, uint32_t plane)
{
	for (size_t i = 0; i < G_N_ELEMENTS(surface_formats); i++) {
		swapchain->format = &surface_formats[i];
		if (card_plane_takes(card, plane, swapchain->format->shown) &&
		    choose_config(swapchain))
			return true;
	}
	return false;
}

static bool make_current(const struct swapchain *swapchain, EGLSurface surface)
{
	return eglMakeCurrent(swapchain->display, surface, surface, swapchain->context);
}

static bool start_display(struct swapchain *swapchain)
{
	/* Made from the display card even where another renders: Mesa pairs the two. */
	swapchain->device = gbm_create_device(swapchain->fd);
	if (!swapchain->device)
		return false;
	swapchain->display = eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, swapchain->device, NULL);
	return eglInitialize(swapchain->display, NULL, NULL);
}

static bool start_context(struct swapchain *swapchain)
{
	const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
	swapchain->context =
		eglCreateContext(swapchain->display, swapchain->config, EGL_NO_CONTEXT, version);
	return swapchain->context && make_current(swapchain, EGL_NO_SURFACE);
}

struct swapchain *swapchain_create(const struct card *card, uint32_t primary_plane,
				   struct error *error)
{
	struct swapchain *swapchain = g_new0(struct swapchain, 1);
	swapchain->fd = card->fd;
	bool has_display = start_display(swapchain);
	bool has_format = has_display && choose_format(swapchain, card, primary_plane);
	if (!has_format || !start_context(swapchain)) {
		if (has_display && !has_format)
			error_set(error, "%s shows no pixel format that Mesa can draw", card->path);
		else
			error_set(
				error,
				"cannot start OpenGL ES on %s (EGL error 0x%x); is libgl1-mesa-dri installed?",
				card->path, eglGetError());
		swapchain_destroy(swapchain);
		return NULL;
	}
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &swapchain->max_side);
	return swapchain;
}

int swapchain_max_side(const struct swapchain *swapchain)
{
	return swapchain->max_side;
}

static void drop_buffers(struct swapchain *swapchain)
{
	if (swapchain->surface) {
		make_current(swapchain, EGL_NO_SURFACE);
		eglDestroySurface(swapchain->display, swapchain->surface);
	}
	g_clear_pointer(&swapchain->buffers, gbm_surface_destroy);
	swapchain->surface = EGL_NO_SURFACE;
	swapchain->width = swapchain->height = 0;
}

void swapchain_destroy(struct swapchain *swapchain)
{
	if (!swapchain)
		return;
	drop_buffers(swapchain);
	if (swapchain->context) {
		eglMakeCurrent(swapchain->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
		eglDestroyContext(swapchain->display, swapchain->context);
	}
	if (swapchain->display)
		eglTerminate(swapchain->display);
	g_clear_pointer(&swapchain->device, gbm_device_destroy);
	g_free(swapchain);
}

bool swapchain_resize(struct swapchain *swapchain, int width, int height, struct error *error)
{
	if (width == swapchain->width && height == swapchain->height)
		return true;
	drop_buffers(swapchain);
	/* Without a list of modifiers, the scanout flag picks a layout that the plane can read. */
	swapchain->buffers =
		gbm_surface_create(swapchain->device, width, height, swapchain->format->drawn,
				   GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING);
	if (swapchain->buffers)
		swapchain->surface = eglCreatePlatformWindowSurface(
			swapchain->display, swapchain->config, swapchain->buffers, NULL);
	if (!swapchain->surface || !make_current(swapchain, swapchain->surface))
		return error_set(error, "the GPU cannot make a screen of %dx%d", width, height);
	swapchain->width = width;
	swapchain->height = height;
	return true;
}

int swapchain_age(const struct swapchain *swapchain)
{
	EGLint age = 0;
	eglQuerySurface(swapchain->display, swapchain->surface, EGL_BUFFER_AGE_EXT, &age);
	return MAX(age, 0);
}

static void destroy_image(struct gbm_bo *buffer G_GNUC_UNUSED, void *data)
{
	struct swap_image *image = data;
	for (int i = 0; i < 2; i++)
		if (image->framebuffers[i])
			drmModeRmFB(image->swapchain->fd, image->framebuffers[i]);
	g_free(image);
}

struct swap_image *swapchain_swap(struct swapchain *swapchain)
{
	struct gbm_bo *buffer = eglSwapBuffers(swapchain->display, swapchain->surface)
					? gbm_surface_lock_front_buffer(swapchain->buffers)
					: NULL;
	if (!buffer)
		return NULL;
	if (!gbm_bo_get_user_data(buffer))
		gbm_bo_set_user_data(buffer,
				     g_memdup2(&(struct swap_image){swapchain, buffer},
					       sizeof(struct swap_image)),
				     destroy_image);
	return swap_image_hold(gbm_bo_get_user_data(buffer));
}

void swapchain_mark(struct swapchain *swapchain)
{
	if (swapchain->mark)
		eglDestroySync(swapchain->display, swapchain->mark);
	swapchain->mark = eglCreateSync(swapchain->display, EGL_SYNC_FENCE, NULL);
}

bool swapchain_passed_mark(const struct swapchain *swapchain)
{
	return eglClientWaitSync(swapchain->display, swapchain->mark, 0, 0) != EGL_TIMEOUT_EXPIRED;
}

struct swap_image *swap_image_hold(struct swap_image *image)
{
	if (image)
		image->holders++;
	return image;
}

void swap_image_release(struct swap_image *image)
{
	if (image && --image->holders == 0)
		gbm_surface_release_buffer(image->swapchain->buffers, image->buffer);
}

uint32_t swap_image_framebuffer(struct swap_image *image, bool blended)
{
	if (!image || (blended && !image->swapchain->format->has_alpha))
		return 0;
	const struct swapchain *swapchain = image->swapchain;
	uint32_t *id = &image->framebuffers[blended];
	if (*id)
		return *id;
	const uint32_t handles[4] = {gbm_bo_get_handle(image->buffer).u32};
	const uint32_t strides[4] = {gbm_bo_get_stride(image->buffer)};
	const uint32_t offsets[4] = {gbm_bo_get_offset(image->buffer, 0)};
	drmModeAddFB2(swapchain->fd, swapchain->width, swapchain->height,
		      blended ? swapchain->format->drawn : swapchain->format->shown, handles,
		      strides, offsets, id, 0);
	return *id;
}
