#include "programs/vitrine-load/linked.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/problems.h"
#include "programs/vitrine-load/develop.h"
#include "wire/blob.h"

/* librsvg holds all of a drawing's pictures at once, and each twice over while it reads it. */
#define MOST_PIXELS 16e6

struct supplier {
	const struct wire_message *message; /* NULL if it brought no files */
	int next_font;
	int side;
	GPtrArray *lacks;
};

static bool can_be_asked_for(const char *link)
{
	return strlen(link) <= LONGEST_LINK && !strchr(link, '\n');
}

char *linked_list(const struct original *original)
{
	g_autoptr(GPtrArray) links = svg_list_links(original->svg);
	GString *names = g_string_new("");
	for (unsigned i = 0; i < links->len && i < MOST_LINKS; i++)
		if (can_be_asked_for(links->pdata[i]))
			g_string_append_printf(names, "%s\n", (char *)links->pdata[i]);
	return g_string_free(names, names->len == 0);
}

static GBytes *supply_file(void *data, const char *link)
{
	struct supplier *supplier = data;
	const struct wire_message *message = supplier->message;
	int first = 0, *at = g_str_equal(link, LINK_TO_FONTS) ? &supplier->next_font : &first;
	for (uint32_t mark = link_mark(link); message && ++*at < message->fd_count;)
		if (((const struct linked_request *)message->bytes)->marks[*at - 1] == mark)
			return drawing_map(message->fds[*at]);
	return NULL;
}

static bool encode(VipsImage *image, bool is_photo, struct svg_picture *picture)
{
	void *bytes;
	size_t size;
	if (!image ||
	    (is_photo ? vips_jpegsave_buffer(image, &bytes, &size, "strip", true, "Q", 95, NULL)
		      : vips_pngsave_buffer(image, &bytes, &size, "strip", true, "compression", 1,
					    NULL)))
		return false;
	g_bytes_unref(picture->bytes);
	picture->bytes = g_bytes_new_take(bytes, size);
	picture->type = is_photo ? "image/jpeg" : "image/png";
	return true;
}

/* One that is left as it is must still be read through, since librsvg says nothing of a bad one. */
static bool convert(struct original *original, struct svg_picture *picture, double scale)
{
	picture->width = original->width;
	picture->height = original->height;
	picture->type = original_plain_type(original);
	bool stays = picture->type && scale >= 1;
	scale = stays ? 1 / 16.0 : original->is_drawing ? scale : fmin(scale, 1);
	VipsImage *image = develop(original, BOX_UNIT, MAX((int)lround(original->width * scale), 1),
				   MAX((int)lround(original->height * scale), 1));
	if (stays)
		return image && !vips_avg(image, &(double){0}, NULL);
	return encode(image, image && image->Bands == 3 && original_is_lossy(original), picture);
}

static bool supply_picture(void *data, struct svg_picture *picture, int count, struct error *error)
{
	const struct supplier *supplier = data;
	int file = blob_create(error);
	if (file < 0)
		return false;
	blob_write(file, g_bytes_get_data(picture->bytes, NULL), g_bytes_get_size(picture->bytes));
	lseek(file, 0, SEEK_SET);
	struct original original;
	bool done = original_init(&original, file, false, error);
	/* A drawing within a drawing links to nothing, and holds no more of them. */
	static bool is_within;
	if (done && original.svg && is_within) {
		done = error_set(error, "drawings lie more than two deep in each other");
	} else if (done && original.svg) {
		g_autofree char *links = linked_list(&original);
		if (links && !g_str_equal(links, LINK_TO_FONTS "\n"))
			problems_note(supplier->lacks, "what a drawing within it links to");
		is_within = true;
		g_autoptr(GBytes) mended =
			linked_complete(&original, NULL, supplier->side, supplier->lacks, error);
		is_within = false;
		done = mended;
	}
	if (done && original.moves)
		problems_note(supplier->lacks, "the animation of a picture within it");
	double width = MAX(original.width, 1), height = MAX(original.height, 1);
	double scale = fmin(supplier->side / fmax(width, height),
			    sqrt(MOST_PIXELS / count / (width * height)));
	done = done && (convert(&original, picture, scale) || original_blame(&original, error));
	original_finish(&original);
	close(file);
	return done;
}

GBytes *linked_complete(struct original *original, const struct wire_message *message, int side,
			GPtrArray *lacks, struct error *error)
{
	struct supplier supplier = {
		message && message->size == sizeof(struct linked_request) ? message : NULL,
		.side = side, lacks};
	g_autoptr(GPtrArray) links = svg_list_links(original->svg);
	for (unsigned i = 0; i < links->len; i++)
		if (i >= MOST_LINKS || !can_be_asked_for(links->pdata[i]))
			problems_note(lacks,
				      "some of its links: the limit is 250, of 255 bytes each");
	g_autoptr(GBytes) mended = svg_mend(
		original->svg, &(struct svg_supply){supply_file, supply_picture, &supplier}, lacks);
	return original_take_mended(original, mended, error) ? g_steal_pointer(&mended) : NULL;
}
G_STATIC_ASSERT(MOST_LINKS == 250 && LONGEST_LINK == 255);

bool linked_stand_alone(struct original *original, struct error *error)
{
	if (!original->svg)
		return true;
	g_autoptr(GPtrArray) lacks = problems_create();
	g_autoptr(GBytes) mended =
		linked_complete(original, NULL, LINKED_LONGEST_SIDE, lacks, error);
	return mended;
}
