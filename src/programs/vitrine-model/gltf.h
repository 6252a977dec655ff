/* A glTF or GLB file: its JSON, and the bytes that this refers to. Once anything is found wrong
 * the first cause is kept, and what is asked for comes back empty; so callers may read on. */
#pragma once

#include <jansson.h>

#include "programs/vitrine-model/files.h"

struct gltf {
	json_t *root;
	bool is_first_version; /* which has another structure, so that nothing here serves it */
	bool failed;
	struct error *error;

	struct files *files;
	GBytes *file;
	const uint8_t *chunk; /* a GLB's binary part */
	size_t chunk_size;
	GHashTable *loaded; /* of struct gltf_bytes, by their JSON objects */
	size_t unpacked;    /* bytes, in all */
};

struct gltf_bytes {
	const uint8_t *data;
	size_t size;
	int file; /* which of the request's holds them, at `span`; -1 if they were unpacked */
	struct skin_span span;
};

/* Finish it even on failure. */
bool gltf_init(struct gltf *gltf, struct files *files, struct error *error);
void gltf_finish(struct gltf *gltf);

/* Both return false. The second is for what the format forbids. */
bool gltf_refuse(struct gltf *gltf, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool gltf_blame(struct gltf *gltf, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* All of these take NULL for any JSON value. */

/* The one in a list of the root, such as "meshes". NULL, and no fault, if there is no `index`. */
json_t *gltf_item(struct gltf *gltf, const char *list, const json_t *index);
json_t *gltf_extension(const json_t *object, const char *name);
/* A count, an offset or an index: 0 if there is none, and more than any file holds if it is not
 * one. */
uint32_t gltf_whole(const json_t *number);
uint32_t gltf_count(const json_t *object, const char *key);
double gltf_number(const json_t *object, const char *key, double otherwise);
/* Leaves those of `numbers` that the array lacks. */
void gltf_numbers(const json_t *object, const char *key, double *numbers, size_t count);

/* What a buffer's or an image's "uri" holds. The bytes last as long as the glTF. */
struct gltf_bytes gltf_load(struct gltf *gltf, json_t *owner);
/* Those of a buffer view, unpacked if need be. */
struct gltf_bytes gltf_view(struct gltf *gltf, json_t *view);
