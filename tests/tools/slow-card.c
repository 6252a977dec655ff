/* Preloaded: while the file $HOLD exists, a decoder's read in the third quarter of the file $SLOW
 * waits. The player is spared: it sums a test's small file for the cache, but not a long film. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat slow;
static int hold;

/* A decoder can open nothing once it is confined. */
__attribute__((constructor)) static void find_files(void)
{
	if (strcmp(program_invocation_short_name, "vitrine-video") == 0)
		stat(getenv("SLOW") ?: "", &slow);
	hold = open(getenv("HOLD") ?: "", O_RDONLY | O_CLOEXEC);
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
	struct stat file;
	if (offset > slow.st_size / 2 && offset < slow.st_size / 4 * 3 && fstat(fd, &file) == 0 &&
	    file.st_ino == slow.st_ino)
		while (fstat(hold, &file) == 0 && file.st_nlink > 0)
			usleep(5000);
	return ((typeof(&pread))dlsym(RTLD_NEXT, "pread"))(fd, buf, nbytes, offset);
}
