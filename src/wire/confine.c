#include "wire/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <glib.h>

#define REFUSE SCMP_ACT_ERRNO(EACCES)

static const char never[] =
	"execve execveat fork vfork ptrace process_vm_readv process_vm_writev pidfd_open "
	"pidfd_getfd pidfd_send_signal tkill rt_sigqueueinfo rt_tgsigqueueinfo "
	"io_uring_setup bpf perf_event_open userfaultfd keyctl add_key request_key "
	"unshare setns mount umount2 chroot open_tree fsopen bind listen "
	"openat2 open_by_handle_at creat truncate mknod mknodat mkdir mkdirat rmdir "
	"unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat "
	"chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat "
	"utime utimes utimensat futimesat setxattr lsetxattr fsetxattr "
	"removexattr lremovexattr fremovexattr";

/* Names that this architecture or this libseccomp lacks are passed over. */
static int refuse_all(scmp_filter_ctx filter, const char *names)
{
	g_auto(GStrv) list = g_strsplit(names, " ", 0);
	int failure = 0;
	for (char **name = list; *name && !failure; name++) {
		int call = seccomp_syscall_resolve_name(*name);
		if (call >= 0)
			failure = seccomp_rule_add(filter, REFUSE, call, 0);
	}
	return failure;
}

static int refuse_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition)
{
	return seccomp_rule_add(filter, REFUSE, call, 1, condition);
}

static bool refuse_open_with(scmp_filter_ctx filter, unsigned flag)
{
	return !refuse_if(filter, SCMP_SYS(open), SCMP_A1(SCMP_CMP_MASKED_EQ, flag, flag)) &&
	       !refuse_if(filter, SCMP_SYS(openat), SCMP_A2(SCMP_CMP_MASKED_EQ, flag, flag));
}

static bool add_rules(scmp_filter_ctx filter, unsigned allow)
{
	struct scmp_arg_cmp another_process = SCMP_A0(SCMP_CMP_NE, getpid());
	if (refuse_all(filter, never) || refuse_if(filter, SCMP_SYS(kill), another_process) ||
	    refuse_if(filter, SCMP_SYS(tgkill), another_process) ||
	    refuse_if(filter, SCMP_SYS(ioctl), SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI)))
		return false;
	if (allow & CONFINE_ALLOW_DEVICES)
		return !refuse_if(filter, SCMP_SYS(socket), SCMP_A0(SCMP_CMP_NE, AF_UNIX));
	if (refuse_all(filter, "socket socketpair connect"))
		return false;
	if (allow & CONFINE_ALLOW_READING)
		return refuse_open_with(filter, O_WRONLY) && refuse_open_with(filter, O_RDWR) &&
		       refuse_open_with(filter, O_CREAT) && refuse_open_with(filter, O_TRUNC);
	return !refuse_all(filter, "open openat");
}

bool confine(unsigned allow, struct error *error)
{
	static unsigned applied; /* filters pile up, so each is added only once */
	/* Emulators have no filters to offer; the helper is still a process apart. */
	if (applied & 1U << allow || (prctl(PR_GET_SECCOMP) < 0 && errno == EINVAL))
		return true;

	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
	bool done = filter && !seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) &&
		    add_rules(filter, allow) && !seccomp_load(filter);
	if (done)
		applied |= 1U << allow;
	else
		error_set(error, "cannot confine the decoder: %m");
	seccomp_release(filter);
	return done;
}
