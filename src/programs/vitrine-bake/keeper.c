#include "programs/vitrine-bake/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glib.h>

#include "base/folder.h"

enum { COMMANDS = 3, REPLIES = 4, LAST_WORDS = 600 };

static const char *const FLAGS[] = {
	"--remote-debugging-pipe",
	"--no-first-run",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-crash-reporter",
	"--host-resolver-rules=MAP * ~NOTFOUND",
	"--disable-gpu",
	"--enable-unsafe-swiftshader",
	"--mute-audio",
	"--hide-scrollbars",
	"--force-color-profile=srgb",
	"--disable-lcd-text", /* the screen may be turned */
	"--disable-checker-imaging",
	"--disable-partial-raster", /* which leaves old pixels in a bar that has just grown */
	/* Animated pictures keep their first frame, or no two pictures of the page would agree. */
	"--blink-settings=imageAnimationPolicy=2,defaultTextEncodingName=UTF-8",
};

/* With no socket of any kind there is no way out for what the protocol does not show: WebSockets,
 * WebRTC, and look-ups of names, by a local resolver too. */
static bool forbid_sockets(void)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	return filter && !seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 0) &&
	       !seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0) &&
	       !seccomp_load(filter);
}

/* Chromium's sandbox does not start as root. In a container that has no other user, it stays so. */
static void give_up_root(void)
{
	const struct passwd *nobody = geteuid() == 0 ? getpwnam("nobody") : NULL;
	if (!nobody || setgroups(0, NULL) || setgid(nobody->pw_gid) || setuid(nobody->pw_uid))
		return;
	/* Other services run as nobody, and could read root's variables. */
	g_auto(GStrv) names = g_listenv();
	for (char **name = names; *name; name++)
		if (!g_regex_match_simple("^(PATH|TMPDIR|TZ|LANG|LANGUAGE|LC_.*|FONTCONFIG_.*)$",
					  *name, 0, 0))
			g_unsetenv(*name);
	if (access(g_getenv("TMPDIR") ?: "/tmp", W_OK | X_OK))
		g_unsetenv("TMPDIR");
}

static _Noreturn void become_browser(const char *browser, bool sandboxed, const char *profile,
				     int log)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_strv_builder_add_many(words, browser, g_strconcat("--user-data-dir=", profile, NULL),
				NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++)
		g_strv_builder_add(words, FLAGS[i]);
	if (!sandboxed)
		g_strv_builder_add(words, NO_SANDBOX);

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(log, STDERR_FILENO);
	dup2(STDOUT_FILENO, REPLIES);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	g_setenv("TMPDIR", profile, true);
	g_setenv("HOME", profile, false);
	if (forbid_sockets())
		execv(browser, g_strv_builder_end(words));
	perror("cannot start it without a network");
	_exit(1);
}

static void print_last_words(int log)
{
	char text[LAST_WORDS + 1] = "";
	if (pread(log, text, LAST_WORDS, MAX(0, lseek(log, 0, SEEK_END) - LAST_WORDS)) > 0)
		fprintf(stderr, "The browser's last words:\n%s\n", g_strchomp(text));
}

_Noreturn void keeper_main(const char *browser, bool sandboxed)
{
	give_up_root();
	setsid(); /* out of reach of Ctrl-C */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	signal(SIGCHLD, SIG_DFL);
	g_autofree char *profile = g_dir_make_tmp("vitrine-bake-XXXXXX", NULL);
	g_autofree char *log_path = g_build_filename(profile ?: "", "log", NULL);
	dup2(STDERR_FILENO, REPLIES); /* so that the log is not given that number */
	int log = profile ? open(log_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
	pid_t child = log < 0 ? -1 : fork();
	if (child == 0)
		become_browser(browser, sandboxed, profile, log);
	if (child < 0)
		perror("vitrine: cannot make the browser's temporary folder or process");
	for (int i = 0; i < 4; i++)
		signal((int[]){SIGTERM, SIGINT, SIGHUP, SIGPIPE}[i], SIG_IGN);
	close(STDOUT_FILENO);
	close(COMMANDS);

	if (child > 0) {
		setpgid(child, child);
		/* A byte asks why the browser has gone. */
		bool asked = read(STDIN_FILENO, &(char){0}, 1) == 1;
		kill(-child, SIGKILL);
		while (wait(NULL) > 0)
			continue;
		if (asked)
			print_last_words(log);
	}
	if (profile)
		folder_remove(profile);
	_exit(child < 0); /* a leak checker cannot look into a process that has changed its user */
}
