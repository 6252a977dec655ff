/* The kind of a file and the date in it, which the player reads itself. */
#include "base/recording.h"

#include <unistd.h>

#include "base/file-kind.h"
#include "base/mentions.h"
#include "fuzz.h"
#include "wire/blob.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
	int file = blob_create(&(struct error){0});
	blob_write(file, bytes, size);
	assert(recording_read(file, zone).length >= 0);
	assert(file_facts_read(file, NULL).type);
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	mentions_add_embedded(names, (const char *)bytes, size);
	mentions_strike(names, "/\"\n", (const char *)bytes, size);
	mentions_strike_linked(names, (const char *)bytes, size);
	close(file);
	return 0;
}
