#include "media/video-textures.h"

#include "gfx/import.h"

void video_textures_finish(struct video_textures *textures)
{
	for (int i = 0; i < BUFFER_PARTS; i++)
		texture_finish(&textures->parts[i], textures->gfx);
}

bool video_textures_expect(struct video_textures *textures, struct buffer *frame)
{
	static const char *const programs[] = {[1] = "fade", "video-pairs", "video"};
	textures->shaders[0] = programs[frame->part_count];
	textures->program = program_get(textures->gfx, textures->shaders[0]);
	textures->stale = true;
	return import_possible(textures->gfx, frame);
}

static void set_matrix(struct gfx *gfx, const struct buffer_layout *layout, float opacity,
		       float red_excess)
{
	struct yuv_to_rgb to = yuv_to_rgb(layout);
	float red_cr = opacity * to.red_cr, blue_cb = opacity * to.blue_cb;
	float green_cb = opacity * to.green_cb, green_cr = opacity * to.green_cr;
	float black = opacity * to.gain * to.black, cb = YUV_GREY, cr = YUV_GREY + red_excess;
	gfx_set1(gfx, "u_gain", opacity * to.gain);
	gfx_set4(gfx, "u_matrix", red_cr, green_cb, green_cr, blue_cb);
	gfx_set4(gfx, "u_offset", -black - cr * red_cr, -black - cb * green_cb - cr * green_cr,
		 -black - cb * blue_cb, opacity);
}

bool video_textures_use(struct video_textures *textures, const struct video_format *format,
			struct buffer *frame, float opacity, struct error *error)
{
	struct gfx *gfx = textures->gfx;
	bool loaded = !textures->stale || import_buffer(gfx, frame, textures->parts, error);
	if (!textures->stale && textures->shared)
		import_count_again(gfx, frame);
	textures->stale = false;
	gfx_use(gfx, textures->program, format->opaque && opacity >= 1 ? BLEND_NONE : BLEND_OVER);
	if (frame->part_count == 1) {
		gfx_bind(gfx, "u_texture", &textures->parts[0]);
		gfx_set1(gfx, "u_opacity", opacity);
		return loaded;
	}
	gfx_bind(gfx, "u_luma", &textures->parts[0]);
	gfx_bind(gfx, "u_chroma", &textures->parts[1]);
	gfx_bind(gfx, "u_red", &textures->parts[2]);
	/* See video-pairs.frag. */
	set_matrix(gfx, &frame->layout, opacity,
		   frame->part_count == 2 && textures->parts[1].imported);
	return loaded;
}

struct vertex video_textures_vertex(const struct video_format *format, struct point at,
				    struct point fraction)
{
	const struct buffer_layout *layout = &format->layout;
	struct buffer_part chroma = buffer_part(layout, 1);
	float x = fraction.x - 0.5f, y = fraction.y - 0.5f;
	struct point uv = {0.5f + format->turn[0] * x + format->turn[1] * y,
			   0.5f + format->turn[2] * x + format->turn[3] * y};
	/* Most video puts each chroma sample under the left pixel of its pair. */
	float column = uv.x * layout->width + (format->chroma_centred ? 0 : 0.5f);
	return (struct vertex){
		at, uv, {column / 2 / chroma.width, uv.y * layout->height / 2 / chroma.height}};
}
