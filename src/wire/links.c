#include "wire/links.h"

#include <string.h>

#include "base/checksum.h"

uint32_t link_mark(const char *name)
{
	return (uint32_t)checksum(name, strlen(name));
}
