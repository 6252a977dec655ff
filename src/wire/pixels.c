#include "wire/pixels.h"

#include <math.h>
#include <string.h>

static bool within(int32_t side, int32_t most)
{
	return side >= 1 && side <= most;
}

size_t pixels_block_count(const struct pixels_header *header)
{
	size_t side = header->survey_block;
	return side ? ((header->shown_width - 1) / side + 1) *
			       ((header->shown_height - 1) / side + 1)
		    : 0;
}

size_t pixels_notes_offset(const struct pixels_header *header)
{
	size_t texels = (size_t)header->width * header->height;
	return sizeof *header +
	       (texels ? 4 * texels + pixels_block_count(header) * sizeof(struct pixels_range) : 0);
}

bool pixels_valid(const void *bytes, size_t size)
{
	enum { LONGEST_ORIGINAL = 10000000 };
	struct pixels_header header;
	if (size < sizeof header)
		return false;
	memcpy(&header, bytes, sizeof header);
	if (!within(header.original_width, LONGEST_ORIGINAL) ||
	    !within(header.original_height, LONGEST_ORIGINAL) || header.pages < 0 ||
	    header.pages > PIXELS_MAX_PAGES)
		return false;
	if (header.width == 0 && header.height == 0)
		return header.flags & PIXELS_MENDED ? size >= sizeof header + header.notes_size
						    : size == sizeof header + header.notes_size;
	struct box artwork = header.artwork;
	return isfinite(artwork.x + artwork.y + artwork.width + artwork.height) &&
	       within(header.width, PIXELS_MAX_SIDE) && within(header.height, PIXELS_MAX_SIDE) &&
	       within(header.shown_width, LONGEST_ORIGINAL) &&
	       within(header.shown_height, LONGEST_ORIGINAL) && header.survey_block >= 0 &&
	       size == pixels_notes_offset(&header) + header.notes_size;
}
