#include "web/zip.h"

#include <stdatomic.h>

#include "control/verbs.h"
#include "control/zipper.h"

enum { MOST_AT_ONCE = 4, BLOCK_BYTES = 1 << 16 };

static atomic_int under_way;

static ssize_t on_read(void *zipper, uint64_t at G_GNUC_UNUSED, char *bytes, size_t size)
{
	ssize_t count = zipper_read(zipper, bytes, size);
	return count > 0    ? count
	       : count == 0 ? MHD_CONTENT_READER_END_OF_STREAM
			    : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void on_ended(void *zipper)
{
	zipper_destroy(zipper);
	under_way--;
}

static struct answer stream(json_t *(*start)(const char *, bool, struct zipper **),
			    const char *source, bool saved)
{
	struct zipper *zipper = NULL;
	bool crowded = ++under_way > MOST_AT_ONCE;
	json_auto_t *reply = crowded ? NULL : start(source, saved, &zipper);
	if (!zipper) {
		under_way--;
		return crowded ? answer_refusal(MHD_HTTP_TOO_MANY_REQUESTS,
						"four downloads are under way; wait for one to end")
			       : answer_reply(json_incref(reply));
	}
	struct MHD_Response *response = MHD_create_response_from_callback(
		MHD_SIZE_UNKNOWN, BLOCK_BYTES, on_read, zipper, on_ended);
	MHD_add_response_header(response, "Content-Type", "application/zip");
	MHD_add_response_header(response, "Content-Disposition", "attachment");
	return (struct answer){MHD_HTTP_OK, response};
}

struct answer answer_zip(const char *folder)
{
	return stream(zipper_start, folder, false);
}

struct answer answer_players_zip(const char *socket, bool saved)
{
	return stream(zipper_ask, socket, saved);
}
