#define SERVE_WITHOUT_HEAP
#include "wire/serve.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wire/blob.h"
#include "wire/budget.h"
#include "wire/excerpt.h"

/* Should the board run out all the same, the kernel takes this and spares the player. */
static void offer_to_the_kernel(void)
{
	int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
	if (fd >= 0) {
		blob_write(fd, "1000", 4);
		close(fd);
	}
}

void serve_begin(int argc, char **argv)
{
	if (argc != 4 || strcmp(argv[1], WIRE_FLAG) != 0) {
		bool asked =
			argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "--version"));
		fprintf(asked ? stdout : stderr,
			"%s " VITRINE_VERSION " decodes content for vitrine, which starts it.\n",
			basename(argv[0]));
		exit(asked ? 0 : 2);
	}
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	offer_to_the_kernel();
	int niceness = (int)strtol(argv[3], NULL, 10);
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
	budget_join(strtoull(argv[2], NULL, 10), niceness > 0);
}

/* Puts an excerpt's own bytes in the place of its file. Returns the memory that they take. */
static size_t unpack(struct wire_message *request)
{
	struct stat file;
	int decoded = request->fd_count > 0 ? excerpt_decode(request->fds[0], SIZE_MAX) : -1;
	if (decoded < 0)
		return 0;
	close(request->fds[0]);
	request->fds[0] = decoded;
	return fstat(decoded, &file) == 0 ? file.st_size : 0;
}

static bool reply(struct wire_message *request, serve_function *answer)
{
	size_t unpacked = unpack(request);
	budget_take(unpacked);
	struct error error = {"the decoder gave no reason"};
	int result = blob_create(&error);
	bool sent = result >= 0 && answer(request, result, &error) && blob_seal(result, &error)
			    ? wire_send(WIRE_SOCKET, WIRE_RESULT, NULL, 0, &result, 1)
			    : wire_send(WIRE_SOCKET, WIRE_PROBLEM, error.text, strlen(error.text),
					NULL, 0);
	if (result >= 0)
		close(result);
	budget_return(unpacked);
	budget_rest();
	return sent;
}

void serve_jobs(serve_function *answer)
{
	struct wire_message request;
	while (wire_receive(WIRE_SOCKET, &request) &&
	       (request.type != WIRE_REQUEST || reply(&request, answer)))
		wire_message_finish(&request);
	_exit(0); /* libraries' exit handlers would reach for what confine() took away */
}
