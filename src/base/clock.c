#include "base/clock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/descriptor.h"

#define STEP (SECOND / 60)
#define CHIP "/sys/class/rtc/rtc0/"
/* In seconds. A chip that gave the time at the boot may have drifted for months since. */
enum { MOST_DRIFT = 24 * 3600, MOST_DISAGREEMENT = 15 * 60 };

/* 0 if it cannot be read, as the time of a chip that knows it has stopped cannot. */
static int64_t read_number(const char *path)
{
	char text[24] = "";
	auto_close int file = open(path, O_RDONLY | O_CLOEXEC);
	return file >= 0 && read(file, text, sizeof text - 1) > 0 ? strtoll(text, NULL, 10) : 0;
}

/* With no battery, a Pi 5's chip starts from 1970, and "hctosys" is 1 all the same. The system then
 * moves its own clock on to the last time that it knew, and leaves the chip as it is. */
static _Bool chip_has_kept_time(void)
{
	int64_t kept = read_number(CHIP "since_epoch");
	return kept >= CLOCK_EARLIEST_SECONDS &&
	       llabs(kept - clock_read(CLOCK_REALTIME) / SECOND) <=
		       (read_number(CHIP "hctosys") ? MOST_DRIFT : MOST_DISAGREEMENT);
}

_Bool clock_is_kept(void)
{
	return access("/proc/device-tree", F_OK) != 0 ||
	       adjtimex(&(struct timex){0}) != TIME_ERROR || chip_has_kept_time();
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
