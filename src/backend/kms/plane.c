#include "backend/kms/plane.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModeObjectProperties, drmModeFreeObjectProperties)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(drmModePlane, drmModeFreePlane)

static const char *const property_names[PLANE_PROPERTIES] = {"FB_ID",
							     "CRTC_ID",
							     "SRC_X",
							     "SRC_Y",
							     "SRC_W",
							     "SRC_H",
							     "CRTC_X",
							     "CRTC_Y",
							     "CRTC_W",
							     "CRTC_H",
							     "rotation",
							     "alpha",
							     "pixel blend mode",
							     "COLOR_ENCODING",
							     "COLOR_RANGE"};

bool card_plane_takes(const struct card *card, uint32_t id, uint32_t format)
{
	g_autoptr(drmModePlane) plane = drmModeGetPlane(card->fd, id);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		if (plane->formats[i] == format)
			return true;
	return false;
}

static struct card_plane describe(const struct card *card, uint32_t id)
{
	static const char *const encodings[] = {[YUV_BT601] = "ITU-R BT.601 YCbCr",
						[YUV_BT709] = "ITU-R BT.709 YCbCr",
						[YUV_BT2020] = "ITU-R BT.2020 YCbCr"};
	static const char *const ranges[] = {"YCbCr limited range", "YCbCr full range"};
	struct card_plane found = {id};
	g_autoptr(drmModeObjectProperties) all =
		drmModeObjectGetProperties(card->fd, found.id, DRM_MODE_OBJECT_PLANE);
	for (uint32_t i = 0; all && i < all->count_props; i++) {
		g_autoptr(drmModePropertyRes) property =
			drmModeGetProperty(card->fd, all->props[i]);
		for (int known = 0; property && known < PLANE_PROPERTIES; known++)
			if (strcmp(property->name, property_names[known]) == 0)
				found.properties[known] = property->prop_id;
	}
	found.premultiplied = card_choice(card, found.properties[PLANE_BLEND], "Pre-multiplied");
	for (int i = 0; i < YUV_MATRICES; i++)
		found.encodings[i] =
			card_choice(card, found.properties[PLANE_ENCODING], encodings[i]);
	for (int i = 0; i < 2; i++)
		found.ranges[i] = card_choice(card, found.properties[PLANE_RANGE], ranges[i]);
	return found;
}

/* Adds planes of this type, from the height `floor` up, until there are `most`. */
static int add_planes(const struct card *card, int crtc_index, uint64_t wanted, uint64_t floor,
		      struct card_plane *found, int most)
{
	g_autoptr(drmModePlaneRes) all = drmModeGetPlaneResources(card->fd);
	int count = 0;
	for (uint32_t i = 0; all && i < all->count_planes && count < most; i++) {
		g_autoptr(drmModePlane) plane = drmModeGetPlane(card->fd, all->planes[i]);
		uint64_t type, height;
		if (plane && plane->possible_crtcs & 1u << crtc_index &&
		    card_property(card, plane->plane_id, "type", &type) && type == wanted &&
		    (!card_property(card, plane->plane_id, "zpos", &height) || height >= floor))
			found[count++] = describe(card, plane->plane_id);
	}
	return count;
}

int card_planes_find(const struct card *card, int crtc_index, struct card_plane found[MAX_PLANES])
{
	if (!add_planes(card, crtc_index, DRM_PLANE_TYPE_PRIMARY, 0, found, 1))
		return 0;
	uint64_t floor = 0;
	card_property(card, found->id, "zpos", &floor);
	return 1 + add_planes(card, crtc_index, DRM_PLANE_TYPE_OVERLAY, floor + 1, found + 1,
			      MAX_PLANES - 1);
}

static void set(const struct card_plane *plane, drmModeAtomicReq *atomic,
		enum plane_property property, uint64_t value)
{
	if (plane->properties[property])
		drmModeAtomicAddProperty(atomic, plane->id, plane->properties[property], value);
}

static uint64_t fixed_point(float pixels)
{
	return llroundf(pixels * 65536);
}

bool card_plane_show(const struct card_plane *plane, drmModeAtomicReq *atomic, uint32_t crtc,
		     uint32_t framebuffer, const struct plane *shown, struct rect place)
{
	static const unsigned rotations[2][2] = {
		{DRM_MODE_ROTATE_0, DRM_MODE_ROTATE_0 | DRM_MODE_REFLECT_X},
		{DRM_MODE_ROTATE_0 | DRM_MODE_REFLECT_Y, DRM_MODE_ROTATE_180}};
	unsigned rotation = rotations[shown->upside_down][shown->mirrored];
	if (!framebuffer || (rotation != DRM_MODE_ROTATE_0 && !plane->properties[PLANE_ROTATION]))
		return false;
	if (shown->buffer) {
		/* Always both, since each driver has a default of its own. */
		int encoding = plane->encodings[shown->buffer->layout.matrix];
		int range = plane->ranges[shown->buffer->layout.full_range != 0];
		if (encoding < 0 || range < 0)
			return false;
		set(plane, atomic, PLANE_ENCODING, encoding);
		set(plane, atomic, PLANE_RANGE, range);
	}
	if (plane->premultiplied >= 0)
		set(plane, atomic, PLANE_BLEND, plane->premultiplied);
	set(plane, atomic, PLANE_ALPHA, UINT16_MAX);
	set(plane, atomic, PLANE_ROTATION, rotation);
	set(plane, atomic, PLANE_FB_ID, framebuffer);
	set(plane, atomic, PLANE_CRTC_ID, crtc);
	set(plane, atomic, PLANE_SRC_X, fixed_point(shown->source.x));
	set(plane, atomic, PLANE_SRC_Y, fixed_point(shown->source.y));
	set(plane, atomic, PLANE_SRC_W, fixed_point(shown->source.width));
	set(plane, atomic, PLANE_SRC_H, fixed_point(shown->source.height));
	set(plane, atomic, PLANE_CRTC_X, place.x);
	set(plane, atomic, PLANE_CRTC_Y, place.y);
	set(plane, atomic, PLANE_CRTC_W, place.width);
	set(plane, atomic, PLANE_CRTC_H, place.height);
	return true;
}

void card_plane_hide(const struct card_plane *plane, drmModeAtomicReq *atomic)
{
	set(plane, atomic, PLANE_FB_ID, 0);
	set(plane, atomic, PLANE_CRTC_ID, 0);
}

struct framebuffer {
	const struct card *card;
	uint32_t id;
};

static void remove_framebuffer(void *data)
{
	struct framebuffer *framebuffer = data;
	if (framebuffer->id)
		drmModeRmFB(framebuffer->card->buffer_fd, framebuffer->id);
	g_free(framebuffer);
}

static uint32_t add_framebuffer(const struct card *card, const struct buffer *buffer)
{
	const struct buffer_layout *layout = &buffer->layout;
	uint32_t id = 0, handles[4] = {0}, pitches[4] = {0}, offsets[4] = {0};
	uint64_t modifiers[4] = {0};
	for (int i = 0; i < buffer->part_count; i++) {
		drmPrimeFDToHandle(card->buffer_fd, buffer->fds[i], &handles[i]);
		pitches[i] = layout->pitches[i];
		offsets[i] = layout->offsets[i];
		modifiers[i] = layout->modifier;
	}
	drmModeAddFB2WithModifiers(
		card->buffer_fd, layout->width, layout->height, layout->format, handles, pitches,
		offsets, modifiers, &id,
		layout->modifier == DRM_FORMAT_MOD_LINEAR ? 0 : DRM_MODE_FB_MODIFIERS);
	for (int i = 0; i < buffer->part_count; i++)
		if (handles[i] && (i == 0 || handles[i] != handles[i - 1]))
			drmCloseBufferHandle(card->buffer_fd, handles[i]);
	return id;
}

uint32_t card_framebuffer(const struct card *card, struct buffer *buffer)
{
	struct framebuffer *framebuffer = g_datalist_get_data(&buffer->notes, "framebuffer");
	if (!framebuffer) {
		framebuffer = g_new(struct framebuffer, 1);
		*framebuffer = (struct framebuffer){
			card, buffer->on_device ? add_framebuffer(card, buffer) : 0};
		g_datalist_set_data_full(&buffer->notes, "framebuffer", framebuffer,
					 remove_framebuffer);
	}
	return framebuffer->id;
}

/* A dumb buffer, because vc4 scans out only contiguous memory. */
int card_make_buffer(const void *data, uint32_t *pitch, uint32_t rows)
{
	const struct card *card = data;
	uint32_t handle, given_pitch;
	uint64_t size;
	int fd = -1;
	if (drmModeCreateDumbBuffer(card->buffer_fd, *pitch, rows, 8, 0, &handle, &given_pitch,
				    &size) != 0)
		return -1;
	if (drmPrimeHandleToFD(card->buffer_fd, handle, DRM_CLOEXEC | DRM_RDWR, &fd) == 0)
		*pitch = given_pitch;
	drmModeDestroyDumbBuffer(card->buffer_fd, handle);
	return fd;
}
