#include "base/log.h"

#include <glib.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/clock.h"

enum { SITES = 128, BURST = 20 };
#define PERIOD (60 * SECOND)

struct site {
	const void *caller;
	int64_t since;
	int lines;
};

static atomic_bool silenced;

void log_silence(void)
{
	silenced = true;
}

/* The line's number in its call site's present period. */
static int count_line(const void *caller)
{
	static struct site sites[SITES];
	static GMutex lock;
	g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
	struct site *site = sites;
	while (site->caller && site->caller != caller && site < &sites[SITES - 1])
		site++;
	int64_t now = clock_now();
	if (!site->caller || now - site->since > PERIOD)
		*site = (struct site){caller, now, 0};
	return site->lines > BURST ? BURST + 1 : ++site->lines;
}

__attribute__((format(printf, 3, 0))) static void write_line(const void *caller, int priority,
							     const char *format, va_list arguments)
{
	char line[1024];
	vsnprintf(line, sizeof line, format, arguments);
	int number = count_line(caller);
	if (number > BURST || silenced)
		return;
	for (char *c = line; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = '?';
	const char *note = number == BURST ? " (no more like this for a minute)" : "";
	if (g_getenv("JOURNAL_STREAM") && g_log_writer_is_journald(fileno(stderr)))
		fprintf(stderr, "<%d>%s%s\n", priority, line, note);
	else
		fprintf(stderr, "%s%s\n", line, note);
}

void log_info(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	write_line(__builtin_return_address(0), 6, format, arguments);
	va_end(arguments);
}

void log_problem(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	write_line(__builtin_return_address(0), 4, format, arguments);
	va_end(arguments);
}
