/* The banner over the show: an operator's words, or for a while a problem. */
#pragma once

#include "compose/frame.h"
#include "stage/stage.h"

struct banner;

struct banner *banner_create(sd_event *loop, struct stage *stage, struct frames *frames);
/* Takes NULL. */
void banner_destroy(struct banner *banner);
/* NULL takes it away. `progress` is 0 to 1, or negative for none. */
void banner_show(struct banner *banner, const char *text, float progress);
void banner_show_problem(struct banner *banner, const char *problem);
/* Leaves an operator's words. */
void banner_drop_problem(struct banner *banner);
