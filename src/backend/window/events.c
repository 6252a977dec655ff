#include "backend/window/events.h"

#include <glib.h>
#include <xkbcommon/xkbcommon.h>

#include "base/clock.h"

static uint32_t keysym_of(SDL_Keycode key, bool shift)
{
	static const struct {
		SDL_Keycode key;
		uint32_t symbol;
	} named_otherwise[] = {
		{SDLK_PAGEUP, XKB_KEY_Page_Up},
		{SDLK_PAGEDOWN, XKB_KEY_Page_Down},
		{SDLK_KP_ENTER, XKB_KEY_KP_Enter},
		{SDLK_KP_0, XKB_KEY_KP_0},
	};
	if (!(key & SDLK_SCANCODE_MASK))
		return xkb_utf32_to_keysym(shift ? g_unichar_toupper(key) : (gunichar)key);
	if (key >= SDLK_KP_1 && key <= SDLK_KP_9)
		return XKB_KEY_KP_1 + key - SDLK_KP_1;
	for (size_t i = 0; i < G_N_ELEMENTS(named_otherwise); i++)
		if (named_otherwise[i].key == key)
			return named_otherwise[i].symbol;
	return xkb_keysym_from_name(SDL_GetKeyName(key), XKB_KEYSYM_NO_FLAGS);
}

static struct point fraction_of(SDL_Window *window, int x, int y)
{
	int width, height;
	SDL_GetWindowSize(window, &width, &height);
	return (struct point){(x + 0.5f) / width, (y + 0.5f) / height};
}

bool window_event_translate(const SDL_Event *from, SDL_Window *window, struct device_event *event)
{
	*event = (struct device_event){.time = clock_now()};
	switch (from->type) {
	case SDL_FINGERDOWN:
	case SDL_FINGERMOTION:
	case SDL_FINGERUP:
		event->type = from->type == SDL_FINGERDOWN ? DEVICE_TOUCH_DOWN
			      : from->type == SDL_FINGERUP ? DEVICE_TOUCH_UP
							   : DEVICE_TOUCH_MOVE;
		event->slot = (int)(from->tfinger.fingerId & INT32_MAX);
		event->at = (struct point){from->tfinger.x, from->tfinger.y};
		return SDL_GetTouchDeviceType(from->tfinger.touchId) == SDL_TOUCH_DEVICE_DIRECT;
	case SDL_MOUSEMOTION:
		event->type = DEVICE_MOUSE_AT;
		event->at = fraction_of(window, from->motion.x, from->motion.y);
		return true;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		event->type = from->button.state ? DEVICE_MOUSE_PRESS : DEVICE_MOUSE_RELEASE;
		return from->button.button == SDL_BUTTON_LEFT;
	case SDL_MOUSEWHEEL:
		event->type = DEVICE_WHEEL;
		event->notches = -from->wheel.preciseY;
		return event->notches != 0;
	case SDL_KEYDOWN:
		event->type = DEVICE_KEY;
		event->shift = from->key.keysym.mod & KMOD_SHIFT;
		event->repeats = from->key.repeat;
		event->key = keysym_of(from->key.keysym.sym, event->shift);
		return event->key != XKB_KEY_NoSymbol;
	case SDL_WINDOWEVENT:
		/* A drag goes on outside the window. */
		event->type = DEVICE_MOUSE_GONE;
		return from->window.event == SDL_WINDOWEVENT_LEAVE &&
		       !(SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK);
	default:
		return false;
	}
}
