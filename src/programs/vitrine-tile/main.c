/* vitrine-tile: fills the player's buffers with the tiles of one picture, as they are asked for. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <glib.h>

#include "base/ink.h"
#include "programs/vitrine-tile/source.h"
#include "wire/pixels.h"
#include "wire/serve.h"

/* By the tile that holds all of it. */
static enum ground choose_ground(const struct source *source, struct pyramid_shape shape,
				 const struct tiles_request *request)
{
	if (!shape.transparent || !request->ground)
		return GROUND_OWN;
	g_autofree uint8_t *whole = g_malloc0(TILE_BYTES);
	source->fill((struct tile_key){pyramid_top(shape)}, whole, &(struct error){0});
	enum ground ground =
		ink_ground(&(struct image){TILE_SIDE, TILE_SIDE, whole}, request->background);
	if (ground && request->ground == PIXELS_GROUND_GIVEN)
		wire_send(WIRE_SOCKET, TILES_UNSEEN, NULL, 0, NULL, 0);
	return request->ground == PIXELS_GROUND_FREE ? ground : GROUND_OWN;
}

static void lay_on(uint8_t *tile, enum ground ground)
{
	uint8_t under[4];
	color_to_bytes(ground_color(ground), under, 4);
	for (uint8_t *pixel = tile; pixel < tile + TILE_BYTES; pixel += 4)
		for (int i = 0, clear = 255 - pixel[3]; i < 4; i++)
			pixel[i] += (under[i] * clear + 127) / 255;
}

static bool serve(struct error *error)
{
	struct wire_message message;
	struct pyramid_shape shape;
	if (!wire_receive(WIRE_SOCKET, &message))
		return true;
	if (message.fd_count < 2)
		return error_set(error, "vitrine-tile is of another version than the player");
	const struct source *source = message.type == TILES_OPEN_DRAWING ? &drawn_source
				      : message.type == TILES_OPEN_BAKED ? &baked_source
									 : &stored_source;
	uint8_t *buffers = mmap(NULL, (size_t)TILE_BUFFERS * TILE_BYTES, PROT_READ | PROT_WRITE,
				MAP_SHARED, message.fds[1], 0);
	if (buffers == MAP_FAILED)
		return error_set(error, "cannot share memory: %m");
	if (!source->open(&message, &shape, error))
		return false;
	enum ground ground =
		choose_ground(source, shape, (const struct tiles_request *)message.bytes);
	shape.transparent = shape.transparent && !ground;
	wire_send(WIRE_SOCKET, TILES_SHAPE, &shape, sizeof shape, NULL, 0);

	for (size_t turn = 0; wire_receive(WIRE_SOCKET, &message); turn++) {
		struct tile_key key;
		memcpy(&key, message.bytes, sizeof key);
		uint8_t *tile = buffers + turn % TILE_BUFFERS * TILE_BYTES;
		if (!source->fill(key, tile, error))
			return false;
		if (ground)
			lay_on(tile, ground);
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
