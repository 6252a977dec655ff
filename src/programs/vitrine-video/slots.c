#include "programs/vitrine-video/slots.h"

#include <libavutil/hwcontext_drm.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void slots_tell(uint32_t type, const void *bytes, size_t size, const int *fds, int fd_count)
{
	if (!wire_send(WIRE_SOCKET, type, bytes, size, fds, fd_count))
		_exit(0);
}

static void take_back(struct slots *slots, const struct video_release *release)
{
	slots->lent &= ~release->buffers;
	slots->late = release->late;
	slots->was_late |= release->late;
	for (int i = 0; i < VIDEO_BUFFERS; i++)
		if (release->buffers & video_bit(i))
			av_frame_free(&slots->all[i].held);
}

void slots_hear(struct slots *slots)
{
	struct wire_message message;
	if (!wire_receive(WIRE_SOCKET, &message))
		_exit(0);
	if (message.type == VIDEO_RELEASE) {
		take_back(slots, (const void *)message.bytes);
	} else if (message.type == VIDEO_SEEK) {
		memcpy(&slots->seek, message.bytes, sizeof slots->seek);
		slots->sought = slots->resting = true;
	} else if (message.type == VIDEO_GO_ON) {
		slots->resting = false;
		if (message.fd_count > 0)
			slots->restart_sound(slots->data, g_steal_fd(&message.fds[0]),
					     *(const int64_t *)(const void *)message.bytes);
	} else {
		const struct video_buffer *given = (const void *)message.bytes;
		slots->all[given->index].buffer =
			buffer_create(&given->layout, message.fds, message.fd_count, true);
	}
	wire_message_finish(&message);
}

void slots_catch_up(struct slots *slots)
{
	while (poll(&(struct pollfd){WIRE_SOCKET, POLLIN}, 1, 0) > 0)
		slots_hear(slots);
}

/* One of the player's that is free, or -1. */
static int free_slot(const struct slots *slots)
{
	for (int i = 0; i < VIDEO_SLOTS; i++)
		if (slots->all[i].buffer && !(slots->lent & video_bit(i)))
			return i;
	return -1;
}

static void wait_for_room(struct slots *slots)
{
	while (slots->format->zero_copy ? video_count(slots->lent) >= VIDEO_SLOTS
					: free_slot(slots) < 0)
		slots_hear(slots);
	slots_catch_up(slots);
}

/* The parts may come as one layer, or as a layer each. */
static int describe(const AVDRMFrameDescriptor *from, struct buffer_layout *layout, int *fds)
{
	int count = 0;
	for (int i = 0; i < from->nb_layers; i++) {
		for (int j = 0; j < from->layers[i].nb_planes && count < BUFFER_PARTS; j++) {
			const AVDRMPlaneDescriptor *part = &from->layers[i].planes[j];
			fds[count] = from->objects[part->object_index].fd;
			layout->offsets[count] = (uint32_t)part->offset;
			layout->pitches[count++] = (uint32_t)part->pitch;
		}
	}
	uint64_t modifier = from->objects[0].format_modifier;
	layout->modifier = modifier == DRM_FORMAT_MOD_INVALID ? DRM_FORMAT_MOD_LINEAR : modifier;
	layout->format = from->layers[0].format;
	if (layout->format == DRM_FORMAT_R8 && count > 1)
		layout->format = count == 2 ? DRM_FORMAT_NV12 : DRM_FORMAT_YUV420;
	return count == buffer_part_count(layout->format) ? count : 0;
}

/* The slot of the hardware's buffer, which the player is given when it is new; or -1. */
static int share(struct slots *slots, const struct picture *picture)
{
	const AVFrame *pixels = picture->frame;
	struct video_buffer shared = {slots->format->layout};
	if (pixels->format != AV_PIX_FMT_DRM_PRIME || pixels->width != shared.layout.width ||
	    pixels->height != shared.layout.height || pixels->crop_left || pixels->crop_top ||
	    !convert_keeps_colour(picture, slots->format))
		return -1;
	const AVDRMFrameDescriptor *descriptor = (const void *)pixels->data[0];
	int fds[BUFFER_PARTS] = {-1}, count = describe(descriptor, &shared.layout, fds);
	struct stat file;
	if (!count || fstat(fds[0], &file) < 0)
		return -1;
	for (; shared.index < VIDEO_BUFFERS; shared.index++) {
		struct slot *slot = &slots->all[shared.index];
		if (!slot->inode) {
			slot->inode = file.st_ino;
			slots_tell(VIDEO_BUFFER, &shared, sizeof shared, fds,
				   descriptor->nb_objects == 1 ? 1 : count);
		}
		if (slot->inode == file.st_ino)
			return (int)shared.index;
	}
	return -1;
}

bool slots_send(struct slots *slots, const struct picture *picture, struct video_frame frame,
		struct error *error)
{
	wait_for_room(slots);
	int index = slots->format->zero_copy ? share(slots, picture) : free_slot(slots);
	if (index < 0) {
		slots_tell(VIDEO_MUST_COPY, NULL, 0, NULL, 0);
		_exit(0);
	}
	/* A codec may show one picture twice, and the player has it already. */
	if (slots->lent & video_bit(index))
		return true;
	struct slot *slot = &slots->all[index];
	if (slots->format->zero_copy)
		slot->held = av_frame_clone(picture->frame);
	else if (!convert_frame(&slots->converter, picture, slots->format, slot->buffer))
		return error_set(error, "its pixels cannot be converted");
	slots->lent |= video_bit(index);
	frame.buffer = index;
	slots_tell(VIDEO_FRAME, &frame, sizeof frame, NULL, 0);
	return true;
}
