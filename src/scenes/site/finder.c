#include "scenes/site/finder.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/descriptor.h"
#include "base/file-kind.h"
#include "base/identity.h"
#include "base/path.h"
#include "media/helper.h"
#include "media/model.h"
#include "media/picture.h"
#include "media/video.h"
#include "scenes/site/source.h"
#include "scenes/site/wiki.h"
#include "wire/blob.h"
#include "wire/excerpt.h"

enum { LARGEST_SHEET = 4 << 20 };
/* Only its second frame says that a GIF moves. */
enum { BYTES_TO_KNOW = 4096, BYTES_TO_KNOW_A_GIF = 4 << 20 };

struct finder {
	const char *folder, *path;
	char *directory;
	int attachments; /* a memfd, or -1 */
	uint64_t attachments_sum;
	int sheets; /* that have been found */
	bool listed;
};

struct finder *finder_create(const char *folder, const char *path)
{
	return g_memdup2(&(struct finder){folder, path, g_path_get_dirname(path), -1},
			 sizeof(struct finder));
}

void finder_destroy(struct finder *finder)
{
	if (!finder)
		return;
	close_file(&finder->attachments);
	g_free(finder->directory);
	g_free(finder);
}

static bool hold_attachments(struct finder *finder, const GString *all, struct error *error)
{
	if (finder->attachments >= 0)
		return true;
	finder->attachments_sum = checksum(all->str, all->len);
	return (finder->attachments = blob_create(error)) >= 0 &&
	       (blob_write(finder->attachments, all->str, all->len) || error_set(error, "%m"));
}

static bool find_embedded(struct finder *finder, const struct document *document,
			  struct reference *media, struct error *error)
{
	/* "data:image/svg+xml" is called "embedded.svg". */
	const char *type = strrchr(media->written, '/') ?: "/data";
	g_autofree char *name =
		g_strdup_printf("embedded.%.*s", (int)strcspn(type + 1, "+"), type + 1);
	g_autofree char *place = g_build_filename(finder->directory, name, NULL);
	g_free(media->address);
	media->address = g_strdup(name);
	if (media->embedded_at == 0)
		return error_set(
			error,
			"\"%s\" is empty, or past the page's limit for drawings; save it as a file",
			name);
	if (!media->attached) {
		struct identity file = identity_at(finder->path);
		media->path = excerpt_path(finder->path, media->embedded_at,
					   checksum(file.text, sizeof file.text), place);
	} else if (hold_attachments(finder, document->attachments, error)) {
		g_autofree char *held = g_strdup_printf("/proc/self/fd/%d", finder->attachments);
		media->path =
			excerpt_path(held, media->embedded_at, finder->attachments_sum, place);
	}
	return media->path;
}

static enum file_kind kind_of_embedded(const struct reference *media)
{
	auto_close int file = helper_open(media->path, &(struct error){0});
	auto_close int start = excerpt_decode(
		file, strstr(media->written, "gif") ? BYTES_TO_KNOW_A_GIF : BYTES_TO_KNOW);
	return file_facts_read(start, media->address).kind;
}

/* Some tools write a name as it is, with its "%", "#" or "?". */
static char *find_named(const struct finder *finder, const struct reference *reference,
			struct error *error)
{
	if (reference->outside) {
		error_set(error, "\"%.100s\" is not a file of the show, and nothing is fetched",
			  reference->written);
		return NULL;
	}
	if (!*reference->address) {
		error_set(error, "it names no file");
		return NULL;
	}
	char *path = path_resolve(finder->folder, finder->directory, reference->address, error);
	return path || g_str_equal(reference->address, reference->written)
		       ? path
		       : path_resolve(finder->folder, finder->directory, reference->written,
				      &(struct error){0});
}

static bool find_media(struct finder *finder, const struct document *document,
		       struct reference *media, struct error *error)
{
	bool embedded = g_ascii_strncasecmp(media->written, "data:", strlen("data:")) == 0;
	if (embedded ? !find_embedded(finder, document, media, error)
		     : !(media->path = find_named(finder, media, error)))
		return false;
	if (path_has_extension(media->path, MODEL_EXTENSIONS))
		return source_refuse_model(media->address, error);
	enum file_kind kind = embedded ? kind_of_embedded(media) : file_facts_at(media->path).kind;
	if (kind == FILE_SOUND)
		return error_set(error,
				 "\"%s\" is a sound; give it a scene of its own, and link to that",
				 media->address);
	if (path_has_extension(media->path, BOARD_EXTENSIONS))
		media->kind = REFERENCE_BOARD;
	else if (kind == FILE_PICTURE ||
		 (kind != FILE_CLIP && path_has_extension(media->path, PICTURE_EXTENSIONS)))
		media->kind = REFERENCE_PICTURE;
	else if (kind == FILE_CLIP || path_has_extension(media->path, VIDEO_EXTENSIONS))
		media->kind = REFERENCE_CLIP;
	media->animated = media->kind == REFERENCE_PICTURE && kind == FILE_ANIMATION;
	return true;
}

static bool find_link(const struct finder *finder, const struct document *document,
		      enum document_part part, struct reference *link, struct error *error)
{
	if (link->outside)
		return error_set(error, "\"%s\" is not in the show", link->written);
	if (*link->address)
		return (link->path = source_find_page(finder->folder, finder->directory,
						      link->address, error));
	if (link->anchor && part == DOCUMENT_PAGE &&
	    document_find_anchor(document, link->anchor) < 0)
		return error_set(error, "no heading or id \"%s\" on this page", link->anchor);
	return true;
}

/* NULL with no error for one that is empty. */
static char *find_sheet(const struct finder *finder, const struct reference *sheet,
			struct error *error)
{
	g_autofree char *path = find_named(finder, sheet, error);
	struct stat file;
	if (!path)
		return NULL;
	if (stat(path, &file) < 0 || access(path, R_OK) < 0)
		error_set(error, "\"%s\": %m", sheet->address);
	else if (file.st_size > LARGEST_SHEET)
		error_set(error, "\"%s\" is larger than %d MB", sheet->address,
			  LARGEST_SHEET >> 20);
	else if (file.st_size > 0)
		return g_steal_pointer(&path);
	return NULL;
}

void finder_list_sheets(struct finder *finder, const struct document *document,
			struct page_request *request, GPtrArray *paths)
{
	for (unsigned i = 0, ordinal = 0, count = 0;
	     i < document->references->len && count < MAX_PAGE_SHEETS && ordinal <= UINT8_MAX;
	     i++) {
		const struct reference *sheet = document_reference(document, i);
		char *path = sheet->kind == REFERENCE_SHEET
				     ? find_sheet(finder, sheet, &(struct error){0})
				     : NULL;
		if (path) {
			g_ptr_array_add(paths, path);
			request->sheets[count++] = ordinal;
		}
		ordinal += sheet->kind == REFERENCE_SHEET;
	}
}

static bool check_sheet(struct finder *finder, const struct reference *sheet, struct error *error)
{
	*error->text = '\0';
	g_autofree char *path = find_sheet(finder, sheet, error);
	if (path && ++finder->sheets > MAX_PAGE_SHEETS)
		return error_set(error, "only the first %d are read, and \"%s\" is not",
				 MAX_PAGE_SHEETS, sheet->address);
	return path || !*error->text;
}

static void find_by_name(struct finder *finder, struct reference *reference)
{
	char *address =
		wiki_find(finder->folder, finder->directory, reference->address, &finder->listed);
	if (address) {
		g_free(reference->address);
		reference->address = address;
	}
}

static bool find(struct finder *finder, const struct document *document, enum document_part part,
		 struct reference *reference, struct error *error)
{
	if (reference->by_name && *reference->address)
		find_by_name(finder, reference);
	switch (reference->kind) {
	case REFERENCE_PAGE:
		return find_link(finder, document, part, reference, error) ||
		       error_prefix(error, "broken link: ");
	case REFERENCE_PICTURE:
	case REFERENCE_CLIP:
		return find_media(finder, document, reference, error) ||
		       error_prefix(error, "missing %s: ",
				    reference->kind == REFERENCE_CLIP ? "clip"
				    : path_has_extension(reference->address, BOARD_EXTENSIONS)
					    ? "board"
					    : "picture");
	case REFERENCE_SHEET:
		return check_sheet(finder, reference, error) ||
		       error_prefix(error, "missing style sheet: ");
	case REFERENCE_OMISSION:
		return error_set(error, "%s", reference->written);
	default:
		return true;
	}
}

bool finder_find(struct finder *finder, const struct document *document, enum document_part part,
		 struct reference *reference, struct error *error)
{
	bool found = find(finder, document, part, reference, error);
	if (!found)
		reference->kind = REFERENCE_BROKEN;
	return found;
}
