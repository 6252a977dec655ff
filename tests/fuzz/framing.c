/* The check that a clip is not cut short, and its aperture. They are not in the library. */
#include "fuzz.h"
#include "programs/vitrine-video/aperture.c"  /* NOLINT(bugprone-suspicious-include) */
#include "programs/vitrine-video/container.c" /* NOLINT(bugprone-suspicious-include) */
#include "wire/blob.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	int file = blob_create(&(struct error){0});
	blob_write(file, bytes, size);
	container_is_cut_short(file);
	container_is_scrambled(file);
	assert(aperture_read(file, 96, 48).stretch > 0);
	aperture_is_interlaced(file);
	close(file);
	return 0;
}
