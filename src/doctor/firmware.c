#include "doctor/firmware.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/descriptor.h"

/* The kernel installs no header for either device. */
struct vchiq_service {
	struct {
		int fourcc;
		void *callback, *data;
		short version, oldest_version;
	} name;
	int is_client, keeps_messages;
	unsigned handle;
};

struct vchiq_part {
	const void *bytes;
	unsigned size;
};

struct vchiq_sending {
	unsigned handle, count;
	const struct vchiq_part *parts;
};

struct vchiq_receiving {
	unsigned handle;
	int blocking;
	unsigned size;
	void *bytes;
};

#define VCHIQ_CONNECT _IO(0xc4, 0)
#define VCHIQ_OPEN_SERVICE _IOWR(0xc4, 2, struct vchiq_service)
#define VCHIQ_SEND _IOW(0xc4, 4, struct vchiq_sending)
#define VCHIQ_RECEIVE _IOWR(0xc4, 8, struct vchiq_receiving)
#define VCIO_PROPERTY _IOWR(100, 0, char *)

enum { COMMAND_SERVICE = 'G' << 24 | 'C' << 16 | 'M' << 8 | 'D', COMMAND_TAG = 0x30080 };
enum { LONGEST_TEXT = 1024, LONGEST_MESSAGE = 4096, PATIENCE_MS = 500 };

struct line {
	int fd;
	unsigned handle;
	char *(*ask)(struct line *line, const char *command); /* NULL once it has fallen silent */
};

/* Raspberry Pi's own kernel offers the mailbox. */
static char *ask_mailbox(struct line *line, const char *command)
{
	struct {
		uint32_t size, code, tag, room, length, failure;
		char text[LONGEST_TEXT];
		uint32_t end;
	} message = {sizeof message, .tag = COMMAND_TAG, .room = LONGEST_TEXT};
	g_strlcpy(message.text, command, sizeof message.text);
	if (ioctl(line->fd, VCIO_PROPERTY, &message) < 0 || message.failure)
		return NULL;
	return g_strndup(message.text, sizeof message.text);
}

/* Debian's has only the message queue, and that only up to the Pi 4. */
static char *ask_queue(struct line *line, const char *command)
{
	struct {
		int32_t failure;
		char text[LONGEST_MESSAGE];
	} answer = {0};
	struct vchiq_part part = {command, strlen(command) + 1};
	struct vchiq_receiving receiving = {line->handle, false, sizeof answer, &answer};
	bool sent =
		ioctl(line->fd, VCHIQ_SEND, &(struct vchiq_sending){line->handle, 1, &part}) == 0;
	for (int waited = 0; sent && waited < PATIENCE_MS; waited++) {
		if (ioctl(line->fd, VCHIQ_RECEIVE, &receiving) >= 0)
			return answer.failure ? NULL : g_strndup(answer.text, sizeof answer.text);
		if (errno != EAGAIN)
			break;
		g_usleep(1000);
	}
	line->ask = NULL; /* a late answer would be taken for the next question's */
	return NULL;
}

static int open_device(const char *root, const char *path, json_t *readings)
{
	g_autofree char *rooted = g_build_filename(root, path, NULL);
	int fd = open(rooted, O_RDONLY | O_CLOEXEC);
	if (fd < 0 && errno == EACCES)
		json_object_set_new(readings, "refused", json_true());
	return fd;
}

static struct line line_open(const char *root, json_t *readings)
{
	int fd = open_device(root, "dev/vcio", readings);
	if (fd >= 0)
		return (struct line){fd, .ask = ask_mailbox};
	fd = open_device(root, "dev/vchiq", readings);
	struct vchiq_service service = {
		{COMMAND_SERVICE, .version = 1, .oldest_version = 1}, true, true};
	bool opened = fd >= 0 && ioctl(fd, VCHIQ_CONNECT, 0) == 0 &&
		      ioctl(fd, VCHIQ_OPEN_SERVICE, &service) == 0;
	return (struct line){fd, service.handle, opened ? ask_queue : NULL};
}

json_t *firmware_read(const char *root)
{
	static const struct {
		const char *key, *command, *answer_starts;
		double unit;
	} questions[] = {
		{"throttled", "get_throttled", "throttled=", 1},
		{"cpu_mhz", "measure_clock arm", "frequency(", 1e6},
		{"gpu_mhz", "measure_clock v3d", "frequency(", 1e6},
		{"core_mhz", "measure_clock core", "frequency(", 1e6},
	};
	json_t *readings = json_object();
	struct line line = line_open(root, readings);
	for (size_t i = 0; line.ask && i < G_N_ELEMENTS(questions); i++) {
		g_autofree char *answer = line.ask(&line, questions[i].command);
		if (!answer || !g_str_has_prefix(answer, questions[i].answer_starts) ||
		    !strchr(answer, '='))
			continue;
		double number = (double)g_ascii_strtoull(strchr(answer, '=') + 1, NULL, 0);
		json_object_set_new(readings, questions[i].key,
				    json_integer(llround(number / questions[i].unit)));
	}
	close_file(&line.fd);
	return readings;
}
