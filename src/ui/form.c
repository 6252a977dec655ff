#include "ui/form.h"

#include <xkbcommon/xkbcommon-keysyms.h>

static const struct action NOT_MINE = {ACTION_NONE}, TAKEN = {ACTION_TAKEN};

void *form_create(size_t size, const struct layer_env *env)
{
	struct form *form = canvas_create(size, env);

	form->focus = form->hover = NO_TARGET;
	return form;
}

void form_begin(struct form *form)
{
	canvas_begin(&form->canvas);
	form->target_count = 0;
	form->cover = (struct box){0};
}

static bool is_held(const struct form *form, int id)
{
	for (int i = 0; i < MAX_POINTERS; i++)
		if (form->holds[i].held && form->holds[i].id == id)
			return true;
	return false;
}

struct target_state form_add(struct form *form, int id, enum target_kind kind, struct box box)
{
	if (form->target_count < FORM_MAX_TARGETS)
		form->targets[form->target_count++] = (struct form_target){id, kind, box};
	return (struct target_state){is_held(form, id), form->hover == id, form->focus == id};
}

static void change(struct form *form, int *id, int to)
{
	form->canvas.stale |= *id != to;
	*id = to;
}

void form_turn(struct form *form, int focus)
{
	for (int i = 0; i < MAX_POINTERS; i++)
		form->holds[i].id = NO_TARGET;
	if (form->focus != NO_TARGET)
		form->focus = focus;
	form->target_count = 0;
	form->canvas.stale = true;
}

bool form_stop(const void *layer, int index, struct focus_stop *stop)
{
	const struct form *form = layer;

	if (index >= form->target_count)
		return false;
	*stop = (struct focus_stop){form->targets[index].box,
				    form->targets[index].id == form->focus};
	return true;
}

void form_focus(void *layer, int index)
{
	struct form *form = layer;

	change(form, &form->focus, index < 0 ? NO_TARGET : form->targets[index].id);
}

static int index_of(const struct form *form, int id)
{
	for (int i = 0; i < form->target_count; i++)
		if (form->targets[i].id == id)
			return i;
	return -1;
}

static int id_at(const struct form *form, struct point at)
{
	for (int i = 0; i < form->target_count; i++)
		if (box_holds(form->targets[i].box, at))
			return form->targets[i].id;
	return NO_TARGET;
}

static bool covers(const struct form *form, struct point at)
{
	return box_holds(form->cover, at) || id_at(form, at) != NO_TARGET;
}

static struct action follow(struct form *form, const struct event *event)
{
	struct hold *hold = &form->holds[event->pointer];
	int index = index_of(form, hold->id);
	bool ends = event->type == EVENT_UP || event->type == EVENT_CANCEL;

	if (!hold->held)
		return NOT_MINE;
	hold->held = !ends;
	form->canvas.stale |= ends;
	if (index < 0 || event->type == EVENT_CANCEL)
		return TAKEN;

	struct form_target target = form->targets[index];

	if (target.kind == TARGET_SLIDER)
		return (struct action){ACTION_SLIDE, target, event->at};
	if (tap_follow(&hold->tap, event, TAP_REACH * form->canvas.unit) != TAP_NONE)
		return (struct action){ACTION_CLICK, target, hold->tap.landed};
	if (!hold->tap.pressing)
		change(form, &hold->id, NO_TARGET);
	return TAKEN;
}

static struct action press(struct form *form, const struct event *event)
{
	int id = id_at(form, event->at);

	change(form, &form->focus, NO_TARGET);
	if (event->pointer != POINTER_MOUSE)
		change(form, &form->hover, NO_TARGET);
	if (!covers(form, event->at))
		return NOT_MINE;
	/* A second finger on the same thing would click it twice, or fight over a slider. */
	form->holds[event->pointer] = (struct hold){true, is_held(form, id) ? NO_TARGET : id};
	form->canvas.stale = true;
	return follow(form, event);
}

static struct action tab(struct form *form, int index, bool backwards)
{
	int next = index < 0 && backwards ? form->target_count - 1 : index + (backwards ? -1 : 1);
	bool inside = next >= 0 && next < form->target_count;

	change(form, &form->focus, inside ? form->targets[next].id : NO_TARGET);
	return inside ? TAKEN : NOT_MINE;
}

static struct action key(struct form *form, const struct event *event)
{
	int index = index_of(form, form->focus);
	int step = event->key == XKB_KEY_Left || event->key == XKB_KEY_Up ? -1 : 1;

	if (event->key == XKB_KEY_Tab)
		return tab(form, index, event->shift);
	if (index < 0)
		return NOT_MINE;

	struct form_target target = form->targets[index];

	switch (event->key) {
	case XKB_KEY_Return:
	case XKB_KEY_KP_Enter:
	case XKB_KEY_space:
		if (target.kind == TARGET_SLIDER)
			return TAKEN;
		return (struct action){
			ACTION_CLICK, target, {target.box.x + target.box.width, target.box.y}};
	case XKB_KEY_Left:
	case XKB_KEY_Right:
		if (target.kind != TARGET_BUTTON)
			return (struct action){ACTION_STEP, target, .step = step};
		/* fall through */
	case XKB_KEY_Up:
	case XKB_KEY_Down:
		index = CLAMP(index + step, 0, form->target_count - 1);
		change(form, &form->focus, form->targets[index].id);
		return TAKEN;
	case XKB_KEY_Escape:
		change(form, &form->focus, NO_TARGET);
		return TAKEN;
	default:
		return NOT_MINE;
	}
}

struct action form_event(struct form *form, const struct event *event)
{
	if (event->phantom)
		return NOT_MINE;
	switch (event->type) {
	case EVENT_DOWN:
		return press(form, event);
	case EVENT_HOVER:
		change(form, &form->hover, id_at(form, event->at));
		/* fall through */
	case EVENT_WHEEL:
		return box_holds(form->cover, event->at) ? TAKEN : NOT_MINE;
	case EVENT_KEY:
		return key(form, event);
	case EVENT_CANCEL:
		if (event->pointer == POINTER_MOUSE)
			change(form, &form->hover, NO_TARGET);
		/* fall through */
	default:
		return follow(form, event);
	}
}
