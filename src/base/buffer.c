#include "base/buffer.h"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { ALIGNMENT = 64, SPARE_PIXELS = 64, SAND_BYTES = 128, MOST_SIDE = 1 << 14 };
#define MOST_BYTES (INT64_C(1) << 30)

struct mapped_buffer {
	struct buffer buffer;
	size_t sizes[BUFFER_PARTS];
};

struct yuv_to_rgb yuv_to_rgb(const struct buffer_layout *layout)
{
	static const float weights[][2] = {[YUV_BT601] = {0.299f, 0.114f},
					   [YUV_BT709] = {0.2126f, 0.0722f},
					   [YUV_BT2020] = {0.2627f, 0.0593f}};
	float red = weights[layout->matrix][0], blue = weights[layout->matrix][1];
	float green = 1 - red - blue, chroma = layout->full_range ? 2 : 2 * 255.0f / 224;
	float red_cr = (1 - red) * chroma, blue_cb = (1 - blue) * chroma;
	return (struct yuv_to_rgb){layout->full_range ? 1 : 255.0f / 219,
				   layout->full_range ? 0 : 16.0f / 255,
				   red_cr,
				   -blue_cb * blue / green,
				   -red_cr * red / green,
				   blue_cb};
}

int buffer_part_count(uint32_t format)
{
	return format == BUFFER_RGBA                                    ? 1
	       : format == DRM_FORMAT_NV12 || format == DRM_FORMAT_P030 ? 2
	       : format == DRM_FORMAT_YUV420                            ? 3
									: 0;
}

struct buffer_part buffer_part(const struct buffer_layout *layout, int part)
{
	if (layout->format == BUFFER_RGBA)
		return (struct buffer_part){layout->width, layout->height, 4, BUFFER_RGBA};
	bool deep = layout->format == DRM_FORMAT_P030;
	int step = part ? 2 : 1;
	int width = (layout->width + step - 1) / step, height = (layout->height + step - 1) / step;
	if (part && layout->format != DRM_FORMAT_YUV420)
		return (struct buffer_part){width, height, 2,
					    deep ? DRM_FORMAT_GR1616 : DRM_FORMAT_GR88};
	return (struct buffer_part){width, height, 1, deep ? DRM_FORMAT_R16 : DRM_FORMAT_R8};
}

static int make_memory(size_t size)
{
	int fd = memfd_create("vitrine-frame", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0 || (ftruncate(fd, (off_t)size) == 0 &&
		       fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0))
		return fd;
	close(fd);
	return -1;
}

int buffer_allocate(struct buffer_layout *layout, struct buffer_maker maker)
{
	bool rgba = layout->format == BUFFER_RGBA;
	uint32_t pitch = (layout->width + SPARE_PIXELS) * (rgba ? 4 : 1);
	pitch = (pitch + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	uint32_t rows = layout->height + (rgba ? 0 : buffer_part(layout, 1).height);
	int fd = maker.make && !rgba ? maker.make(maker.data, &pitch, rows)
				     : make_memory((size_t)pitch * rows);
	layout->modifier = DRM_FORMAT_MOD_LINEAR;
	for (int i = 0; i < buffer_part_count(layout->format); i++) {
		layout->pitches[i] = pitch;
		layout->offsets[i] = i * pitch * layout->height;
	}
	return fd;
}

static bool in_columns(const struct buffer_layout *layout)
{
	return fourcc_mod_broadcom_mod(layout->modifier) == DRM_FORMAT_MOD_BROADCOM_SAND128;
}

static uint64_t column_bytes(const struct buffer_layout *layout)
{
	return (uint64_t)(uint32_t)fourcc_mod_broadcom_param(layout->modifier) * SAND_BYTES;
}

/* Just past the last byte of the part; 0 if only a device knows how to read it. */
static uint64_t end_of(const struct buffer_layout *layout, int index)
{
	struct buffer_part part = buffer_part(layout, index);
	uint64_t start = layout->offsets[index], row = (uint64_t)part.width * part.channels;
	uint64_t pitch = layout->pitches[index];
	if (layout->format == DRM_FORMAT_P030)
		return 0;
	if (in_columns(layout))
		return start + (row - 1) / SAND_BYTES * column_bytes(layout) +
		       (uint64_t)part.height * SAND_BYTES;
	bool plain = layout->modifier == DRM_FORMAT_MOD_LINEAR && pitch >= row &&
		     pitch % part.channels == 0;
	return plain ? start + pitch * part.height : 0;
}

static bool is_dma_buf(int fd)
{
	struct statfs system;
	return fstatfs(fd, &system) == 0 && system.f_type == DMA_BUF_MAGIC;
}

/* Memory that shrank under a reader would kill it. */
static bool keeps_its_size(int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	return is_dma_buf(fd) || (seals >= 0 && seals & F_SEAL_SHRINK);
}

static bool map_part(struct mapped_buffer *self, int part, bool to_write)
{
	struct buffer *buffer = &self->buffer;
	int fd = buffer->fds[part];
	uint64_t end = end_of(&buffer->layout, part);
	if (!end || end > MOST_BYTES || !keeps_its_size(fd) || lseek(fd, 0, SEEK_END) < (off_t)end)
		return false;
	uint8_t *start =
		mmap(NULL, end, PROT_READ | (to_write ? PROT_WRITE : 0), MAP_SHARED, fd, 0);
	if (start == MAP_FAILED)
		return false;
	self->sizes[part] = end;
	buffer->bytes[part] = start + buffer->layout.offsets[part];
	return true;
}

static void unmap(struct mapped_buffer *self)
{
	struct buffer *buffer = &self->buffer;
	for (int i = 0; i < buffer->part_count && buffer->bytes[i]; i++) {
		munmap(buffer->bytes[i] - buffer->layout.offsets[i], self->sizes[i]);
		buffer->bytes[i] = NULL;
	}
}

struct buffer *buffer_create(const struct buffer_layout *layout, const int *fds, int fd_count,
			     bool to_write)
{
	int count = buffer_part_count(layout->format);
	if (!count || (fd_count != 1 && fd_count != count) || layout->matrix >= YUV_MATRICES ||
	    MIN(layout->width, layout->height) < 1 ||
	    MAX(layout->width, layout->height) > MOST_SIDE)
		return NULL;
	struct mapped_buffer *self = g_new(struct mapped_buffer, 1);
	*self = (struct mapped_buffer){{*layout, count, .on_device = true, .refs = 1}};
	struct buffer *buffer = &self->buffer;
	bool mapped = true;
	for (int i = 0; i < count; i++) {
		buffer->fds[i] = i < fd_count ? fcntl(fds[i], F_DUPFD_CLOEXEC, 0) : buffer->fds[0];
		buffer->on_device &= is_dma_buf(buffer->fds[i]);
		mapped = mapped && map_part(self, i, to_write);
	}
	if (!mapped)
		unmap(self);
	return buffer;
}

struct buffer *buffer_ref(struct buffer *buffer)
{
	if (buffer)
		buffer->refs++;
	return buffer;
}

static bool has_own_descriptor(const struct buffer *buffer, int part)
{
	return part == 0 || buffer->fds[part] != buffer->fds[0];
}

void buffer_unref(struct buffer *buffer)
{
	if (!buffer || --buffer->refs > 0)
		return;
	g_datalist_clear(&buffer->notes);
	unmap((struct mapped_buffer *)buffer);
	for (int i = 0; i < buffer->part_count; i++)
		if (has_own_descriptor(buffer, i))
			close(buffer->fds[i]);
	g_free(buffer);
}

static void synchronise(const struct buffer *buffer, unsigned edge, bool to_write)
{
	struct dma_buf_sync sync = {edge | (to_write ? DMA_BUF_SYNC_WRITE : DMA_BUF_SYNC_READ)};
	for (int i = 0; buffer->on_device && i < buffer->part_count; i++)
		if (has_own_descriptor(buffer, i))
			TEMP_FAILURE_RETRY(ioctl(buffer->fds[i], DMA_BUF_IOCTL_SYNC, &sync));
}

void buffer_begin_access(const struct buffer *buffer, bool to_write)
{
	synchronise(buffer, DMA_BUF_SYNC_START, to_write);
}

void buffer_end_access(const struct buffer *buffer, bool to_write)
{
	synchronise(buffer, DMA_BUF_SYNC_END, to_write);
}

struct buffer_column buffer_column(const struct buffer *buffer, int part, int x)
{
	const struct buffer_layout *layout = &buffer->layout;
	struct buffer_part shape = buffer_part(layout, part);
	if (!in_columns(layout))
		return (struct buffer_column){buffer->bytes[part], 0, shape.width,
					      (int)layout->pitches[part]};
	int width = SAND_BYTES / shape.channels, index = x / width;
	return (struct buffer_column){buffer->bytes[part] + index * column_bytes(layout),
				      index * width, MIN(width, shape.width - index * width),
				      SAND_BYTES};
}
