#include "input/pointers.h"

#include <string.h>

void pointers_init(struct pointers *pointers)
{
	*pointers = (struct pointers){.view_width = 1,
				      .view_height = 1,
				      .calibration = CALIBRATION_NONE,
				      .mouse = {0.5f, 0.5f}};
}

static struct point transform(const float matrix[6], struct point point)
{
	return (struct point){matrix[0] * point.x + matrix[1] * point.y + matrix[2],
			      matrix[3] * point.x + matrix[4] * point.y + matrix[5]};
}

static struct point on_screen(const struct pointers *pointers, struct point point)
{
	return (struct point){clampf(point.x, 0, 1 - 0.5f / pointers->view_width),
			      clampf(point.y, 0, 1 - 0.5f / pointers->view_height)};
}

void pointers_correct(struct pointers *pointers, const float correction[6])
{
	/* An affine map is fixed by where it sends three corners. */
	struct point corners[] = {{0, 0}, {1, 0}, {0, 1}};
	for (int i = 0; i < 3; i++) {
		struct point seen = point_turn(transform(pointers->calibration, corners[i]),
					       -pointers->display_turns);
		corners[i] = point_turn(transform(correction, seen), pointers->display_turns);
	}
	float composed[6] = {
		corners[1].x - corners[0].x, corners[2].x - corners[0].x, corners[0].x,
		corners[1].y - corners[0].y, corners[2].y - corners[0].y, corners[0].y};
	memcpy(pointers->calibration, composed, sizeof composed);
}

static int find_finger(const struct pointers *pointers, const struct device_event *device)
{
	for (int i = 0; i < MAX_FINGERS; i++)
		if (pointers->fingers[i].down && pointers->fingers[i].slot == device->slot)
			return i;
	for (int i = 0; device->type == DEVICE_TOUCH_DOWN && i < MAX_FINGERS; i++)
		if (!pointers->fingers[i].down)
			return i;
	return -1;
}

static bool translate_touch(struct pointers *pointers, const struct device_event *device,
			    enum event_type type, struct event *event)
{
	int finger = find_finger(pointers, device);
	if (finger < 0)
		return false;
	pointers->fingers[finger].slot = device->slot;
	pointers->fingers[finger].down = type == EVENT_DOWN || type == EVENT_MOVE;
	if (pointers->fingers[finger].down) {
		struct point on_panel = transform(pointers->calibration,
						  point_turn(device->at, pointers->touch_turns));
		pointers->fingers[finger].at =
			on_screen(pointers, point_turn(on_panel, -pointers->display_turns));
	}
	*event = (struct event){type, device->time, finger, pointers->fingers[finger].at};
	return true;
}

bool pointers_translate(struct pointers *pointers, const struct device_event *device,
			struct event *event)
{
	enum event_type type = pointers->mouse_down ? EVENT_MOVE : EVENT_HOVER;
	switch (device->type) {
	case DEVICE_TOUCH_DOWN:
		return translate_touch(pointers, device, EVENT_DOWN, event);
	case DEVICE_TOUCH_MOVE:
		return translate_touch(pointers, device, EVENT_MOVE, event);
	case DEVICE_TOUCH_UP:
		return translate_touch(pointers, device, EVENT_UP, event);
	case DEVICE_TOUCH_CANCEL:
		return translate_touch(pointers, device, EVENT_CANCEL, event);
	case DEVICE_MOUSE_AT:
		pointers->mouse = point_turn(device->at, -pointers->display_turns);
		break;
	case DEVICE_MOUSE_BY:
		pointers->mouse.x += device->at.x / pointers->view_width;
		pointers->mouse.y += device->at.y / pointers->view_height;
		break;
	case DEVICE_MOUSE_PRESS:
	case DEVICE_MOUSE_RELEASE:
		if (pointers->mouse_down == (device->type == DEVICE_MOUSE_PRESS))
			return false;
		pointers->mouse_down = !pointers->mouse_down;
		type = pointers->mouse_down ? EVENT_DOWN : EVENT_UP;
		break;
	case DEVICE_MOUSE_GONE:
		pointers->mouse_down = false;
		type = EVENT_CANCEL;
		break;
	case DEVICE_WHEEL:
		type = EVENT_WHEEL;
		break;
	case DEVICE_KEY:
		type = EVENT_KEY;
		break;
	}
	pointers->mouse = on_screen(pointers, pointers->mouse);
	*event = (struct event){.type = type,
				.time = device->time,
				.pointer = POINTER_MOUSE,
				.at = pointers->mouse,
				.notches = device->notches,
				.key = device->key,
				.code = device->code,
				.shift = device->shift,
				.repeats = device->repeats};
	return true;
}
