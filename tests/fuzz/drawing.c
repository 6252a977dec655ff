/* An SVG, read and mended. */
#include "fuzz.h"
#include "svg/mend.h"

static GBytes *find_nothing(void *data G_GNUC_UNUSED, const char *link G_GNUC_UNUSED)
{
	return NULL;
}

static bool pass_picture(void *data G_GNUC_UNUSED, struct svg_picture *picture,
			 int count G_GNUC_UNUSED, struct error *error G_GNUC_UNUSED)
{
	*picture = (struct svg_picture){picture->bytes, "image/png", 4, 3};
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(GBytes) file = g_bytes_new(bytes, size);
	struct svg *svg = svg_read(file, &(struct error){0});
	if (!svg)
		return 0;
	g_ptr_array_unref(svg_list_links(svg));
	g_autoptr(GPtrArray) lacks = g_ptr_array_new_with_free_func(g_free);
	g_bytes_unref(svg_mend(svg, &(struct svg_supply){find_nothing, pass_picture}, lacks));
	assert(lacks->len < 32);
	svg_destroy(svg);
	return 0;
}
