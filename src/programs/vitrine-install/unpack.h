/* Archives: zips from anywhere, and the stream in which `ctl` and the admin page send a folder.
 * That is a line of JSON, with the totals or with why it cannot be sent, and then a tar. */
#pragma once

#include <archive.h>

#include "programs/vitrine-install/tree.h"

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* Both make nothing but files and folders, and only inside `folder`. */
bool unpack_zip(struct job *job, int file, const char *folder);
bool unpack_stream(struct job *job, int pipe, const char *folder);
