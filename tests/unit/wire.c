/* What the player accepts from a helper, and what a confined helper can still do. */
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#include <glib.h>

#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/pixels.h"
#include "wire/wire.h"

static void messages_arrive_whole_with_their_descriptors(void **state G_GNUC_UNUSED)
{
	int ends[2], file = blob_create(&(struct error){0});
	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends), 0);
	assert_true(blob_write(file, "abc", 3));
	assert_true(wire_send(ends[0], WIRE_OWN, "hello", 5, &file, 1));

	struct wire_message message;
	assert_true(wire_receive(ends[1], &message));
	assert_int_equal(message.type, WIRE_OWN);
	assert_string_equal(message.bytes, "hello");
	assert_int_equal(message.fd_count, 1);
	assert_int_equal(lseek(message.fds[0], 0, SEEK_END), 3);
	wire_message_finish(&message);

	assert_true(!wire_receive(ends[1], &message) && errno == EAGAIN);
	static const char too_long[WIRE_MAX_BYTES + 5];
	assert_int_equal(write(ends[0], too_long, sizeof too_long), sizeof too_long);
	assert_true(!wire_receive(ends[1], &message) && errno == EBADMSG);
	close(ends[0]);
	assert_true(!wire_receive(ends[1], &message) && errno == EPIPE);
	assert_false(wire_send(ends[1], WIRE_OWN, NULL, 0, NULL, 0));
	close(ends[1]);
	close(file);
}

static void only_sealed_memory_of_the_right_size_is_mapped(void **state G_GNUC_UNUSED)
{
	struct error error;
	struct blob blob = {0};
	int file = blob_create(&error);
	assert_true(blob_write(file, "abcd", 4));
	assert_false(blob_map_sealed(&blob, file, 4, &error));
	assert_true(blob_seal(file, &error));
	assert_false(blob_map_sealed(&blob, file, 3, &error));
	assert_true(blob_map_sealed(&blob, file, 4, &error));
	assert_memory_equal(blob.bytes, "abcd", 4);
	blob_unmap(&blob);
	close(file);
}

static void a_header_must_match_its_pixels(void **state G_GNUC_UNUSED)
{
	struct pixels_header header = {3, 2, 3, 2, 30, 20};
	assert_true(pixels_valid(&header, sizeof header + 24));
	assert_false(pixels_valid(&header, sizeof header + 23));
	assert_false(pixels_valid(&header, sizeof header + 25));
	assert_false(pixels_valid("", 1));
	header.width = -3, header.height = -2;
	assert_false(pixels_valid(&header, sizeof header + 24));
	header.width = header.height = 1 << 15; /* 4 GiB: nothing, in 32 bits */
	assert_false(pixels_valid(&header, sizeof header));
}

enum {
	READS = 1,
	WRITES = 2,
	LOCAL_SOCKET = 4,
	NETWORK = 8,
	SIGNALS = 16,
	RUNS = 32,
	THREADS = 64
};

static void *nothing(void *data)
{
	return data;
}

static int abilities_after(unsigned allow)
{
	g_autofree char *path = NULL;
	close(g_file_open_tmp(NULL, &path, NULL));
	pid_t child = fork();
	if (child == 0) {
		if (!confine(allow, &(struct error){0}))
			_exit(255);
		execl("", "", NULL);
		int abilities = errno == EACCES ? 0 : RUNS;
		abilities |= open(path, O_RDONLY) >= 0 ? READS : 0;
		abilities |= open(path, O_WRONLY) >= 0 ? WRITES : 0;
		abilities |= socket(AF_UNIX, SOCK_STREAM, 0) >= 0 ? LOCAL_SOCKET : 0;
		abilities |= socket(AF_INET, SOCK_STREAM, 0) >= 0 ? NETWORK : 0;
		abilities |= kill(getppid(), 0) == 0 ? SIGNALS : 0;
		_exit(abilities | (g_thread_try_new("", nothing, NULL, NULL) ? THREADS : 0));
	}
	int status = 0;
	waitpid(child, &status, 0);
	unlink(path);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void a_confined_helper_keeps_only_what_it_asked_for(void **state G_GNUC_UNUSED)
{
	assert_int_equal(abilities_after(0), THREADS);
	assert_int_equal(abilities_after(CONFINE_ALLOW_READING), THREADS | READS);
	assert_int_equal(abilities_after(CONFINE_ALLOW_DEVICES),
			 THREADS | READS | WRITES | LOCAL_SOCKET);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(messages_arrive_whole_with_their_descriptors),
		cmocka_unit_test(only_sealed_memory_of_the_right_size_is_mapped),
		cmocka_unit_test(a_header_must_match_its_pixels),
		cmocka_unit_test(a_confined_helper_keeps_only_what_it_asked_for),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
