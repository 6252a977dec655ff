/* A panel that is not there. Its buffers rotate as a real one's do, so damage is really tested. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <glib.h>

#include "backend/headless/scaler.h"
#include "base/alarm.h"
#include "base/clock.h"

enum { MAX_BUFFERS = 4 };

struct target {
	GLuint texture, framebuffer;
	int64_t presented; /* the count of presents when it was last shown; 0 if never */
};

struct headless {
	struct backend backend;
	struct backend_listener listener;
	EGLDisplay display;
	EGLContext context;
	struct target buffers[MAX_BUFFERS];
	int buffer_count;
	int64_t presents;
	bool paced;
	GLenum format;
	enum imitation imitation;
	struct planes planes[1 + MAX_IN_FLIGHT]; /* on the screen, and then in flight */
	int in_flight;
	sd_event_source *flip, *change;
};

static void await_flip(const struct headless *self)
{
	int64_t refresh = self->backend.output.refresh;
	alarm_set(self->flip, self->paced ? (clock_now() / refresh + 1) * refresh : 0);
}

static int on_flip(sd_event_source *source G_GNUC_UNUSED, uint64_t usec, void *data)
{
	struct headless *self = data;
	planes_release(&self->planes[0]);
	for (int i = 0; i < self->in_flight; i++)
		self->planes[i] = self->planes[i + 1];
	if (--self->in_flight > 0)
		await_flip(self);
	self->listener.frame_done(self->listener.data,
				  self->paced ? (int64_t)usec * 1000 : clock_now(), true);
	return 0;
}

static int on_change(sd_event_source *source G_GNUC_UNUSED, void *data)
{
	struct headless *self = data;
	self->listener.output_changed(self->listener.data);
	return 0;
}

static void destroy(struct backend *backend)
{
	struct headless *self = (struct headless *)backend;
	sd_event_source_disable_unref(self->flip);
	sd_event_source_disable_unref(self->change);
	for (int i = 0; i <= self->in_flight; i++)
		planes_release(&self->planes[i]);
	if (self->context) {
		eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
		eglDestroyContext(self->display, self->context);
	}
	/* No eglTerminate(): it unloads the driver, which only slows the exit. */
	g_free(self);
}

static bool make_context(struct headless *self)
{
	static const EGLint gles2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
	self->display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	if (!eglInitialize(self->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API))
		return false;
	self->context = eglCreateContext(self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, gles2);
	return self->context &&
	       eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

static struct backend *create(sd_event *loop, const struct backend_config *config,
			      const struct backend_listener *listener, struct error *error)
{
	struct headless *self = g_new0(struct headless, 1);
	self->backend.type = &headless_backend;
	self->listener = *listener;
	self->buffer_count = CLAMP(config->buffers, 1, MAX_BUFFERS);
	self->paced = config->paced;
	self->format = config->screen_order ? GL_BGRA_EXT : GL_RGBA;
	self->imitation = config->imitation;
	if (!make_context(self)) {
		error_set(error, "no off-screen GLES2 context (EGL error 0x%x); is Mesa installed?",
			  eglGetError());
		destroy(&self->backend);
		return NULL;
	}

	GLint limit = 0;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
	if (config->max_side)
		limit = MIN(limit, config->max_side);
	int longest = MAX(config->width, config->height), fitted = MIN(longest, limit);
	self->backend.output = (struct output){
		.has_context = true,
		.active = true,
		.width = MAX(config->width * fitted / longest, 1),
		.height = MAX(config->height * fitted / longest, 1),
		.panel_width = config->width,
		.panel_height = config->height,
		.refresh = SECOND / (config->gentle ? 30 : 60),
		.queues = true,
		.has_planes = config->imitation != IMITATE_NONE,
		.name = "headless",
	};
	self->flip = alarm_create(loop, on_flip, self);
	sd_event_source_set_priority(self->flip, FLIP_PRIORITY);
	sd_event_add_defer(loop, &self->change, on_change, self);
	return &self->backend;
}

static struct surface acquire(struct backend *backend)
{
	struct headless *self = (struct headless *)backend;
	struct target *target = &self->buffers[self->presents % self->buffer_count];
	if (!target->texture) {
		glGenTextures(1, &target->texture);
		glBindTexture(GL_TEXTURE_2D, target->texture);
		glTexImage2D(GL_TEXTURE_2D, 0, (GLint)self->format, backend->output.width,
			     backend->output.height, 0, self->format, GL_UNSIGNED_BYTE, NULL);
		glBindTexture(GL_TEXTURE_2D, 0);
		glGenFramebuffers(1, &target->framebuffer);
		glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
		glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
				       target->texture, 0);
	}
	int age = target->presented ? (int)(self->presents + 1 - target->presented) : 0;
	return (struct surface){target->framebuffer, age};
}

static bool test(struct backend *backend, const struct planes *planes)
{
	return scaler_accepts(planes, &backend->output, ((struct headless *)backend)->imitation);
}

static void present(struct backend *backend, const struct planes *planes, bool drawn)
{
	struct headless *self = (struct headless *)backend;
	if (drawn) {
		struct target *target = &self->buffers[self->presents % self->buffer_count];
		target->presented = ++self->presents;
		glFinish();
	}
	self->planes[++self->in_flight] = planes_hold(planes);
	if (self->in_flight == 1)
		await_flip(self);
}

static void compose(const struct backend *backend, struct image *image)
{
	const struct headless *self = (const struct headless *)backend;
	if (self->planes[self->in_flight].count > 0 &&
	    planes_are_composed(&self->planes[self->in_flight]))
		scaler_compose(&self->planes[self->in_flight], &backend->output, image);
}

static void set_power(struct backend *backend, bool on)
{
	struct headless *self = (struct headless *)backend;
	backend->output.active = on;
	sd_event_source_set_enabled(self->change, SD_EVENT_ONESHOT);
}

const struct backend_type headless_backend = {
	.name = "headless",
	.create = create,
	.destroy = destroy,
	.acquire = acquire,
	.test = test,
	.present = present,
	.compose = compose,
	.set_power = set_power,
};
