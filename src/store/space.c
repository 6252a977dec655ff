#include "store/space.h"

#include "base/disk.h"
#include "base/path.h"

bool space_allows(uint64_t bytes, struct error *error)
{
	g_autofree char *state = path_in_state(".");
	return disk_make_room(state, bytes, error);
}
