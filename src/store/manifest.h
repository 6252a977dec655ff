/* What a generation's files are, so that damage to one is known. FOLDER.files has a line for each,
 * "MD5 SIZE STAMP NAME", and ends with the MD5 of those lines. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/error.h"

struct manifest_entry {
	char sum[33];
	uint64_t size;
	char stamp[48]; /* in a copy, tells its source file unread; "-" for none */
};

/* From a path within the folder to a struct manifest_entry; it owns both. */
GHashTable *manifest_create(void);
/* NULL if it is missing or damaged itself. */
GHashTable *manifest_read(const char *folder);
bool manifest_write(GHashTable *manifest, const char *folder, struct error *error);
/* Reads that file of the folder, and lists it. */
struct manifest_entry *manifest_add(GHashTable *manifest, const char *folder, const char *name,
				    struct error *error);
/* Reads every listed file, and names the first that differs. */
bool manifest_verify(GHashTable *manifest, const char *folder, struct error *error);
/* The same for just the INI files, which is quick. With no manifest, they pass. */
bool manifest_verify_settings(const char *folder, struct error *error);
