/* All the verdicts. Each is a function of the facts alone, of which any may be missing. */
#pragma once

#include "doctor/check.h"

typedef void judge(struct check *check, const json_t *facts);

/* judge-board.c */
judge judge_board, judge_clocks, judge_throttling, judge_clock, judge_network, judge_speed;
/* judge-player.c */
judge judge_player, judge_mode, judge_renderer, judge_planes, judge_decoder, judge_sound, judge_cec,
	judge_touch;

/* "pi3" and the like; empty for anything but a Raspberry Pi. */
const char *judge_family(const json_t *facts);
