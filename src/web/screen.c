#include "web/screen.h"

#include <stdio.h>

#include <jpeglib.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/member.h"
#include "control/client.h"
#include "control/picture.h"

#define ASK_EVERY (25 * MILLISECOND)
#define LONGEST_WAIT (2 * SECOND)
enum { QUALITY = 85, THUMBNAIL_QUALITY = 70, THUMBNAIL_SIDE = 320 };

static GBytes *encode(const struct image *image, int quality)
{
	struct jpeg_error_mgr errors;
	struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
	jpeg_create_compress(&jpeg);
	unsigned char *bytes = NULL;
	unsigned long size = 0;
	jpeg_mem_dest(&jpeg, &bytes, &size);
	jpeg.image_width = image->width;
	jpeg.image_height = image->height;
	jpeg.input_components = 4;
	jpeg.in_color_space = JCS_EXT_RGBX;
	jpeg_set_defaults(&jpeg);
	jpeg_set_quality(&jpeg, quality, true);
	jpeg_start_compress(&jpeg, true);
	for (int y = 0; y < image->height; y++)
		jpeg_write_scanlines(&jpeg, &(JSAMPROW){image->rgba + y * image->width * 4}, 1);
	jpeg_finish_compress(&jpeg);
	jpeg_destroy_compress(&jpeg);
	return g_bytes_new_with_free_func(bytes, size, free, bytes);
}

/* Gives the reply; `image->rgba` is NULL if no picture came with it. */
static json_t *watch(const char *socket, const json_t *request, struct image *image)
{
	auto_close int pixels = -1;
	json_auto_t *reply = client_call(
		&(struct call){socket, request, .file_received = &pixels, .patience = 2});
	if (!picture_map(reply, pixels, image, &(struct error){0}))
		image->rgba = NULL;
	return json_incref(reply);
}

/* The GPU skips pixels when it shrinks a picture so far, and lettering would break up. */
static struct image halve(const struct image *image)
{
	struct image half = {MAX(image->width / 2, 1), MAX(image->height / 2, 1)};
	int row = image->width * 4, right = image->width > 1 ? 4 : 0;
	int below = image->height > 1 ? row : 0;
	uint8_t *to = half.rgba = g_malloc_n(half.height, half.width * 4);
	for (int y = 0; y < half.height; y++) {
		for (int i = 0; i < half.width * 4; i++) {
			const uint8_t *from = image->rgba + 2 * y * row + 2 * i - i % 4;
			*to++ = (from[0] + from[right] + from[below] + from[below + right]) / 4;
		}
	}
	return half;
}

GBytes *screen_thumbnail(const char *socket)
{
	json_auto_t *request = json_pack("{ss si}", "verb", "watch", "side", 2 * THUMBNAIL_SIDE);
	struct image image;
	json_decref(watch(socket, request, &image));
	if (!image.rgba)
		return NULL;
	struct image half = halve(&image);
	picture_unmap(&image);
	GBytes *jpeg = encode(&half, THUMBNAIL_QUALITY);
	g_free(half.rgba);
	return jpeg;
}

static void refresh(struct screen *screen, const char *socket)
{
	screen->asked_at = clock_now();
	json_auto_t *request =
		json_pack("{ss so*}", "verb", "watch", "after",
			  screen->jpeg ? json_integer(screen->frame - screen->first_frame) : NULL);
	struct image image;
	json_auto_t *reply = watch(socket, request, &image);
	if (json_object_get(reply, "unreachable"))
		g_clear_pointer(&screen->jpeg, g_bytes_unref);
	if (!image.rgba)
		return;
	g_bytes_unref(screen->jpeg);
	screen->jpeg = encode(&image, QUALITY);
	screen->frame = screen->first_frame + member_whole(reply, "frame");
	picture_unmap(&image);
}

void screen_refresh(struct screen *screen, const char *socket)
{
	g_mutex_lock(&screen->mutex);
	refresh(screen, socket);
	g_mutex_unlock(&screen->mutex);
}

void screen_forget(struct screen *screen)
{
	g_mutex_lock(&screen->mutex);
	screen->first_frame = screen->frame + 1;
	g_mutex_unlock(&screen->mutex);
}

static GBytes *screen_await(struct screen *screen, const char *socket, int64_t *frame)
{
	GBytes *jpeg = NULL;
	for (int64_t deadline = clock_now() + LONGEST_WAIT;; g_usleep(ASK_EVERY / 1000)) {
		g_mutex_lock(&screen->mutex);
		if (socket && clock_now() - screen->asked_at >= ASK_EVERY)
			refresh(screen, socket);
		if (screen->jpeg && screen->frame != *frame) {
			jpeg = g_bytes_ref(screen->jpeg);
			*frame = screen->frame;
		}
		g_mutex_unlock(&screen->mutex);
		if (jpeg || clock_now() > deadline)
			return jpeg;
	}
}

struct answer screen_serve(struct screen *screen, const char *socket, struct exchange *exchange)
{
	const char *after = exchange_query(exchange, "after");
	int64_t frame = after ? g_ascii_strtoll(after, NULL, 10) : -1;
	g_autoptr(GBytes) jpeg = screen_await(screen, socket, &frame);
	size_t size = 0;
	const void *bytes = jpeg ? g_bytes_get_data(jpeg, &size) : "";
	struct answer answer = answer_bytes("image/jpeg", bytes, size);
	g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, frame);
	MHD_add_response_header(answer.response, "Vitrine-Frame", number);
	return answer;
}
