/* Preloaded: a board that no time server has reached, whose /sys/class/rtc is the folder $RTC. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

#define CLASS "/sys/class/rtc"

static const char *divert(const char *name)
{
	static __thread char path[4096];
	if (strcmp(name, "/proc/device-tree") == 0)
		return "/";
	if (strncmp(name, CLASS, strlen(CLASS)) != 0)
		return name;
	snprintf(path, sizeof path, "%s%s", getenv("RTC"), name + strlen(CLASS));
	return path;
}

int access(const char *name, int type)
{
	return faccessat(AT_FDCWD, divert(name), type, 0);
}

int open(const char *file, int oflag, ...)
{
	va_list rest;
	va_start(rest, oflag);
	int mode = oflag & O_CREAT || (oflag & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
	va_end(rest);
	return openat(AT_FDCWD, divert(file), oflag, mode);
}

int open64(const char *file, int oflag, ...) __attribute__((alias("open")));

int adjtimex(struct timex *ntx)
{
	ntx->status = STA_UNSYNC;
	return TIME_ERROR;
}
