#include "programs/vitrine-model/files.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "programs/vitrine-model/mtl.h"
#include "programs/vitrine-model/whole.h"

/* assimp keeps one triangle of each strip. Told that strips are polygons, it keeps every index. */
static const char strips[] = "element tristrips", polygons[] = "element face     ";

struct file {
	struct aiFile calls;
	int fd;
	size_t start, size, at, strips_at; /* `start` is past any byte order mark */
	char *text;                        /* if not NULL, this is read in its place */
};

static size_t file_read(struct aiFile *calls, char *bytes, size_t size, size_t count)
{
	struct file *file = (struct file *)calls;
	if (file->text) {
		count = MIN(count, (file->size - file->at) / MAX(size, 1));
		memcpy(bytes, file->text + file->at, size * count);
		file->at += size * count;
		return count;
	}
	ssize_t got = pread(file->fd, bytes, size * count, file->start + file->at);
	if (got <= 0)
		return 0;
	for (size_t i = 0; file->strips_at && polygons[i]; i++) {
		size_t place = file->strips_at + i - file->start - file->at;
		if (place < (size_t)got)
			bytes[place] = polygons[i];
	}
	file->at += got;
	return got / size;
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

static char *plain_name(const char *name, size_t length)
{
	char *plain = g_strstrip(g_strndup(name, length));
	while (g_str_has_prefix(plain, "./"))
		memmove(plain, plain + 2, strlen(plain) - 1);
	return plain;
}

static int index_of(const struct files *files, const char *name)
{
	for (int i = 0; i < files->message->fd_count; i++)
		if (strncmp(name, request_of(files)->names[i], MODEL_NAME_SIZE - 1) == 0)
			return i;
	return -1;
}

static void rewrite_library(struct file *file)
{
	g_autoptr(GMappedFile) library = g_mapped_file_new_from_fd(file->fd, false, NULL);
	size_t size = library ? g_mapped_file_get_length(library) : 0;
	file->text = mtl_rewrite(size ? g_mapped_file_get_contents(library) : "", size);
	file->size = strlen(file->text);
}

static struct aiFile *file_open(struct aiFileIO *io, const char *name, const char *mode)
{
	struct files *files = (struct files *)io;
	(void)mode;
	g_autofree char *plain = plain_name(name, strlen(name));
	int i = index_of(files, plain);
	if (i >= 0) {
		char mark[3] = "";
		struct file *file = g_new(struct file, 1);
		*file = (struct file){
			{.ReadProc = file_read,
			 .TellProc = file_tell,
			 .FileSizeProc = file_size,
			 .SeekProc = file_seek,
			 .FlushProc = file_flush},
			.fd = files->message->fds[i],
			.strips_at = i == 0 ? files->strips_at : 0,
		};
		if (i == 0 && pread(file->fd, mark, 3, 0) == 3 &&
		    memcmp(mark, "\xef\xbb\xbf", 3) == 0)
			file->start = 3;
		file->size = lseek(file->fd, 0, SEEK_END) - file->start;
		if (i > 0 && path_has_extension(files_main_name(files), "obj"))
			rewrite_library(file);
		return &file->calls;
	}
	/* Only glTF keeps geometry in other files. */
	if (!files->missing.name[0] && path_has_extension(files_main_name(files), "gltf glb"))
		g_strlcpy(files->missing.name, plain, sizeof files->missing.name);
	return NULL;
}

static void file_close(struct aiFileIO *io, struct aiFile *file)
{
	(void)io;
	g_free(((struct file *)file)->text);
	g_free(file);
}

const char *files_main_name(const struct files *files)
{
	return request_of(files)->names[0];
}

/* Sought here, since assimp would read all of a large file only to do without. */
bool files_lack_library(struct files *files)
{
	static const char word[] = "mtllib";
	if (!request_of(files)->painted || request_of(files)->lacks_library ||
	    !path_has_extension(files_main_name(files), "obj"))
		return false;
	g_autoptr(GMappedFile) file =
		g_mapped_file_new_from_fd(files->message->fds[0], false, NULL);
	const char *start = file ? g_mapped_file_get_contents(file) : NULL;
	const char *end = start ? start + g_mapped_file_get_length(file) : NULL;
	for (const char *at = start; at && (at = memmem(at, end - at, word, strlen(word)));) {
		bool begins_line = at == start || strchr("\r\n\xbf", at[-1]);
		const char *written = at += strlen(word);
		while (at < end && *at != '\r' && *at != '\n')
			at++;
		g_autofree char *name = plain_name(written, at - written);
		if (begins_line && *name && index_of(files, name) < 0) {
			g_strlcpy(files->missing.name, name, sizeof files->missing.name);
			return true;
		}
	}
	return false;
}

static size_t find_in_header(const char *bytes, size_t size, const char *words)
{
	const char *body = memmem(bytes, size, "end_header", strlen("end_header"));
	const char *found = body ? memmem(bytes, body - bytes, words, strlen(words)) : NULL;
	return found ? found - bytes : 0;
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

	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(message->fds[0], false, NULL);
	const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
	if (!bytes)
		return error_set(error, "it cannot be read");
	size_t size = g_mapped_file_get_length(file);
	if (path_has_extension(files_main_name(files), "ply")) {
		files->strips_at = find_in_header(bytes, size, strips);
		files->has_face_uvs = find_in_header(bytes, size, " texcoord") &&
				      find_in_header(bytes, size, "TextureFile");
	}
	return model_is_whole(files_main_name(files), bytes, size) ||
	       error_set(error, "the file is cut short, or not the model that its name says");
}
