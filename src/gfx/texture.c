#include "gfx/texture.h"

#include <EGL/egl.h>

#include "gfx/state.h"

#include <GLES2/gl2ext.h>
#include <GLES3/gl3.h>

static const struct {
	GLenum format, type;
	int bytes;
	GLint sized; /* where the type alone does not make a target */
} formats[] = {
	[TEXTURE_RGBA] = {GL_RGBA, GL_UNSIGNED_BYTE, 4},
	[TEXTURE_RGB565] = {GL_RGB, GL_UNSIGNED_SHORT_5_6_5, 2},
	[TEXTURE_ALPHA] = {GL_ALPHA, GL_UNSIGNED_BYTE, 1},
	[TEXTURE_LUMINANCE] = {GL_LUMINANCE, GL_UNSIGNED_BYTE, 1},
	[TEXTURE_PAIRS] = {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, 2},
	[TEXTURE_BGRA] = {GL_BGRA_EXT, GL_UNSIGNED_BYTE, 4},
	[TEXTURE_HALF] = {GL_RGBA, GL_HALF_FLOAT, 8, GL_RGBA16F},
	[TEXTURE_FLOAT] = {GL_RGBA, GL_FLOAT, 16, GL_RGBA32F},
};

int texture_pixel_bytes(enum texture_format format)
{
	return formats[format].bytes;
}

/* On a unit that no program samples, so that a draw being set up keeps its textures. */
static void bind_for_change(const struct texture *texture)
{
	glActiveTexture(GL_TEXTURE0 + MAX_SAMPLERS);
	glBindTexture(GL_TEXTURE_2D, texture->id);
}

static bool attach_framebuffer(struct texture *texture, bool depth)
{
	glGenFramebuffers(1, &texture->framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->id, 0);
	if (depth) {
		glGenRenderbuffers(1, &texture->depth_buffer);
		glBindRenderbuffer(GL_RENDERBUFFER, texture->depth_buffer);
		glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, texture->width,
				      texture->height);
		glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
					  texture->depth_buffer);
	}
	return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void set_wrap(struct texture *texture, const uint8_t wrap[2])
{
	static const GLint modes[] = {[WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
				      [WRAP_REPEAT] = GL_REPEAT,
				      [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
	memcpy(texture->wrap, wrap, sizeof texture->wrap);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, modes[wrap[0]]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, modes[wrap[1]]);
}

static void create(struct texture *texture, struct gfx *gfx, const struct texture_spec *spec)
{
	*texture = (struct texture){
		.width = spec->width, .height = spec->height, .format = spec->format};
	gfx->object_count++;
	glGetError();
	glGenTextures(1, &texture->id);
	texture_set_smooth(texture, spec->smooth);
	texture->by_mipmaps = spec->mipmaps;
	if (spec->mipmaps)
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
	uint8_t wrap = spec->repeat ? WRAP_REPEAT : WRAP_CLAMP;
	set_wrap(texture, (uint8_t[]){wrap, wrap});
}

bool texture_init(struct texture *texture, struct gfx *gfx, const struct texture_spec *spec,
		  struct error *error)
{
	texture_finish(texture, gfx);
	if (MIN(spec->width, spec->height) < 1 ||
	    MAX(spec->width, spec->height) > gfx->caps.max_texture)
		return error_set(error, "a texture of %dx%d is beyond this GPU's limit of %d",
				 spec->width, spec->height, gfx->caps.max_texture);
	create(texture, gfx, spec);
	GLenum format = formats[spec->format].format;
	GLint stored = formats[spec->format].sized ?: (GLint)format;
	glTexImage2D(GL_TEXTURE_2D, 0, stored, spec->width, spec->height, 0, format,
		     formats[spec->format].type, spec->pixels);
	for (int level = 1; spec->mipmaps && MAX(spec->width, spec->height) >> level; level++)
		glTexImage2D(GL_TEXTURE_2D, level, stored, MAX(spec->width >> level, 1),
			     MAX(spec->height >> level, 1), 0, format, formats[spec->format].type,
			     NULL);
	if (spec->pixels)
		gfx->counts.upload_bytes +=
			(int64_t)spec->width * spec->height * formats[spec->format].bytes;

	bool complete = !spec->target || attach_framebuffer(texture, spec->depth);
	if (spec->target)
		glBindFramebuffer(GL_FRAMEBUFFER, gfx->to.framebuffer);
	if (complete && glGetError() == GL_NO_ERROR)
		return true;
	texture_finish(texture, gfx);
	return error_set(error, "the GPU has no memory for a texture of %dx%d", spec->width,
			 spec->height);
}

void texture_finish(struct texture *texture, struct gfx *gfx)
{
	if (!texture->id)
		return;
	gfx->object_count--;
	if (texture->framebuffer == gfx->to.framebuffer)
		gfx->to.framebuffer = 0;
	glDeleteFramebuffers(1, &texture->framebuffer);
	glDeleteRenderbuffers(1, &texture->depth_buffer);
	glDeleteTextures(1, &texture->id);
	*texture = (struct texture){0};
}

void texture_upload(struct texture *texture, struct gfx *gfx, struct rect area, const void *pixels)
{
	texture_upload_level(texture, gfx, 0, area, pixels);
}

void texture_upload_level(struct texture *texture, struct gfx *gfx, int level, struct rect area,
			  const void *pixels)
{
	gfx->counts.upload_bytes += rect_area(area) * formats[texture->format].bytes;
	bind_for_change(texture);
	glTexSubImage2D(GL_TEXTURE_2D, level, area.x, area.y, area.width, area.height,
			formats[texture->format].format, formats[texture->format].type, pixels);
}

void texture_upload_rows(struct texture *texture, struct gfx *gfx, struct rect area,
			 const void *pixels, int pitch)
{
	/* EXT_unpack_subimage, which all of Mesa's drivers have. */
	glPixelStorei(GL_UNPACK_ROW_LENGTH_EXT, pitch / formats[texture->format].bytes);
	texture_upload(texture, gfx, area, pixels);
	glPixelStorei(GL_UNPACK_ROW_LENGTH_EXT, 0);
}

bool texture_adopt(struct texture *texture, struct gfx *gfx, const struct texture_spec *spec,
		   void *image)
{
	static PFNGLEGLIMAGETARGETTEXTURE2DOESPROC show_image;
	if (!show_image)
		show_image = (void *)eglGetProcAddress("glEGLImageTargetTexture2DOES");
	if (!texture->imported || texture->width != spec->width ||
	    texture->height != spec->height || texture->format != spec->format) {
		texture_finish(texture, gfx);
		create(texture, gfx, spec);
		texture->imported = true;
	}
	/* A Pi's GPU copies it into tiles of its own, as an upload would. */
	gfx->counts.upload_bytes +=
		(int64_t)spec->width * spec->height * formats[spec->format].bytes;
	bind_for_change(texture);
	show_image(GL_TEXTURE_2D, image);
	return glGetError() == GL_NO_ERROR;
}

void texture_set_smooth(struct texture *texture, bool smooth)
{
	texture->smooth = smooth;
	bind_for_change(texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
}

void texture_set_reading(struct texture *texture, enum texture_filter filter, const uint8_t wrap[2],
			 bool blocky)
{
	bool smooth = filter != READ_NEAREST, by_mipmaps = filter == READ_MIPMAP;
	if (smooth == texture->smooth && by_mipmaps == texture->by_mipmaps &&
	    blocky == texture->blocky && memcmp(wrap, texture->wrap, sizeof texture->wrap) == 0)
		return;
	texture_set_smooth(texture, smooth);
	texture->by_mipmaps = by_mipmaps;
	texture->blocky = blocky;
	if (by_mipmaps)
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
	if (blocky)
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	set_wrap(texture, wrap);
}

void texture_make_mipmaps(struct texture *texture, struct gfx *gfx)
{
	/* Every level is read once, and all but the first written. */
	gfx->counts.target_bytes +=
		5.0 / 3 * texture->width * texture->height * formats[texture->format].bytes;
	bind_for_change(texture);
	glGenerateMipmap(GL_TEXTURE_2D);
}

void texture_read(const struct texture *texture, struct gfx *gfx, struct rect area, void *rgba)
{
	glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
	glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
	glBindFramebuffer(GL_FRAMEBUFFER, gfx->to.framebuffer);
}
