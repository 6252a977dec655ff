/* Preloaded into the player: tells whoever connects to $HEAP_SOCKET how many bytes are allocated.
 * Resident memory is too coarse to show a small leak in a short run. */
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void *serve(void *path)
{
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof address.sun_path, "%s", (char *)path);
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), client;
	if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1))
		abort();
	while ((client = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
		if (getenv("HEAP_TRIM"))
			malloc_trim(0);
		struct mallinfo2 heap = mallinfo2();
		dprintf(client, "%zu\n", heap.uordblks + heap.hblkhd);
		close(client);
	}
	abort();
}

__attribute__((constructor)) static void start(void)
{
	pthread_t thread;
	pthread_attr_t deaf;
	sigset_t all;
	unsetenv("LD_PRELOAD");
	sigfillset(&all);
	pthread_attr_init(&deaf);
	pthread_attr_setsigmask_np(&deaf, &all);
	pthread_create(&thread, &deaf, serve, getenv("HEAP_SOCKET"));
}
