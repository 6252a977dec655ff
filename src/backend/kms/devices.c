#include "backend/kms/devices.h"

#include <fcntl.h>
#include <jansson.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <unistd.h>

#include "backend/kms/card.h"
#include "backend/kms/node.h"
#include "backend/kms/output.h"
#include "base/member.h"

static json_t *mode_text(const drmModeModeInfo *mode)
{
	return json_sprintf("%dx%d@%u", mode->hdisplay, mode->vdisplay, mode->vrefresh);
}

/* The preferred mode first, and each spelling once. */
static json_t *describe_modes(const drmModeConnector *connector)
{
	json_t *modes = json_array();
	if (!connector_works(connector))
		return modes;
	json_array_append_new(modes,
			      mode_text(modes_preferred(connector->modes, connector->count_modes)));
	for (int i = 0; i < connector->count_modes; i++) {
		json_auto_t *text = mode_text(&connector->modes[i]);
		bool known = false;
		for (size_t j = 0; j < json_array_size(modes); j++)
			known |= json_equal(text, json_array_get(modes, j));
		if (!known)
			json_array_append(modes, text);
	}
	return modes;
}

/* What a player would have to work with. */
static json_t *describe_prospects(const struct card *card, const char *driver, const char *name,
				  const struct backend_config *config)
{
	struct route route;
	if (!route_find(&route, card, &(struct route_wish){name}))
		return NULL;
	const drmModeConnector *connector = route.connector;
	g_autoptr(drmModeRes) limits = drmModeGetResources(card->fd);
	g_autoptr(GArray) choices = connector_rank_modes(card, connector, config,
							 limits ? (int)limits->max_width : INT_MAX,
							 g_str_equal(driver, "vc4"));
	const drmModeModeInfo *mode = &g_array_index(choices, struct mode_choice, 0).mode;
	json_t *prospects = json_pack("{so sb si si sb sb}", "choice", mode_text(mode), "phantom",
				      route.phantom, "rank",
				      route_rank(&route, &(struct route_wish){.phantoms = true}),
				      "planes", route.plane_count, "plane_takes_video",
				      card_plane_takes(card, route.planes[0].id, DRM_FORMAT_NV12),
				      "free", drmIsMaster(card->fd));
	route_finish(&route);
	return prospects;
}

static json_t *describe_card(const struct card *card, const struct backend_config *config,
			     bool *has_display)
{
	json_t *outputs = json_array();
	drmVersion *version = drmGetVersion(card->fd);
	const char *driver = version ? version->name : "";
	g_autoptr(drmModeRes) all = drmModeGetResources(card->fd);
	for (int i = 0; all && i < all->count_connectors; i++) {
		g_autoptr(drmModeConnector) connector =
			drmModeGetConnector(card->fd, all->connectors[i]);
		if (!connector)
			continue;
		char name[32];
		connector_name(connector, name, sizeof name);
		*has_display |= connector_works(connector) && !connector_is_analogue_tv(connector);
		json_array_append_new(outputs, json_pack("{ss sb so}", "name", name, "connected",
							 connector_works(connector), "modes",
							 describe_modes(connector)));
		if (config && connector_works(connector))
			json_object_update_new(
				json_array_get(outputs, json_array_size(outputs) - 1),
				describe_prospects(card, driver, name, config));
	}
	json_t *description =
		json_pack("{ss ss so}", "path", card->path, "driver", driver, "outputs", outputs);
	drmFreeVersion(version);
	return description;
}

static json_t *describe_cards(const struct backend_config *config, bool beside_player,
			      json_t *problems, bool *has_display)
{
	json_t *cards = json_array();
	g_autoptr(GPtrArray) paths = node_list(CARD_PATTERN);
	for (unsigned i = 0; i < paths->len; i++) {
		struct card card;
		struct error error;
		enum card_answer answer = card_open(&card, paths->pdata[i], &error);
		/* Whoever opens a free card becomes its master, and the player may be about to. */
		if (answer == CARD_OPEN && beside_player)
			drmDropMaster(card.fd);
		if (answer == CARD_OPEN)
			json_array_append_new(cards, describe_card(&card, config, has_display));
		else if (answer == CARD_REFUSED)
			json_array_append_new(problems, json_string(error.text));
		card_close(&card);
	}
	return cards;
}

static const char *kind_of(const struct libevdev *device)
{
	bool absolute = libevdev_has_event_code(device, EV_ABS, ABS_X) ||
			libevdev_has_event_code(device, EV_ABS, ABS_MT_POSITION_X);
	bool direct = libevdev_has_property(device, INPUT_PROP_DIRECT);
	if (absolute && libevdev_has_event_code(device, EV_KEY, BTN_TOOL_PEN))
		return "pen";
	if (absolute && !direct && libevdev_has_event_code(device, EV_KEY, BTN_TOOL_FINGER))
		return "touchpad";
	if (absolute && !direct && libevdev_has_event_code(device, EV_KEY, BTN_LEFT))
		return "absolute mouse";
	if (absolute && (direct || libevdev_has_event_code(device, EV_KEY, BTN_TOUCH)))
		return "touchscreen";
	if (libevdev_has_event_code(device, EV_REL, REL_X))
		return "mouse";
	if (libevdev_has_event_code(device, EV_KEY, KEY_A) &&
	    libevdev_has_event_code(device, EV_KEY, KEY_SPACE))
		return "keyboard";
	return libevdev_has_event_type(device, EV_KEY) ? "buttons" : "other";
}

static int axis_steps(const struct libevdev *device, int axis)
{
	return libevdev_get_abs_maximum(device, axis) - libevdev_get_abs_minimum(device, axis) + 1;
}

static void describe_touch(const struct libevdev *device, json_t *description)
{
	bool multiple = libevdev_has_event_code(device, EV_ABS, ABS_MT_POSITION_X);
	json_object_update_new(
		description,
		json_pack("{si si si}", "fingers", MAX(libevdev_get_num_slots(device), 1), "width",
			  axis_steps(device, multiple ? ABS_MT_POSITION_X : ABS_X), "height",
			  axis_steps(device, multiple ? ABS_MT_POSITION_Y : ABS_Y)));
}

static json_t *key_names(const struct libevdev *device)
{
	json_t *names = json_array();
	for (int code = 0; code < KEY_MAX; code++) {
		const char *name = libevdev_event_code_get_name(EV_KEY, code);
		if (name && libevdev_has_event_code(device, EV_KEY, code))
			json_array_append_new(names, json_string(name));
	}
	return names;
}

static json_t *describe_input(const struct libevdev *device, const char *path)
{
	const char *kind = kind_of(device);
	g_autofree char *name = g_utf8_make_valid(libevdev_get_name(device), -1);
	json_t *description = json_pack("{ss ss ss}", "path", path, "name", name, "kind", kind);
	if (g_str_equal(kind, "touchscreen"))
		describe_touch(device, description);
	if (g_str_equal(kind, "buttons"))
		json_object_set_new(description, "keys", key_names(device));
	return description;
}

static json_t *describe_inputs(json_t *problems)
{
	json_t *inputs = json_array();
	g_autoptr(GPtrArray) paths = node_list("/dev/input/event[0-9]*");
	for (unsigned i = 0; i < paths->len; i++) {
		struct error error;
		int fd = node_open(paths->pdata[i], O_RDONLY | O_NONBLOCK, &error);
		if (fd < 0) {
			json_array_append_new(problems, json_string(error.text));
			continue;
		}
		struct libevdev *device;
		if (libevdev_new_from_fd(fd, &device) == 0) {
			json_array_append_new(inputs, describe_input(device, paths->pdata[i]));
			libevdev_free(device);
		}
		close(fd);
	}
	return inputs;
}

static void print_words(const json_t *words)
{
	enum { WORDS_PER_LINE = 5 };
	for (size_t i = 0, count = json_array_size(words); i < count; i++)
		printf("%s%s%s", i % WORDS_PER_LINE ? "  " : "      ",
		       json_string_value(json_array_get(words, i)),
		       (i + 1) % WORDS_PER_LINE && i + 1 < count ? "" : "\n");
}

static void print_cards(const json_t *cards)
{
	size_t i, j;
	json_t *card, *output;
	puts(json_array_size(cards) ? "Screens" : "No graphics card with KMS");
	json_array_foreach (cards, i, card) {
		printf("  %s (%s)\n", member_text(card, "path"), member_text(card, "driver"));
		json_array_foreach (json_object_get(card, "outputs"), j, output) {
			bool connected = member_is_true(output, "connected");
			printf("    %s: %s\n", member_text(output, "name"),
			       connected ? "connected" : "no screen");
			print_words(json_object_get(output, "modes"));
		}
	}
}

static void print_inputs(const json_t *inputs)
{
	size_t i;
	json_t *input;
	puts(json_array_size(inputs) ? "Input" : "No input devices");
	json_array_foreach (inputs, i, input) {
		printf("  %s (%s)\n    %s", member_text(input, "path"), member_text(input, "name"),
		       member_text(input, "kind"));
		int fingers, width, height;
		if (json_unpack(input, "{si si si}", "fingers", &fingers, "width", &width, "height",
				&height) == 0)
			printf(", %d finger%s, %dx%d steps", fingers, fingers == 1 ? "" : "s",
			       width, height);
		putchar('\n');
		print_words(json_object_get(input, "keys"));
	}
}

json_t *devices_describe(const struct backend_config *config, bool beside_player)
{
	bool has_display = false;
	json_t *problems = json_array();
	json_t *cards = describe_cards(config, beside_player, problems, &has_display);
	json_t *inputs = describe_inputs(problems);
	return json_pack("{sb so so so}", "has_display", has_display, "cards", cards, "inputs",
			 inputs, "problems", problems);
}

int devices_print(bool json)
{
	json_auto_t *all = devices_describe(NULL, false);
	const json_t *problems = json_object_get(all, "problems");
	if (json) {
		json_dumpf(all, stdout, JSON_INDENT(2));
		putchar('\n');
	} else {
		print_cards(json_object_get(all, "cards"));
		print_inputs(json_object_get(all, "inputs"));
		for (size_t i = 0; i < json_array_size(problems); i++)
			puts(json_string_value(json_array_get(problems, i)));
	}
	return json_array_size(problems) ? 1 : 0;
}
