/* What a file is, by a few of its bytes. The system's database of types does the knowing; what that
 * cannot tell, such as whether a picture moves, is read from the headers. Decodes nothing. */
#pragma once

#include <stdbool.h>

enum file_kind {
	FILE_OTHER, /* none of these, so only its name can say more */
	FILE_PICTURE,
	FILE_DRAWING,   /* SVG */
	FILE_ANIMATION, /* a picture of more than one frame */
	FILE_DOCUMENT,  /* a PDF, or a TIFF of more than one page */
	FILE_CLIP,
	FILE_SOUND,
	FILE_MODEL,
	FILE_HTML,
	FILE_RAW, /* from a camera's sensor */
};

static inline bool file_is_pixels(enum file_kind kind)
{
	return kind == FILE_PICTURE || kind == FILE_ANIMATION || kind == FILE_CLIP;
}

#define FILE_RAW_CAUSE "it is a camera's raw file; export it as JPEG or TIFF"

struct file_facts {
	enum file_kind kind;
	const char *type; /* interned: "image/png" */
};

/* Both block. `name` may be NULL; it decides only where the bytes leave a choice. */
struct file_facts file_facts_read(int fd, const char *name);
struct file_facts file_facts_at(const char *path);
/* "Word 2007 document", or NULL if it is of no known type. Free with g_free(). */
char *file_facts_describe(struct file_facts facts);
