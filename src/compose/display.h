/* One screen: its backend, its GL context, and all that turns a stack of layers into a picture on
 * it. Nothing above knows how a frame gets there. */
#pragma once

#include "backend/backend.h"
#include "compose/compositor.h"

struct display;

/* `like` may be NULL. */
struct display *display_create(sd_event *loop, const struct backend_type *type,
			       const struct backend_config *config, const struct gpu_profile *like,
			       const struct backend_listener *listener, struct error *error);
/* Takes NULL. After every layer has gone. */
void display_destroy(struct display *display);

/* Takes up the output's size. False while there is no card. */
bool display_fit(struct display *display, int quarter_turns);
const struct output *display_output(const struct display *display);
/* NULL until it has been fitted. */
struct gfx *display_gfx(const struct display *display);
/* The visitor's, upright. */
struct rect display_bounds(const struct display *display);

void display_read_input(struct display *display);
/* Each call goes to the TV, even if the screen is that way already. */
void display_set_power(struct display *display, bool on);
/* A new array of the touchscreens' names; NULL if the backend has no devices of its own. */
json_t *display_list_touch(const struct display *display);
void display_describe(const struct display *display, json_t *status, GPtrArray *problems);

/* Forgets all that was drawn. */
void display_repaint(struct display *display);
/* Returns whether anything had changed, and so whether a frame_done() follows. */
bool display_present(struct display *display, struct stack stack);
/* Those that GL had a part in. */
uint64_t display_frames_drawn(const struct display *display);
/* A picture of the stack, in a texture that becomes the caller's. */
bool display_snapshot(struct display *display, struct stack stack, struct texture *picture);
/* Draws the stack again off-screen, secrets left out, or black unless `lit`. With a `longest_side`
 * it is that small and upright, and with 0 the panel's own pixels. Free image->rgba with g_free(),
 * here and in the next. */
bool display_capture(struct display *display, struct stack stack, bool lit, int longest_side,
		     struct image *image, struct error *error);
/* The very buffers that were presented, so that a fault in the damage shows. */
void display_read(struct display *display, struct image *image);
