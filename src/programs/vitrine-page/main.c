/* vitrine-page: turns Markdown, HTML or CSV into a flat document, apart from the player. Gumbo
 * cannot be told to stop, and some pages trip its assertions, so each try is a confined process of
 * its own. This one only waits for them, and never reads a page. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/charset.h"
#include "programs/vitrine-page/board.h"
#include "programs/vitrine-page/reader.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/serve.h"

G_STATIC_ASSERT(1 + MAX_PAGE_SHEETS <= (int)WIRE_MAX_FDS);

/* In a try, WIRE_SOCKET is a pipe for the cause of a refusal. */
static _Noreturn void give_up(const char *cause)
{
	blob_write(WIRE_SOCKET, cause, strlen(cause));
	_exit(1);
}

/* Mapped, since the pictures in a page need only be passed over. */
static const char *map(int fd, size_t *size, struct error *error)
{
	GMappedFile *file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	if (!file) {
		error_set(error, "%m");
		return NULL;
	}
	*size = g_mapped_file_get_length(file);
	return *size > 0 ? g_mapped_file_get_contents(file) : "";
}

static GByteArray *read_markup(const struct wire_message *message, const char *source, size_t size,
			       bool cautious, struct error *error)
{
	const struct page_request *request = (const void *)message->bytes;
	struct sheet sheets[MAX_PAGE_SHEETS + 1] = {0};
	for (int i = 1; i < message->fd_count; i++) {
		struct sheet *sheet = &sheets[i - 1];
		sheet->ordinal = request->sheets[i - 1];
		if (!(sheet->bytes = map(message->fds[i], &sheet->size, error)))
			return NULL;
	}
	struct markup *markup =
		markup_create(source, size, request->format == FORMAT_MARKDOWN, cautious, error);
	if (!markup)
		return NULL;

	stderr = fmemopen(NULL, 1, "w+"); /* an assertion's own words would only puzzle */
	markup_parse(markup, give_up);
	return reader_flatten(markup, request->part, sheets, error);
}

static bool read_page(const struct wire_message *message, bool cautious, int result,
		      struct error *error)
{
	const struct page_request *request = (const void *)message->bytes;
	size_t size;
	const char *source = map(message->fds[0], &size, error);
	if (source && request->format < FORMAT_CSV && size <= MAX_PAGE_FILE_BYTES)
		charset_prepare(source, size);
	if (!source || !confine(0, error))
		return false;
	GByteArray *flat = request->format >= FORMAT_CSV
				   ? board_flatten(source, size, request->format, error)
				   : read_markup(message, source, size, cautious, error);
	return flat && (blob_write(result, flat->data, flat->len) ||
			error_set(error, "cannot hand it over: %m"));
}

/* Returns how the try ended, as waitpid() gives it, or -1. */
static int try(const struct wire_message *message, bool cautious, int result, struct error *error)
{
	int ends[2], status = -1;
	if (pipe2(ends, O_CLOEXEC) < 0)
		return status;
	pid_t parent = getpid(), child = fork();
	if (child == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(ends[1], WIRE_SOCKET);
		if (getppid() != parent || !read_page(message, cautious, result, error))
			give_up(error->text);
		_exit(0);
	}
	close(ends[1]);
	/* A helper that does nothing at all for some seconds is taken for hung. */
	while (poll(&(struct pollfd){ends[0], POLLIN}, 1, 1000) <= 0)
		continue;
	ssize_t length = read(ends[0], error->text, sizeof error->text - 1);
	if (length > 0)
		error->text[length] = '\0';
	close(ends[0]);
	if (child > 0)
		waitpid(child, &status, 0);
	return status;
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	if (message->size != sizeof(struct page_request) || message->fd_count < 1)
		return error_set(error, "the request makes no sense");
	int status = try(message, false, result, error);
	if (WIFSIGNALED(status))
		status = try(message, true, result, error);

	if (status < 0)
		return error_set(error, "cannot start the parser: out of memory or of processes");
	if (!WIFSIGNALED(status))
		return status == 0;
	if (WTERMSIG(status) == SIGKILL)
		return error_set(error, "there is not enough memory to read the page; split it");
	return error_set(error,
			 "the HTML is too tangled to read; look for tags that are not closed");
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	signal(SIGCHLD, SIG_DFL);
	serve_jobs(answer);
}
