#include "wire/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIXED_BYTES = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE };

int blob_create(struct error *error)
{
	int fd = memfd_create("vitrine", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		error_set(error, "cannot share memory: %m");
	return fd;
}

bool blob_write(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t wrote =
			TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, size - done));
		if (wrote < 0)
			return false;
		done += wrote;
	}
	return true;
}

bool blob_seal(int fd, struct error *error)
{
	return fcntl(fd, F_ADD_SEALS, FIXED_BYTES) == 0 ||
	       error_set(error, "cannot seal shared memory: %m");
}

bool blob_map_file(struct blob *blob, int fd, size_t most_bytes, struct error *error)
{
	struct stat file;
	if (fstat(fd, &file) < 0 || file.st_size <= 0 || (size_t)file.st_size > most_bytes)
		return error_set(error, "the decoder's answer is empty or too large");
	void *bytes = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
	if (bytes == MAP_FAILED)
		return error_set(error, "cannot map %zu bytes: %m", (size_t)file.st_size);
	*blob = (struct blob){bytes, file.st_size};
	return true;
}

bool blob_map_sealed(struct blob *blob, int fd, size_t most_bytes, struct error *error)
{
	int seals = fcntl(fd, F_GET_SEALS);
	if (seals < 0 || (seals & FIXED_BYTES) != FIXED_BYTES)
		return error_set(error, "the decoder's answer is not sealed");
	return blob_map_file(blob, fd, most_bytes, error);
}

void blob_unmap(struct blob *blob)
{
	if (blob->bytes)
		munmap(blob->bytes, blob->size);
	*blob = (struct blob){0};
}
