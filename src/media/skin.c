#include "media/skin.h"

#include <math.h>

#include "base/clock.h"
#include "base/color.h"
#include "media/job.h"

enum { GLIMPSE = 32 };

struct skin {
	struct media *media;
	struct job *job; /* NULL once it has settled */
	struct skin_header header;
	struct media_upload upload;
	int level, row;      /* the next to upload... */
	const uint8_t *rgba; /* ...in the job's result */
	struct texture texture;
	uint8_t glimpse[GLIMPSE][GLIMPSE]; /* its brightness here and there */
	char *problem;
};

static void settle(struct skin *skin, const char *problem)
{
	skin->problem = g_strdup(problem);
	media_drop_upload(skin->media, &skin->upload);
	g_clear_pointer(&skin->job, job_destroy);
}

static size_t upload(void *data, size_t allowance)
{
	struct skin *skin = data;
	struct gfx *gfx = media_gfx(skin->media);
	struct texture_spec spec = {skin->header.width, skin->header.height, .smooth = true,
				    .mipmaps = true};
	struct error error;
	if (!skin->texture.id && !texture_init(&skin->texture, gfx, &spec, &error)) {
		settle(skin, error.text);
		return 0;
	}
	int width = skin_side(spec.width, skin->level),
	    height = skin_side(spec.height, skin->level);
	size_t stride = (size_t)width * 4;
	int rows = (int)CLAMP(allowance / stride, 1, (size_t)(height - skin->row));
	texture_upload_level(&skin->texture, gfx, skin->level,
			     (struct rect){0, skin->row, width, rows}, skin->rgba);
	skin->rgba += rows * stride;
	skin->row = (skin->row + rows) % height;
	if (skin->row == 0 && ++skin->level == skin_level_count(skin->header))
		settle(skin, NULL);
	return rows * stride;
}

static void take_glimpse(struct skin *skin)
{
	for (size_t y = 0; y < GLIMPSE; y++)
		for (size_t x = 0; x < GLIMPSE; x++) {
			size_t row = (2 * y + 1) * skin->header.height / 2 / GLIMPSE;
			size_t column = (2 * x + 1) * skin->header.width / 2 / GLIMPSE;
			const uint8_t *texel = skin->rgba + 4 * (row * skin->header.width + column);
			skin->glimpse[y][x] =
				(uint8_t)color_luma((struct color){texel[0], texel[1], texel[2]});
		}
}

static void on_done(void *data, const struct blob *result, const char *problem)
{
	struct skin *skin = data;
	if (!result) {
		settle(skin, problem);
		return;
	}
	skin->header = *(const struct skin_header *)result->bytes;
	skin->rgba = (const uint8_t *)result->bytes + sizeof skin->header;
	take_glimpse(skin);
	media_add_upload(skin->media, &skin->upload);
}

struct skin *skin_request(struct media *media, const char *path, const struct skin_request *request)
{
	struct skin *skin = g_new(struct skin, 1);
	int side = (int)request->longest_side;
	*skin = (struct skin){media, .upload = {upload, skin}};
	skin->job =
		job_start(media, &(struct job_spec){
					 .program = "vitrine-load",
					 .paths = (const char *const[]){path, NULL},
					 .request = request,
					 .request_size = sizeof *request,
					 .deadline = 60 * SECOND,
					 .most_bytes = skin_size((struct skin_header){side, side}),
					 .brief = true,
					 .valid = skin_valid,
					 .done = on_done,
					 .data = skin,
				 });
	return skin;
}

void skin_release(struct skin *skin)
{
	if (!skin)
		return;
	media_drop_upload(skin->media, &skin->upload);
	job_destroy(skin->job);
	texture_finish(&skin->texture, media_gfx(skin->media));
	g_free(skin->problem);
	g_free(skin);
}

struct texture *skin_texture(struct skin *skin)
{
	return skin->job || skin->problem ? NULL : &skin->texture;
}

static int glimpsed(float at)
{
	return (int)fminf(fmaxf(GLIMPSE * (at - floorf(at)), 0), GLIMPSE - 1);
}

float skin_brightness(const struct skin *skin, struct point uv)
{
	return skin->glimpse[glimpsed(uv.y)][glimpsed(uv.x)] / 255.0f;
}

const char *skin_problem(const struct skin *skin)
{
	return skin->problem;
}
