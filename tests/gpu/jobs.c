/* Does the job on each line of standard input, whose words are between tabs, in a process of its
 * own, and then prints "end" and its exit status.
 *
 * Nearly half of a short job under QEMU is the translating of Mesa's code. A forked process
 * inherits that, so the driver is rehearsed once, and then wholly shut down. */
#include "jobs.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glib.h>
#include <stdio.h>
#include <sys/wait.h>

#include "meter.h"
#include "witness.h"

enum { PATIENCE = 1200 };

static int rehearse(void)
{
	int status = draw_shaders("*-on-hatch.frag", false);
	eglTerminate(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
	witness_forget();
	return status;
}

static int run(char **words)
{
	pid_t child = fork();
	if (child == 0) {
		alarm(PATIENCE);
		exit(g_str_equal(words[0], "play") ? play((int)g_strv_length(words), words)
						   : draw_shaders("*.frag", true));
	}
	int status;
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return -1;
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void report(int status)
{
	printf("end\t%d\n", status);
	fflush(stdout);
}

int main(void)
{
	meter_tell(METER_PAUSE);
	report(rehearse());
	g_autofree char *line = NULL;
	for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
		g_auto(GStrv) words = g_strsplit(g_strchomp(line), "\t", 0);
		report(run(words));
	}
	return 0;
}
