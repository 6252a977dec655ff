/* Preloaded, it makes plain files called vcio and vchiq answer as a Raspberry Pi's firmware does.
 * Each line of such a file is a command, a colon and its answer. The numbers and offsets are a
 * 64-bit kernel's, written out, so that they do not depend on the player's own declarations. */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HANDLE = 0x1007, LONGEST = 1024 };

static char pending[LONGEST];
static int connected, polls;

static int fail(int cause)
{
	errno = cause;
	return -1;
}

static int answer(int fd, const char *command, char *reply)
{
	char all[LONGEST] = {0};
	const char *line = pread(fd, all, sizeof all - 1, 0) > 0 ? strstr(all, command) : NULL;
	line = line ? line + strlen(command) + 1 : "error=1 error_msg=\"Command not registered\"";
	return snprintf(reply, LONGEST, "%.*s", (int)strcspn(line, "\n"), line);
}

static int mailbox(int fd, uint32_t *words)
{
	if (words[2] != 0x30080 || words[0] != words[3] + 28 || words[words[0] / 4 - 1])
		return fail(EINVAL);
	answer(fd, (char *)(words + 6), (char *)(words + 6));
	words[1] = 0x80000000;
	return 0;
}

static int open_service(uint32_t *words)
{
	if (!connected || words[0] != 0x47434d44 || words[6] != 0x10001 || !words[8] || !words[9])
		return fail(EIO);
	words[10] = HANDLE;
	return 0;
}

static int queue(int fd, const uint32_t *words)
{
	const char *const *part = ((const char *const *const *)words)[1];
	if (words[0] != HANDLE || words[1] != 1 || ((uint32_t *)part)[2] != strlen(*part) + 1)
		return fail(EINVAL);
	answer(fd, *part, pending);
	polls = 0;
	return 0;
}

static int dequeue(const uint32_t *words)
{
	if (words[0] != HANDLE || words[1] || words[2] < 4092)
		return fail(EINVAL);
	if (polls++ < 2 || !strcmp(pending, "silence"))
		return fail(EAGAIN);
	char *message = ((char *const *)words)[2];
	memset(message, 0, 4);
	return 5 + snprintf(message + 4, LONGEST, "%s", pending);
}

int ioctl(int fd, unsigned long request, ...);
int ioctl(int fd, unsigned long request, ...)
{
	va_list rest;
	va_start(rest, request);
	void *argument = va_arg(rest, void *);
	va_end(rest);
	switch ((uint32_t)request) {
	case 0xc0086400:
		return mailbox(fd, argument);
	case 0xc400:
		connected = 1;
		return 0;
	case 0xc030c402:
		return open_service(argument);
	case 0x4010c404:
		return queue(fd, argument);
	case 0xc018c408:
		return dequeue(argument);
	default:
		return ((int (*)(int, unsigned long, ...))dlsym(RTLD_NEXT, "ioctl"))(fd, request,
										     argument);
	}
}
