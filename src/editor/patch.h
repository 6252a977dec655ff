/* A change to some files of a folder: {PATH: [BEFORE, AFTER]}, each the name of a version
 * (editor/versions.h), or null for no file. An edit, its undoing, publishing to a folder and
 * rolling that back are all the applying of one. */
#pragma once

#include <jansson.h>

#include "base/error.h"

enum side { BEFORE, AFTER };

/* NULL if the patch does not concern that path. */
json_t *patch_side(const json_t *patch, const char *path, enum side side);
/* Notes a further change to one file. One that comes back to where it began drops out. */
void patch_note(json_t *patch, const char *path, json_t *before, json_t *after);
/* Adds a later patch. */
void patch_fold(json_t *patch, json_t *later);
json_t *patch_reverse(json_t *patch);
/* Makes the folder's files those of that side. All are made ready before any is replaced. */
bool patch_apply(json_t *patch, enum side side, const char *versions, const char *folder,
		 struct error *error);
/* The same in a user's folder, which gets copies, on the disk before any is in place. Nothing is
 * replaced unless the folder then still has that listing (editor/listing.h). */
bool patch_publish(json_t *patch, const char *versions, const char *folder, const json_t *listing,
		   struct error *error);
/* Adds the names of its versions to the keys of `names`. */
void patch_list_versions(json_t *patch, json_t *names);
