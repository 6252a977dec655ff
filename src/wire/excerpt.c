#include "wire/excerpt.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "wire/blob.h"

#define ENCODING ";base64,"
#define MARK "/data:"
enum { CHUNK = 48 << 10 };

/* Follows the base64, which may arrive in pieces. Only in quotes may it run over several lines. */
struct scanner {
	bool quoted, in_margin;
};

static size_t count_base64(struct scanner *scanner, const char *text, size_t size)
{
	size_t count = 0;
	for (; count < size; count++) {
		char c = text[count];
		if (g_ascii_isalnum(c) || c == '+' || c == '/' || c == '=')
			scanner->in_margin = false;
		else if (scanner->quoted && (c == '\n' || c == '\r'))
			scanner->in_margin = true;
		else if (!scanner->in_margin || (c != ' ' && c != '\t'))
			break;
	}
	return count;
}

/* Returns the length of all that comes before the base64, or 0. `text[-1]` is read. */
static size_t read_head(struct scanner *scanner, const char *text, size_t size)
{
	const char *comma = memchr(text, ',', MIN(size, EXCERPT_HEAD));
	size_t length = comma ? (size_t)(comma + 1 - text) : 0;
	*scanner = (struct scanner){text[-1] == '"' || text[-1] == '\'', true};
	bool sound = length >= strlen("data:" ENCODING) && memcmp(text, "data:", 5) == 0 &&
		     memcmp(text + length - strlen(ENCODING), ENCODING, strlen(ENCODING)) == 0;
	return sound ? length : 0;
}

bool excerpt_find(const char *bytes, size_t size, size_t at, struct excerpt *excerpt)
{
	struct scanner scanner;
	size_t head = at > 0 && at < size ? read_head(&scanner, bytes + at, size - at) : 0;
	if (head == 0)
		return false;
	excerpt->payload = at + head;
	excerpt->end = at + head + count_base64(&scanner, bytes + at + head, size - at - head);
	return true;
}

char *excerpt_path(const char *file, size_t at, uint64_t edition, const char *place)
{
	return g_strdup_printf("%s" MARK "%zu-%" PRIx64 "%s", file, at, edition, place);
}

const char *excerpt_place(const char *path)
{
	const char *mark = g_strrstr(path, MARK);
	return (mark ? strchr(mark + 1, '/') : NULL) ?: path;
}

int excerpt_open(const char *path, int flags)
{
	int fd = open(path, flags);
	const char *mark = fd < 0 && errno == ENOTDIR ? g_strrstr(path, MARK) : NULL;
	if (!mark)
		return fd;
	g_autofree char *file = g_strndup(path, mark - path);
	if ((fd = open(file, flags)) >= 0)
		lseek(fd, (off_t)g_ascii_strtoull(mark + strlen(MARK), NULL, 10), SEEK_SET);
	return fd;
}

int excerpt_decode(int fd, size_t most_bytes)
{
	char head[1 + EXCERPT_HEAD];
	struct scanner scanner;
	off_t at = lseek(fd, 0, SEEK_CUR);
	ssize_t size = at > 0 ? pread(fd, head, sizeof head, at - 1) : 0;
	size_t length = size > 1 ? read_head(&scanner, head + 1, size - 1) : 0;
	int decoded = length ? blob_create(&(struct error){0}) : -1, state = 0;
	if (decoded < 0)
		return -1;

	g_autofree char *text = g_malloc(CHUNK);
	g_autofree guchar *bytes = g_malloc(CHUNK);
	unsigned carried = 0;
	for (at += (off_t)length; most_bytes > 0 && (size = pread(fd, text, CHUNK, at)) > 0;
	     at += size) {
		length = count_base64(&scanner, text, size);
		size_t count = g_base64_decode_step(text, length, bytes, &state, &carried);
		most_bytes -= MIN(count, most_bytes);
		if (!blob_write(decoded, bytes, count) || length < (size_t)size)
			break;
	}
	/* Browsers do without the padding. */
	blob_write(decoded, bytes,
		   g_base64_decode_step("==", ABS(state) >= 2 ? 4 - ABS(state) : 0, bytes, &state,
					&carried));
	lseek(decoded, 0, SEEK_SET);
	return decoded;
}
