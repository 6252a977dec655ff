/* The guest speaks to meter.c by a system call that no kernel has. */
#pragma once

#include <errno.h>
#include <unistd.h>

enum { METER_SYSCALL = 0x7a11 };

enum meter_order {
	METER_PAUSE, /* pauses nest */
	METER_RESUME,
	METER_REPORT,
};

static inline void meter_tell(enum meter_order order)
{
	int saved = errno;
	syscall(METER_SYSCALL, (long)order);
	errno = saved;
}
