/* Preloaded into the player: its wall clock is ahead by the seconds in the file $AHEAD. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
	int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
	FILE *file = clock_id == CLOCK_REALTIME ? fopen(getenv("AHEAD"), "re") : NULL;
	char text[32];
	if (!file)
		return result;
	if (fgets(text, sizeof text, file))
		tp->tv_sec += strtol(text, NULL, 10);
	fclose(file);
	return result;
}
