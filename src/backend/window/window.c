/* A window on a desktop, for trying a show out. Only vitrine-window links this, and so SDL. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <SDL.h>
#include <SDL_syswm.h>
#include <glib.h>

#include "backend/window/events.h"
#include "base/alarm.h"

struct window {
	struct backend base;
	struct backend_listener listener;
	SDL_Window *window;
	SDL_GLContext context;
	sd_event_source *readable, *frame_alarm, *change_alarm;
	int max_side;
	int64_t shown_at;
	bool powered;
};

static void measure(struct window *self)
{
	struct output *output = &self->base.output;
	SDL_GL_GetDrawableSize(self->window, &output->panel_width, &output->panel_height);
	output->width = CLAMP(output->panel_width, 1, self->max_side);
	output->height = CLAMP(output->panel_height, 1, self->max_side);
	output->active = self->powered;
	SDL_DisplayMode mode = {0};
	SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->window), &mode);
	output->refresh = SECOND / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

static void toggle_full_screen(const struct window *self)
{
	bool full = SDL_GetWindowFlags(self->window) & SDL_WINDOW_FULLSCREEN;
	SDL_SetWindowFullscreen(self->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void window_read_input(struct backend *backend)
{
	struct window *self = (struct window *)backend;
	struct device_event input;
	for (SDL_Event event; SDL_PollEvent(&event);) {
		if (event.type == SDL_QUIT)
			self->listener.closed(self->listener.data);
		else if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F11)
			toggle_full_screen(self);
		else if (window_event_translate(&event, self->window, &input))
			self->listener.input(self->listener.data, &input);
		else if (event.type == SDL_WINDOWEVENT &&
			 (event.window.event == SDL_WINDOWEVENT_EXPOSED ||
			  event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED))
			alarm_set(self->change_alarm, 0);
	}
}

static int on_readable(sd_event_source *source, int fd G_GNUC_UNUSED, uint32_t events, void *data)
{
	struct window *self = data;
	if (events & EPOLLHUP) {
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		self->listener.closed(self->listener.data);
		return 0;
	}
	window_read_input(&self->base);
	return 0;
}

static int on_change(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct window *self = data;
	measure(self);
	if (!self->powered) {
		glBindFramebuffer(GL_FRAMEBUFFER, 0);
		glDisable(GL_SCISSOR_TEST);
		glClearColor(0, 0, 0, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		SDL_GL_SwapWindow(self->window);
	}
	self->listener.output_changed(self->listener.data);
	window_read_input(&self->base);
	return 0;
}

static int on_frame(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct window *self = data;
	/* Swapping may have read events off the socket, which then looks empty. */
	window_read_input(&self->base);
	self->listener.frame_done(self->listener.data, self->shown_at, false);
	return 0;
}

/* SDL cannot wait on our loop, nor we on SDL's without polling; its server's socket joins them. */
static int server_socket(SDL_Window *window)
{
	SDL_SysWMinfo info;
	SDL_VERSION(&info.version);
	if (!SDL_GetWindowWMInfo(window, &info))
		return -1;
	if (info.subsystem == SDL_SYSWM_X11)
		return ConnectionNumber(info.info.x11.display);
	if (info.subsystem != SDL_SYSWM_WAYLAND)
		return -1;
	void *library = SDL_LoadObject("libwayland-client.so.0");
	int (*socket_of)(struct wl_display *) = SDL_LoadFunction(library, "wl_display_get_fd");
	int fd = socket_of ? socket_of(info.info.wl.display) : -1;
	SDL_UnloadObject(library);
	return fd;
}

static bool open_window(struct window *self, const struct backend_config *config)
{
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
	SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
	SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, "1");
	SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
	SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
	SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");
	SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
	if (SDL_Init(SDL_INIT_VIDEO) < 0)
		return false;
	SDL_StopTextInput();
	SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
	SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
	SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
	SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
	SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);

	/* A panel larger than the desktop is shown smaller, in its own shape. */
	SDL_Rect room = {.w = config->width, .h = config->height};
	SDL_GetDisplayUsableBounds(0, &room);
	double scale = MIN((double)room.w / config->width, (double)room.h / config->height);
	scale = scale < 1 ? scale * 0.9 : 1;
	self->window = SDL_CreateWindow("Vitrine", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
					(int)(config->width * scale), (int)(config->height * scale),
					SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
	self->context = self->window ? SDL_GL_CreateContext(self->window) : NULL;
	if (!self->context)
		return false;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &self->max_side);
	if (config->max_side)
		self->max_side = MIN(self->max_side, config->max_side);
	SDL_SetWindowMaximumSize(self->window, self->max_side, self->max_side);
	SDL_GL_SetSwapInterval(1);
	return true;
}

static void window_destroy(struct backend *backend)
{
	struct window *self = (struct window *)backend;
	sd_event_source_disable_unref(self->readable);
	sd_event_source_disable_unref(self->frame_alarm);
	sd_event_source_disable_unref(self->change_alarm);
	g_clear_pointer(&self->context, SDL_GL_DeleteContext);
	g_clear_pointer(&self->window, SDL_DestroyWindow);
	SDL_Quit();
	g_free(self);
}

static struct backend *window_create(sd_event *loop, const struct backend_config *config,
				     const struct backend_listener *listener, struct error *error)
{
	struct window *self = g_new(struct window, 1);
	*self = (struct window){
		.base = {&window_backend, {.has_context = true, .name = "window"}},
		.listener = *listener,
		.frame_alarm = alarm_create(loop, on_frame, self),
		.change_alarm = alarm_create(loop, on_change, self),
		.powered = true,
	};
	if (!open_window(self, config)) {
		error_set(error, "cannot open a window: %s", SDL_GetError());
	} else if (sd_event_add_io(loop, &self->readable, server_socket(self->window), EPOLLIN,
				   on_readable, self) < 0) {
		error_set(error, "a window needs X11 or Wayland, not %s",
			  SDL_GetCurrentVideoDriver());
	} else {
		measure(self);
		alarm_set(self->change_alarm, 0);
		return &self->base;
	}
	window_destroy(&self->base);
	return NULL;
}

static struct surface window_acquire(struct backend *backend G_GNUC_UNUSED)
{
	EGLint age = 0;
	eglQuerySurface(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), EGL_BUFFER_AGE_EXT,
			&age);
	return (struct surface){.age = MAX(age, 0)};
}

static void window_present(struct backend *backend, const struct planes *planes G_GNUC_UNUSED,
			   bool drawn G_GNUC_UNUSED)
{
	struct window *self = (struct window *)backend;
	SDL_GL_SwapWindow(self->window);
	/* Not every desktop holds a swap until the blank. */
	self->shown_at = MAX(clock_now(), self->shown_at + backend->output.refresh);
	alarm_set(self->frame_alarm, self->shown_at);
}

static void window_set_power(struct backend *backend, bool on)
{
	struct window *self = (struct window *)backend;
	self->powered = on;
	alarm_set(self->change_alarm, 0);
}

static void window_list_touch_devices(const struct backend *backend G_GNUC_UNUSED, json_t *names)
{
	for (int i = 0; i < SDL_GetNumTouchDevices(); i++)
		if (SDL_GetTouchDeviceType(SDL_GetTouchDevice(i)) == SDL_TOUCH_DEVICE_DIRECT)
			json_array_append_new(names, json_string(SDL_GetTouchName(i)));
}

const struct backend_type window_backend = {
	.name = "window",
	.create = window_create,
	.destroy = window_destroy,
	.read_input = window_read_input,
	.acquire = window_acquire,
	.present = window_present,
	.set_power = window_set_power,
	.list_touch_devices = window_list_touch_devices,
};
