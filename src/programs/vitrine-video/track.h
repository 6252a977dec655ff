/* A file's pictures, decoded, lap after lap.
 *
 * The decoder of a loop is fed the next lap while it still holds frames of the last, and never
 * hears of the seam. So that every frame finds its lap again, whatever stamps the file has or
 * lacks, the decoder's clock simply counts packets, and each packet's own times wait in a ticket.
 */
#pragma once

#include <libavcodec/avcodec.h>

#include "programs/vitrine-video/demuxer.h"
#include "programs/vitrine-video/source.h"

enum { TRACK_TICKETS = 256 }; /* far more packets than any decoder holds */

struct ticket {
	int64_t pts, dts, duration;
	unsigned lap;
	bool hidden; /* by an edit list */
};

struct track {
	struct clip_request request; /* `hardware` is cleared if there is no such decoder */
	struct demuxer demuxer;
	AVCodecParameters *parameters;
	bool gave_drm_prime, alpha_beside;
	bool encrypted, unsupported, layered; /* what some packet has turned out to be */
	AVCodecContext *codec;
	AVPacket *packet;
	AVFrame *frame;
	int64_t end; /* of the latest packet read, or 0 */

	struct ticket tickets[TRACK_TICKETS];
	int64_t fed, answered; /* counts of packets: all, and those before the last frame came */
	unsigned feeding_lap, reading_lap;
	bool seamless, early; /* `frame` came before its lap, and is yet to be read */
	int64_t last_pts, last_dts;
	int pts_doubts;
	bool lacks_pts;
	int run;    /* frames since the last jump or omission, up to a limit */
	bool lossy; /* some frame could not be decoded, and not through our doing */

	/* Frames that no other leans on are left out: all in a hurry, and those over by `wanted`.
	 */
	bool hurry;
	int64_t wanted;
	int64_t whole_from; /* none that ends after this has been, since the last seek */
};

/* The stream of that index, or with -1 the file's pictures. Close it even if this fails. */
bool track_open(struct track *track, int file, int index, struct clip_request request,
		struct error *error);
void track_close(struct track *track);
/* False at the end of a lap. Damaged packets are passed over. */
bool track_read(struct track *track, struct picture *picture);
bool track_rewind(struct track *track, struct error *error);
/* As for struct source. */
bool track_seek(struct track *track, int64_t time);
bool track_is_near(const struct track *track, int64_t now, int64_t time);
