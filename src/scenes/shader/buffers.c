#include "scenes/shader/buffers.h"

#include "gfx/context.h"
#include "wire/budget.h"

/* Shaders keep variables in the texels at the bottom left. So much of that corner is not stretched
 * with the rest: at most so many texels, and an eighth of a side. */
enum { CORNER = 32, CORNER_SHARE = 8 };

struct buffer_of_pass {
	/* `next` is there only for a pass that reads itself. */
	struct texture last, next;
	struct texture old; /* from before a change of size, until it has been carried over */
	bool blank;         /* they are yet to be cleared */
};

struct buffers {
	struct gfx *gfx;
	const struct piece *piece;
	struct program *carry; /* NULL if each frame is made afresh */
	bool rehearsed;
	struct buffer_of_pass each[MOST_PASSES]; /* as the recipe's passes */
};

struct buffers *buffers_create(struct gfx *gfx, const struct piece *piece)
{
	struct buffers *buffers = g_new(struct buffers, 1);
	*buffers =
		(struct buffers){gfx, piece, piece->feeds_back ? program_get(gfx, "carry") : NULL};
	return buffers;
}

void buffers_destroy(struct buffers *buffers)
{
	for (int i = 0; buffers && i < MOST_PASSES; i++) {
		texture_finish(&buffers->each[i].last, buffers->gfx);
		texture_finish(&buffers->each[i].next, buffers->gfx);
		texture_finish(&buffers->each[i].old, buffers->gfx);
	}
	g_free(buffers);
}

bool buffers_are_warm(const struct buffers *buffers)
{
	return !buffers->carry || program_is_warm(buffers->carry);
}

static int bits_of(const struct buffers *buffers, const struct pass_of_piece *pass)
{
	if (!buffers->piece->floats)
		return 8;
	const struct gfx_caps *caps = gfx_caps(buffers->gfx);
	return pass->demand.smooth ? caps->smooth_target_bits : caps->target_bits;
}

int buffers_bits(const struct buffers *buffers)
{
	int least = 0;
	for (int i = 0; i < buffers->piece->buffer_count; i++)
		least = MIN(least ?: 32, bits_of(buffers, buffers->piece->order[i]));
	return least;
}

static enum texture_format format_of(const struct buffers *buffers,
				     const struct pass_of_piece *pass)
{
	int bits = bits_of(buffers, pass);
	return bits == 32 ? TEXTURE_FLOAT : bits == 16 ? TEXTURE_HALF : TEXTURE_RGBA;
}

static bool reads_itself(const struct pass_of_piece *pass)
{
	return pass->reads >> pass->recipe->index & 1;
}

/* A driver may promise memory that is not there, and the player be killed as it draws. */
static bool have_room(const struct buffers *buffers, int width, int height, struct error *error)
{
	const struct piece *piece = buffers->piece;
	double bytes = 0;
	for (int i = 0; i < piece->buffer_count; i++) {
		const struct pass_of_piece *pass = piece->order[i];
		struct rect size = recipe_size(pass->recipe, width, height);
		bytes += (double)size.width * size.height *
			 texture_pixel_bytes(format_of(buffers, pass)) * (1 + reads_itself(pass)) *
			 (pass->demand.mipmaps ? 4.0 / 3 : 1);
	}
	return bytes <= (double)budget_size() ||
	       error_set(
		       error,
		       "the shader's buffers need %.0f MiB, and the limit with this much memory is %zu MiB;"
		       " lower its scale, or their sizes",
		       bytes / (1 << 20), budget_size() >> 20);
}

static bool resize_one(struct buffers *buffers, const struct pass_of_piece *pass, struct rect size,
		       struct error *error)
{
	struct buffer_of_pass *buffer = &buffers->each[pass->recipe->index];
	if (buffer->last.width == size.width && buffer->last.height == size.height)
		return true;
	if (buffers->carry && !buffer->blank) {
		buffer->old = buffer->last;
		buffer->last = (struct texture){0};
	}
	buffer->blank = true;
	struct texture_spec spec = {size.width, size.height, format_of(buffers, pass),
				    .mipmaps = pass->demand.mipmaps, .target = true};
	texture_finish(&buffer->next, buffers->gfx);
	return texture_init(&buffer->last, buffers->gfx, &spec, error) &&
	       (!reads_itself(pass) || texture_init(&buffer->next, buffers->gfx, &spec, error));
}

bool buffers_resize(struct buffers *buffers, int width, int height, struct error *error)
{
	if (!have_room(buffers, width, height, error))
		return false;
	for (int i = 0; i < buffers->piece->buffer_count; i++) {
		const struct pass_of_piece *pass = buffers->piece->order[i];
		if (!resize_one(buffers, pass, recipe_size(pass->recipe, width, height), error))
			return false;
	}
	return true;
}

void buffers_forget(struct buffers *buffers)
{
	for (int i = 0; i < MOST_PASSES; i++) {
		texture_finish(&buffers->each[i].old, buffers->gfx);
		buffers->each[i].blank = true;
	}
}

static struct box aim_at(struct gfx *gfx, const struct texture *target)
{
	struct box whole = {0, 0, target->width, target->height};
	gfx_target(gfx, target, whole);
	return whole;
}

/* Texel by texel, since a mixture of two may mean nothing. */
static void fill(const struct buffers *buffers, const struct texture *target, struct texture *old)
{
	struct gfx *gfx = buffers->gfx;
	struct box whole = aim_at(gfx, target);
	gfx_clear(gfx, (struct color){0});
	if (!old->id)
		return;
	texture_set_reading(old, READ_NEAREST, (uint8_t[]){WRAP_CLAMP, WRAP_CLAMP}, false);
	gfx_use(gfx, buffers->carry, BLEND_NONE);
	gfx_bind(gfx, "u_texture", old);
	gfx_quad(gfx, whole, BOX_UNIT);
	int shortest = MIN(MIN(old->width, old->height), MIN(target->width, target->height));
	int side = CLAMP(shortest / CORNER_SHARE, 1, CORNER);
	gfx_quad(gfx, (struct box){0, 0, side, side},
		 (struct box){0, 0, (float)side / old->width, (float)side / old->height});
}

/* While the scene loads, so that the driver does not compile at a change of size. */
static void rehearse(const struct buffers *buffers, enum texture_format format)
{
	struct texture from = {0}, to = {0};
	struct texture_spec spec = {1, 1, format, .target = true};
	if (texture_init(&from, buffers->gfx, &spec, &(struct error){0}) &&
	    texture_init(&to, buffers->gfx, &spec, &(struct error){0}))
		fill(buffers, &to, &from);
	texture_finish(&from, buffers->gfx);
	texture_finish(&to, buffers->gfx);
}

void buffers_settle(struct buffers *buffers)
{
	for (int i = 0; i < buffers->piece->buffer_count; i++) {
		const struct pass_of_piece *pass = buffers->piece->order[i];
		struct buffer_of_pass *buffer = &buffers->each[pass->recipe->index];
		if (!buffer->blank)
			continue;
		if (buffers->carry && !buffers->rehearsed)
			rehearse(buffers, buffer->last.format);
		fill(buffers, &buffer->last, &buffer->old);
		if (buffer->next.id)
			fill(buffers, &buffer->next, &buffer->old);
		if (pass->demand.mipmaps)
			texture_make_mipmaps(&buffer->last, buffers->gfx);
		texture_finish(&buffer->old, buffers->gfx);
		buffer->blank = false;
	}
	buffers->rehearsed = true;
}

struct box buffers_begin(struct buffers *buffers, const struct pass_of_piece *pass)
{
	struct buffer_of_pass *buffer = &buffers->each[pass->recipe->index];
	struct box whole = aim_at(buffers->gfx, buffer->next.id ? &buffer->next : &buffer->last);
	if (!pass->fragment.discards)
		gfx_discard(buffers->gfx);
	else if (pass->recipe->cleared)
		gfx_clear(buffers->gfx, (struct color){0});
	return whole;
}

void buffers_end(struct buffers *buffers, const struct pass_of_piece *pass)
{
	struct buffer_of_pass *buffer = &buffers->each[pass->recipe->index];
	if (buffer->next.id) {
		struct texture drawn = buffer->next;
		buffer->next = buffer->last;
		buffer->last = drawn;
	}
	if (pass->demand.mipmaps)
		texture_make_mipmaps(&buffer->last, buffers->gfx);
}

struct texture *buffers_texture(struct buffers *buffers, const struct recipe_pass *pass)
{
	return &buffers->each[pass->index].last;
}
