/* An SVG, read and mended. */
#include "fuzz.h"
#include "svg/mend.h"

/* It is its own "a.svg". */
static GBytes *find_itself(void *file, const char *link)
{
	return g_str_equal(link, "a.svg") ? g_bytes_ref(file) : NULL;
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
	g_bytes_unref(svg_mend(svg, &(struct svg_supply){find_itself, pass_picture, file}, lacks));
	assert(lacks->len < 32);
	svg_destroy(svg);
	return 0;
}
