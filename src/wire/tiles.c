#include "wire/tiles.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"

bool pyramid_shape_valid(struct pyramid_shape shape)
{
	return shape.width >= 1 && shape.width <= PYRAMID_LONGEST && shape.height >= 1 &&
	       shape.height <= PYRAMID_LONGEST;
}

static int64_t tiles_in(struct pyramid_shape shape, int level)
{
	return (int64_t)pyramid_span(shape.width, level) * pyramid_span(shape.height, level);
}

int pyramid_top(struct pyramid_shape shape)
{
	int level = 0;
	while (tiles_in(shape, level) > 1)
		level++;
	return level;
}

int64_t pyramid_index(struct pyramid_shape shape, struct tile_key key)
{
	int64_t index = (int64_t)key.row * pyramid_span(shape.width, key.level) + key.column;
	for (int level = 0; level < key.level; level++)
		index += tiles_in(shape, level);
	return index;
}

int64_t pyramid_tile_count(struct pyramid_shape shape)
{
	return pyramid_index(shape, (struct tile_key){pyramid_top(shape)}) + 1;
}

uint64_t pyramid_header_checksum(const struct pyramid_header *header)
{
	size_t own = sizeof header->checksum;
	return checksum((const char *)header + own, sizeof *header - own);
}

bool pyramid_read_header(int fd, struct pyramid_header *header)
{
	struct stat64 file;
	return pread(fd, header, sizeof *header, 0) == sizeof *header && fstat64(fd, &file) == 0 &&
	       header->checksum == pyramid_header_checksum(header) &&
	       header->format == PYRAMID_FORMAT && header->file_size == file.st_size &&
	       pyramid_shape_valid(header->shape);
}
