#include "programs/vitrine-admin/thumbnail.h"

#include "base/clock.h"
#include "base/member.h"
#include "web/broker.h"
#include "web/screen.h"

#define SHORTEST_GAP (4 * SECOND)

void thumbnail_want(struct thumbnail *thumbnail, const char *have)
{
	thumbnail->wanted_until = clock_now() + BROKER_LOOK_SECONDS * SECOND;
	g_strlcpy(thumbnail->theirs, have, sizeof thumbnail->theirs);
}

GBytes *thumbnail_step(struct thumbnail *thumbnail, const struct host *host, const json_t *status)
{
	if (clock_now() > thumbnail->wanted_until || !member_is_true(status, "screen_on"))
		return NULL;
	json_int_t frame = member_whole(status, "frames_shown");
	if (!thumbnail->jpeg || frame != thumbnail->frame) {
		if (clock_now() < thumbnail->next)
			return NULL;
		g_bytes_unref(thumbnail->jpeg);
		thumbnail->jpeg = screen_thumbnail(host->socket);
		thumbnail->frame = frame;
		thumbnail->next = clock_now() + SHORTEST_GAP;
	}
	if (!thumbnail->jpeg)
		return NULL;
	g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, thumbnail->jpeg);
	if (g_str_equal(sum, thumbnail->theirs))
		return NULL;
	g_strlcpy(thumbnail->theirs, sum, sizeof thumbnail->theirs);
	return thumbnail->jpeg;
}
