/* A second player, off-screen, that shows the draft. It runs only while somebody asks for it; on a
 * small board, only for as long as one picture takes. Safe in any thread. */
#pragma once

#include "base/geometry.h"
#include "editor/draft.h"
#include "web/exchange.h"

struct preview;

/* `deserted` is called, in the preview's thread, when nobody has asked for a minute; and again each
 * minute until it returns true. It lasts as long as the process. */
struct preview *preview_create(bool (*deserted)(void *data), void *data);

/* This revision is wanted. Gives a ticket. */
int64_t preview_want(struct preview *preview, const struct draft *draft, struct rect screen,
		     const char *time_zone);
/* {scene, language, zone}, each of which may be left out. Follow it with preview_want(). */
void preview_look_at(struct preview *preview, const json_t *view);
/* Waits some moments for the ticket's turn, and gives the latest report: that of
 * player_describe_preview() with `revision`, `mode`, `why`, `width`, `height` and perhaps
 * `failure`.
 */
json_t *preview_await(struct preview *preview, int64_t ticket);

struct answer preview_serve_picture(struct preview *preview, struct exchange *exchange);
/* Passes on the events of a live view. Gives a reply. */
json_t *preview_input(struct preview *preview, json_t *events);
