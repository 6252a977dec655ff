#include "base/clock.h"

#include <sys/timex.h>
#include <unistd.h>

#define STEP (SECOND / 60)

_Bool clock_is_kept(void)
{
	return access("/proc/device-tree", F_OK) != 0 || access("/sys/class/rtc/rtc0", F_OK) == 0 ||
	       adjtimex(&(struct timex){0}) != TIME_ERROR;
}

int stepper_advance(struct stepper *stepper, int64_t now, int most)
{
	if (!stepper->running) {
		*stepper = (struct stepper){now, 1};
		return 1;
	}
	/* The slack keeps a frame that comes a little early from getting none, and the next two. */
	int64_t due = (now - stepper->last_step + STEP / 4) / STEP;
	if (due > most) {
		stepper->last_step = now;
		return most;
	}
	if (due <= 0)
		return 0;
	stepper->last_step += due * STEP;
	return (int)due;
}
