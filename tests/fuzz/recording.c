/* The date in a photo or a clip, which the player reads itself. */
#include "base/recording.h"

#include <unistd.h>

#include "fuzz.h"
#include "wire/blob.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
	int file = blob_create(&(struct error){0});
	blob_write(file, bytes, size);
	assert(recording_read(file, zone).length >= 0);
	close(file);
	return 0;
}
