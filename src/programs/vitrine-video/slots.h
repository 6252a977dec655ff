/* The buffers in which frames reach the player: the hardware decoder's own, or else the player's,
 * into which each frame is copied once. */
#pragma once

#include "programs/vitrine-video/convert.h"

struct slots {
	const struct video_format *format;
	struct slot {
		struct buffer *buffer; /* the player's */
		uint64_t inode;        /* or the hardware's, which this tells apart, */
		AVFrame *held;         /* and this keeps from it while the player has it */
	} all[VIDEO_BUFFERS];
	uint64_t lent;
	bool late, was_late; /* as the player last said; and ever */
	struct converter converter;

	struct video_seek seek; /* the newest */
	bool sought, resting;   /* it is yet to be followed; no VIDEO_GO_ON has come since */
	/* Takes over the socket. */
	void (*restart_sound)(void *data, int socket, int64_t from);
	void *data;
};

/* Ends the program if the player has gone, as do all of these. */
void slots_tell(uint32_t type, const void *bytes, size_t size, const int *fds, int fd_count);
/* Waits for one message from the player. */
void slots_hear(struct slots *slots);
/* Hears those that have come. */
void slots_catch_up(struct slots *slots);
/* Waits for room, and sends the frame. */
bool slots_send(struct slots *slots, const struct picture *picture, struct video_frame frame,
		struct error *error);
