#include "programs/vitrine-bake/capture.h"

#include "base/member.h"
#include "programs/vitrine-bake/cutter.h"

#define CONFUSED "its scripts get in the way of measuring it"

struct capture {
	struct tab *tab;
	struct loaf *loaf;
	GPtrArray *pictures; /* of cutters; the last is being filled */
	uint8_t *over_black;
};

static int number_at(const json_t *list, size_t index)
{
	return (int)CLAMP(json_number_value(json_array_get(list, index)), -BAKED_FAR, BAKED_FAR);
}

static bool begin_picture(struct capture *capture, const json_t *size, struct error *error)
{
	int width = number_at(size, 0), height = number_at(size, 1);
	if (width < 1 || width > capture->loaf->width || height < 1 || height > BAKED_LONGEST)
		return error_set(error, CONFUSED);
	g_ptr_array_add(capture->pictures, cutter_create(capture->loaf, width, height));
	return true;
}

/* What is the same over both is opaque; and over black, a colour is premultiplied already. */
static void unmix(uint8_t *over_white, const uint8_t *over_black, size_t pixels)
{
	for (size_t at = 0; at < 4 * pixels; at += 4) {
		int shown = 0;
		for (int band = 0; band < 3; band++)
			shown += MAX(0, over_white[at + band] - over_black[at + band]);
		int alpha = over_white[at + 3] = 255 - (shown + 1) / 3;
		for (int band = 0; band < 3; band++)
			over_white[at + band] = MIN(over_black[at + band], alpha);
	}
}

static bool shoot(struct capture *capture, const json_t *order, struct error *error)
{
	const json_t *list = json_object_get(order, "shoot");
	struct rect screen = {0, 0, capture->loaf->width, capture->loaf->height};
	struct rect area = {number_at(list, 0), number_at(list, 1), number_at(list, 2),
			    number_at(list, 3)};
	GPtrArray *pictures = capture->pictures;
	struct cutter *cutter = pictures->len ? pictures->pdata[pictures->len - 1] : NULL;
	if (!cutter || rect_empty(area) || !rect_holds(screen, area) ||
	    area.width != cutter->width || cutter->rows + area.height > cutter->height)
		return error_set(error, CONFUSED);

	g_autofree uint8_t *over_black = g_steal_pointer(&capture->over_black);
	g_autofree uint8_t *rgba = tab_picture(capture->tab, error);
	if (!rgba)
		return false;
	if (g_str_equal(member_text(order, "over"), "black")) {
		capture->over_black = g_steal_pointer(&rgba);
		return true;
	}
	for (int y = area.y; y < area.y + area.height; y++) {
		size_t at = 4 * ((size_t)y * screen.width + area.x);
		if (over_black)
			unmix(rgba + at, over_black + at, area.width);
		cutter_add_row(cutter, rgba + at);
	}
	return true;
}

/* Each layer names its picture, and the file has them in the layers' order. */
static bool add_state(struct capture *capture, json_t *state, const char *ending,
		      struct error *error)
{
	size_t i;
	json_t *layer;
	json_array_foreach (json_object_get(state, "layers"), i, layer) {
		size_t index = member_whole(layer, "picture");
		if (index >= capture->pictures->len)
			return error_set(error, CONFUSED);
		const struct cutter *cutter = capture->pictures->pdata[index];
		g_array_append_vals(capture->loaf->tiles, cutter->tiles->data, cutter->tiles->len);
		json_object_del(layer, "picture");
	}
	json_object_set_new(state, "ending", json_string(ending));
	json_array_append(capture->loaf->states, state);
	return true;
}

static bool is_wanted(struct loaf *loaf, GHashTable *fingerprints, const char *fingerprint)
{
	if (!g_hash_table_add(fingerprints, g_strdup(fingerprint)))
		return false;
	bool room = json_array_size(loaf->states) < BAKED_MOST_STATES;
	if (!room)
		loaf_note(loaf, "its links change it in more than %d ways; the rest only scroll it",
			  BAKED_MOST_STATES - 1);
	return room;
}

static json_t *follow_orders(struct capture *capture, GHashTable *fingerprints, struct error *error)
{
	g_autofree char *opening = g_strdup_printf(
		"vitrineBaking.next(), vitrineBaking.next({longest: %d, far: %d, layers: %d})",
		BAKED_LONGEST, BAKED_FAR, BAKED_MOST_LAYERS);
	for (const char *next = opening;;) {
		json_auto_t *step = tab_evaluate(capture->tab, next, error);
		json_t *order = json_object_get(step, "value");
		if (step && !order)
			error_set(error, CONFUSED);
		if (!order || member_is_true(step, "done"))
			return json_incref(order);
		bool answer = true;
		if (member_is_true(order, "wait"))
			answer = tab_wait_for_files(capture->tab);
		else if (json_object_get(order, "fingerprint"))
			answer = is_wanted(capture->loaf, fingerprints,
					   member_text(order, "fingerprint"));
		else if (json_object_get(order, "begin")
				 ? !begin_picture(capture, json_object_get(order, "begin"), error)
				 : !shoot(capture, order, error))
			return NULL;
		if (loaf_is_full(capture->loaf)) {
			error_set(error, "its tiles are past the limit of %d MB; split it",
				  BAKED_MOST_BYTES >> 20);
			return NULL;
		}
		next = answer ? "vitrineBaking.next(true)" : "vitrineBaking.next(false)";
	}
}

json_t *capture_state(struct browser *browser, const struct tab_spec *spec,
		      GHashTable *fingerprints, struct error *error)
{
	struct tab *tab = tab_open(browser, spec, error);
	if (!tab)
		return NULL;
	g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(cutter_destroy);
	struct capture capture = {tab, spec->loaf, pictures};
	json_auto_t *report = follow_orders(&capture, fingerprints, error);
	g_free(capture.over_black);
	tab_close(tab);

	size_t i;
	const json_t *note;
	json_array_foreach (json_object_get(report, "notes"), i, note)
		loaf_note(spec->loaf, "%s", json_string_value(note) ?: "");
	spec->loaf->right_to_left |= member_is_true(report, "rtl");
	json_t *state = json_object_get(report, "state");
	return !state || add_state(&capture, state, spec->ending, error) ? json_incref(report)
									 : NULL;
}
