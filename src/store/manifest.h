/* What a generation's files are, so that damage to one is known. FOLDER.files has a line for each,
 * "MD5 SIZE STAMP NAME", and ends with the MD5 of those lines. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/error.h"
#include "base/identity.h"

enum { MOST_ENTRIES = 100000, MOST_DEPTH = 32 };

struct manifest_entry {
	char sum[33];
	uint64_t size;
	/* The identity of the file when it was read, or in a copy of its source; "-" for none. */
	char stamp[IDENTITY_BYTES];
};

/* From a path within the folder to a struct manifest_entry; it owns both. */
GHashTable *manifest_create(void);
/* NULL if it is missing or damaged itself. */
GHashTable *manifest_read(const char *folder);
bool manifest_write(GHashTable *manifest, const char *folder, struct error *error);
/* Reads that file of the folder. */
bool manifest_measure(const char *folder, const char *name, struct manifest_entry *entry,
		      struct error *error);
/* Whether that is what the manifest, which has the name, lists. */
bool manifest_agrees(GHashTable *manifest, const char *name, const struct manifest_entry *found,
		     struct error *error);
/* Reads it, and lists it. */
struct manifest_entry *manifest_add(GHashTable *manifest, const char *folder, const char *name,
				    struct error *error);
/* Reads every listed file, and names the first that differs. */
bool manifest_verify(GHashTable *manifest, const char *folder, struct error *error);
/* The same for just the INI files, which is quick. With no manifest, they pass. */
bool manifest_verify_settings(const char *folder, struct error *error);
