/* vitrine-tile: fills the player's buffers with the tiles of one picture, as they are asked for. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "programs/vitrine-tile/source.h"
#include "wire/serve.h"

static bool serve(struct error *error)
{
	struct wire_message message;
	struct pyramid_shape shape;
	if (!wire_receive(WIRE_SOCKET, &message))
		return true;
	if (message.fd_count != 2)
		return error_set(error, "vitrine-tile is of another version than the player");
	const struct source *source = message.type == TILES_OPEN_DRAWING ? &drawn_source
				      : message.type == TILES_OPEN_BAKED ? &baked_source
									 : &stored_source;
	uint8_t *buffers = mmap(NULL, (size_t)TILE_BUFFERS * TILE_BYTES, PROT_READ | PROT_WRITE,
				MAP_SHARED, message.fds[1], 0);
	if (buffers == MAP_FAILED)
		return error_set(error, "cannot share memory: %m");
	if (!source->open(message.fds[0], &shape, error))
		return false;
	wire_send(WIRE_SOCKET, TILES_SHAPE, &shape, sizeof shape, NULL, 0);

	for (size_t turn = 0; wire_receive(WIRE_SOCKET, &message); turn++) {
		struct tile_key key;
		memcpy(&key, message.bytes, sizeof key);
		if (!source->fill(key, buffers + turn % TILE_BUFFERS * TILE_BYTES, error))
			return false;
		wire_send(WIRE_SOCKET, TILES_FILLED, NULL, 0, NULL, 0);
	}
	return true;
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	struct error error;
	if (!serve(&error)) {
		wire_send(WIRE_SOCKET, WIRE_PROBLEM, error.text, strlen(error.text), NULL, 0);
		/* To leave requests unread would reset the socket, and lose that message. */
		for (struct wire_message unread; wire_receive(WIRE_SOCKET, &unread);)
			;
	}
	_exit(0);
}
