#include "control/lines.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"

union one_file {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

void inbox_init(struct inbox *inbox)
{
	*inbox = (struct inbox){g_string_new(NULL), -1};
}

void inbox_finish(struct inbox *inbox)
{
	g_string_free(inbox->bytes, true);
	close_file(&inbox->file);
}

ssize_t inbox_fill(struct inbox *inbox, int socket)
{
	char bytes[16384];
	union one_file control;
	/* CMSG_LEN, with no padding, so that the kernel drops any second descriptor. */
	struct msghdr message = {.msg_iov = &(struct iovec){bytes, sizeof bytes},
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = CMSG_LEN(sizeof(int))};
	ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
	if (size <= 0)
		return size;
	g_string_append_len(inbox->bytes, bytes, size);
	if (CMSG_FIRSTHDR(&message) && control.header.cmsg_type == SCM_RIGHTS) {
		close_file(&inbox->file);
		memcpy(&inbox->file, CMSG_DATA(&control.header), sizeof(int));
	}
	return size;
}

json_t *inbox_take(struct inbox *inbox)
{
	const char *start = inbox->bytes->str;
	const char *end =
		memchr(start + inbox->searched, '\n', inbox->bytes->len - inbox->searched);
	inbox->searched = end ? 0 : inbox->bytes->len;
	if (!end)
		return NULL;
	json_t *message = json_loadb(start, end - start, 0, NULL);
	g_string_erase(inbox->bytes, 0, end + 1 - start);
	return message ? message : json_null();
}

void lines_append(GString *outbox, const json_t *message)
{
	g_autofree char *text = json_dumps(message, JSON_COMPACT);
	g_string_append_c(g_string_append(outbox, text ?: "null"), '\n');
}

bool lines_send(int socket, const GString *outbox, size_t *sent, int file)
{
	union one_file control = {0};
	struct msghdr message = {.msg_iov =
					 &(struct iovec){outbox->str + *sent, outbox->len - *sent},
				 .msg_iovlen = 1};
	if (file >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof file);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &file, sizeof file);
		message.msg_control = &control;
		message.msg_controllen = sizeof control;
	}
	ssize_t size = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
	*sent += MAX(size, 0);
	return size >= 0;
}

bool lines_address(const char *path, struct sockaddr_un *address, struct error *error)
{
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	if (*path &&
	    g_strlcpy(address->sun_path, path, sizeof address->sun_path) < sizeof address->sun_path)
		return true;
	return error_set(error, "%s: a socket's path must have 1 to %zu bytes", path,
			 sizeof address->sun_path - 1);
}

bool file_is_folder(int file)
{
	struct stat status;
	return fstat(file, &status) == 0 && S_ISDIR(status.st_mode);
}
