#include "programs/vitrine-model/files.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "programs/vitrine-model/mtl.h"
#include "programs/vitrine-model/ply.h"
#include "programs/vitrine-model/recentre.h"
#include "programs/vitrine-model/whole.h"

/* assimp keeps one triangle of each strip. Told that strips are polygons, it keeps every index. */
static const char strips[] = "element tristrips", polygons[] = "element face     ";

struct file {
	struct aiFile calls;
	int fd;
	size_t start, size, at, strips_at; /* `start` is past any byte order mark */
	GBytes *copy;                      /* if not NULL, this is read in its place */
};

static size_t read_at(const struct file *file, void *bytes, size_t size, size_t at)
{
	if (!file->copy) {
		ssize_t got = pread(file->fd, bytes, size, (off_t)at);
		return MAX(got, 0);
	}
	size_t whole;
	const char *copy = g_bytes_get_data(file->copy, &whole);
	size = MIN(size, whole - at);
	memcpy(bytes, copy + at, size);
	return size;
}

static size_t file_read(struct aiFile *calls, char *bytes, size_t size, size_t count)
{
	struct file *file = (struct file *)calls;
	size_t got = read_at(file, bytes, size * count, file->start + file->at);
	for (size_t i = 0; file->strips_at && polygons[i]; i++) {
		size_t place = file->strips_at + i - file->at;
		if (place < got)
			bytes[place] = polygons[i];
	}
	file->at += got;
	return got ? got / size : 0;
}

static size_t file_tell(struct aiFile *calls)
{
	return ((struct file *)calls)->at;
}

static size_t file_size(struct aiFile *calls)
{
	return ((struct file *)calls)->size;
}

static enum aiReturn file_seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
	struct file *file = (struct file *)calls;
	offset += origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->size : 0;
	if (offset > file->size)
		return aiReturn_FAILURE;
	file->at = offset;
	return aiReturn_SUCCESS;
}

static void file_flush(struct aiFile *calls)
{
	(void)calls;
}

static const struct model_request *request_of(const struct files *files)
{
	return (const struct model_request *)files->message->bytes;
}

static char *plain_name(const char *name)
{
	name += strspn(name, " \t");
	while (g_str_has_prefix(name, "./"))
		name += 2;
	return g_strchomp(g_strdup(name));
}

static int number_of(const struct files *files, const char *name)
{
	g_autofree char *plain = plain_name(name);
	for (int i = 1; i < files->message->fd_count; i++)
		if (strncmp(plain, request_of(files)->names[i], MODEL_NAME_SIZE - 1) == 0)
			return i;
	return -1;
}

int files_find(struct files *files, const char *name)
{
	int number = number_of(files, name);
	if (number < 0 && !files->missing.name[0]) {
		g_autofree char *plain = plain_name(name);
		g_strlcpy(files->missing.name, plain, sizeof files->missing.name);
		files->missing.is_library = files->format == MODEL_OBJ;
	}
	return number;
}

GBytes *files_map(const struct files *files, int number)
{
	if (number == 0 && files->converted)
		return g_bytes_ref(files->converted);
	g_autoptr(GMappedFile) file =
		g_mapped_file_new_from_fd(files->message->fds[number], false, NULL);
	return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file)
						      : g_bytes_new_static("", 0);
}

/* The model's bytes, past any byte order mark. They last as long as `held`. */
static const char *map_model(const struct files *files, GBytes **held, size_t *size)
{
	const char *bytes = g_bytes_get_data(*held = files_map(files, 0), size);
	size_t mark = model_mark_size(bytes, *size);
	*size -= mark;
	return bytes + mark;
}

static GBytes *rewrite_library(const struct files *files, int number)
{
	g_autoptr(GBytes) library = files_map(files, number);
	char *text = mtl_rewrite(g_bytes_get_data(library, NULL), g_bytes_get_size(library));
	return g_bytes_new_take(text, strlen(text));
}

static struct aiFile *file_open(struct aiFileIO *io, const char *name, const char *mode)
{
	struct files *files = (struct files *)io;
	(void)mode;
	g_autofree char *plain = plain_name(name);
	/* Only glTF keeps geometry in other files. */
	int number = g_str_equal(plain, files_main_name(files)) ? 0
		     : model_is_gltf(files->format)             ? files_find(files, name)
								: number_of(files, name);
	if (number < 0)
		return NULL;
	struct file *file = g_new(struct file, 1);
	*file = (struct file){
		{.ReadProc = file_read,
		 .TellProc = file_tell,
		 .FileSizeProc = file_size,
		 .SeekProc = file_seek,
		 .FlushProc = file_flush},
		.fd = files->message->fds[number],
	};
	if (number == 0) {
		char mark[3];
		GBytes *copy = files->recentred ?: files->converted;
		file->copy = copy ? g_bytes_ref(copy) : NULL;
		file->start = model_mark_size(mark, read_at(file, mark, sizeof mark, 0));
		file->strips_at = files->strips_at;
	} else if (files->format == MODEL_OBJ) {
		file->copy = rewrite_library(files, number);
	}
	file->size =
		file->copy ? g_bytes_get_size(file->copy) : (size_t)lseek(file->fd, 0, SEEK_END);
	file->size -= file->start;
	return &file->calls;
}

static void file_close(struct aiFileIO *io, struct aiFile *file)
{
	(void)io;
	g_bytes_unref(((struct file *)file)->copy);
	g_free(file);
}

const char *files_main_name(const struct files *files)
{
	static const char *const names[] = {
		[MODEL_OBJ] = "the model.obj", [MODEL_STL] = "the model.stl",
		[MODEL_PLY] = "the model.ply", [MODEL_GLTF] = "the model.gltf",
		[MODEL_GLB] = "the model.glb",
	};
	return names[files->format];
}

bool files_recentre(struct files *files, const double origin[3])
{
	g_autoptr(GBytes) held = NULL;
	size_t size;
	const char *bytes = map_model(files, &held, &size);
	g_bytes_unref(files->recentred);
	files->recentred = recentre(files->format, bytes, size, origin);
	return files->recentred;
}

/* The rest of the next line from `*at` on that begins with this word, or NULL. Use g_free(). */
static char *next_statement(const char *start, const char *end, const char **at, const char *word)
{
	for (const char *found; (found = memmem(*at, end - *at, word, strlen(word)));) {
		const char *rest = *at = found + strlen(word);
		while (*at < end && **at != '\r' && **at != '\n')
			++*at;
		if (found == start || found[-1] == '\r' || found[-1] == '\n')
			return g_strndup(rest, *at - rest);
	}
	return NULL;
}

/* Sought here, since assimp would read all of a large file only to do without. */
bool files_lack_library(struct files *files)
{
	if (!request_of(files)->painted || request_of(files)->lacks_library ||
	    files->format != MODEL_OBJ)
		return false;
	g_autoptr(GBytes) held = NULL;
	size_t size;
	const char *bytes = map_model(files, &held, &size), *at = bytes;
	for (char *name;
	     !files->missing.name[0] && (name = next_statement(bytes, bytes + size, &at, "mtllib"));
	     g_free(name))
		files_find(files, name);
	return files->missing.name[0];
}

bool files_have_curves(const struct files *files)
{
	if (files->format != MODEL_OBJ)
		return false;
	g_autoptr(GBytes) held = NULL;
	size_t size;
	const char *bytes = map_model(files, &held, &size), *at = bytes;
	g_autofree char *kind = next_statement(bytes, bytes + size, &at, "cstype ");
	return kind;
}

GArray *files_corner_uvs(const struct files *files)
{
	g_autoptr(GBytes) held = NULL;
	size_t size;
	const char *bytes = map_model(files, &held, &size);
	return ply_corner_uvs(bytes, size);
}

static size_t find_in_header(const char *bytes, size_t size, const char *words)
{
	const char *body = memmem(bytes, size, "end_header", strlen("end_header"));
	const char *found = body ? memmem(bytes, body - bytes, words, strlen(words)) : NULL;
	return found ? found - bytes : 0;
}

static void convert_utf16(struct files *files)
{
	g_autoptr(GBytes) file = files_map(files, 0);
	size_t size;
	const char *bytes = g_bytes_get_data(file, &size);
	if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0) ||
	    model_format_of(bytes, size, size, "") == MODEL_STL)
		return;
	char *text = g_memdup2(bytes, size);
	text_from_utf16(&text, &size);
	files->converted = g_bytes_new_take(text, size);
}

static bool identify(struct files *files, struct error *error)
{
	g_autofree char *name = g_strndup(request_of(files)->names[0], MODEL_NAME_SIZE);
	g_autoptr(GBytes) file = files_map(files, 0);
	size_t size;
	const char *bytes = g_bytes_get_data(file, &size);
	if (size == 0)
		return error_set(error, "it cannot be read");
	files->format = model_format_of(bytes, size, size, name);
	const char *other = files->format ? NULL : model_other_format(bytes, size);
	if (other)
		return error_set(error, "it is %s, and a model must be " MODEL_FORMATS, other);
	if (!files->format)
		return error_set(error, "it is not " MODEL_FORMATS);
	/* The format forbids it, and its pictures could not be found in the file. */
	if (files->converted && model_is_gltf(files->format))
		return error_set(error, TEXT_NOT_UTF8);
	return true;
}

bool files_init(struct files *files, const struct wire_message *message, struct error *error)
{
	*files = (struct files){{file_open, file_close}, message};
	if (message->size != sizeof(struct model_request) || message->fd_count < 1)
		return error_set(error, "the request is not for a model");
	off_t total = 0;
	for (int i = 0; i < message->fd_count; i++)
		total += lseek(message->fds[i], 0, SEEK_END);
	if (total > MODEL_MOST_BYTES)
		return error_set(error, "it is %lld MB, and the limit is %d MB; simplify it first",
				 (long long)(total + (1 << 20) - 1) >> 20, MODEL_MOST_BYTES >> 20);
	convert_utf16(files);
	if (!identify(files, error))
		return false;

	g_autoptr(GBytes) held = NULL;
	size_t size;
	const char *bytes = map_model(files, &held, &size);
	if (files->format == MODEL_PLY) {
		files->strips_at = find_in_header(bytes, size, strips);
		files->has_face_uvs = find_in_header(bytes, size, " texcoord") &&
				      find_in_header(bytes, size, "TextureFile");
	}
	return model_is_whole(files->format, bytes, size) ||
	       error_set(error, "the file is cut short, or not the model that its name says");
}

void files_finish(struct files *files)
{
	g_bytes_unref(files->converted);
	g_bytes_unref(files->recentred);
}
