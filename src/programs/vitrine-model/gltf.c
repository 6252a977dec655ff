#include "programs/vitrine-model/gltf.h"

#include <stdio.h>

#include "base/member.h"
#include "programs/vitrine-model/unpack.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, MOST_UNPACKED = 512 << 20 };

#define BASE64 ";base64,"
#define CUT_SHORT "the file is cut short"

struct loaded {
	struct gltf_bytes bytes;
	GBytes *held;
};

static bool fail(struct gltf *gltf, const char *prefix, const char *format, va_list arguments)
{
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	if (!gltf->failed)
		error_set(gltf->error, "%s%s", prefix, cause);
	gltf->failed = true;
	return false;
}

bool gltf_refuse(struct gltf *gltf, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	fail(gltf, "", format, arguments);
	va_end(arguments);
	return false;
}

bool gltf_blame(struct gltf *gltf, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	fail(gltf, "it is damaged: ", format, arguments);
	va_end(arguments);
	return false;
}

json_t *gltf_item(struct gltf *gltf, const char *list, const json_t *index)
{
	if (!index || json_is_null(index))
		return NULL;
	json_t *item = json_array_get(json_object_get(gltf->root, list), gltf_whole(index));
	if (json_is_object(item))
		return item;
	if (json_is_number(index))
		gltf_blame(gltf, "it refers to number %.0f of its \"%s\", and has no such one",
			   json_number_value(index), list);
	else
		gltf_blame(gltf, "it refers to one of its \"%s\", but not by number", list);
	return NULL;
}

json_t *gltf_extension(const json_t *object, const char *name)
{
	return json_object_get(json_object_get(object, "extensions"), name);
}

uint32_t gltf_whole(const json_t *number)
{
	double value = json_number_value(number);
	return (!number || json_is_number(number)) && value >= 0 && value < UINT32_MAX
		       ? (uint32_t)value
		       : UINT32_MAX;
}

uint32_t gltf_count(const json_t *object, const char *key)
{
	return gltf_whole(json_object_get(object, key));
}

double gltf_number(const json_t *object, const char *key, double otherwise)
{
	const json_t *number = json_object_get(object, key);
	return json_is_number(number) ? json_number_value(number) : otherwise;
}

void gltf_numbers(const json_t *object, const char *key, double *numbers, size_t count)
{
	const json_t *array = json_object_get(object, key);
	for (size_t i = 0; i < MIN(count, json_array_size(array)); i++)
		numbers[i] = json_number_value(json_array_get(array, i));
}

/* The bytes. */

static struct gltf_bytes keep(struct gltf *gltf, json_t *owner, GBytes *held, int file,
			      struct skin_span span)
{
	struct loaded loaded = {{.file = file, .span = span}, held};
	loaded.bytes.data = g_bytes_get_data(held, &loaded.bytes.size);
	loaded.bytes.span.size = loaded.bytes.size;
	g_hash_table_insert(gltf->loaded, owner, g_memdup2(&loaded, sizeof loaded));
	return loaded.bytes;
}

static void free_loaded(void *loaded)
{
	g_bytes_unref(((struct loaded *)loaded)->held);
	g_free(loaded);
}

/* `uri` is as lift_base64() left it. */
static struct gltf_bytes load_base64(struct gltf *gltf, json_t *owner, const char *uri)
{
	size_t size;
	const char *file = g_bytes_get_data(gltf->file, &size), *mark = strstr(uri, BASE64);
	char *rest = NULL;
	uint64_t at = mark ? g_ascii_strtoull(mark + strlen(BASE64), &rest, 10) : 0;
	uint64_t length = mark ? g_ascii_strtoull(rest, NULL, 10) : 0;
	if (!mark || at > size || length > size - at) {
		gltf_blame(gltf, "it has a \"data:\" URI that is not in base64");
		return (struct gltf_bytes){0};
	}
	uint8_t *decoded = skin_decode_text(file + at, length, &size);
	return keep(gltf, owner, g_bytes_new_take(decoded, size), 0,
		    (struct skin_span){at, length});
}

struct gltf_bytes gltf_load(struct gltf *gltf, json_t *owner)
{
	const struct loaded *loaded = g_hash_table_lookup(gltf->loaded, owner);
	const char *uri = member_text(owner, "uri");
	if (loaded)
		return loaded->bytes;
	if (g_str_has_prefix(uri, "data:"))
		return load_base64(gltf, owner, uri);
	if (!*uri && gltf->chunk &&
	    owner == json_array_get(json_object_get(gltf->root, "buffers"), 0)) {
		const uint8_t *file = g_bytes_get_data(gltf->file, NULL);
		return (struct gltf_bytes){gltf->chunk, gltf->chunk_size,
					   .span.at = gltf->chunk - file};
	}
	int file = *uri && !gltf->failed ? files_find(gltf->files, uri) : -1;
	if (file >= 0)
		return keep(gltf, owner, files_map(gltf->files, file), file, (struct skin_span){0});
	gltf_blame(gltf, "a buffer that it uses has no data");
	return (struct gltf_bytes){0};
}

/* `range` has a "buffer", a "byteOffset" and a "byteLength". */
static struct gltf_bytes slice(struct gltf *gltf, const json_t *range)
{
	json_t *buffer = gltf_item(gltf, "buffers", json_object_get(range, "buffer"));
	struct gltf_bytes bytes = gltf_load(gltf, buffer);
	size_t at = gltf_count(range, "byteOffset"), size = gltf_count(range, "byteLength");
	if (!gltf->failed && at <= bytes.size && size <= bytes.size - at) {
		bytes.data += at;
		bytes.span.at += at;
		bytes.span.size = bytes.size = size;
		return bytes;
	}
	if (bytes.file > 0 && bytes.size < gltf_count(buffer, "byteLength"))
		gltf_refuse(gltf, "\"%.200s\" is cut short", member_text(buffer, "uri"));
	gltf_blame(gltf, "a buffer view runs past the end of its buffer");
	return (struct gltf_bytes){0};
}

static struct gltf_bytes unpack_view(struct gltf *gltf, json_t *view, const json_t *packing,
				     const char *extension)
{
	struct gltf_bytes source = slice(gltf, packing);
	struct packed packed = {source.data,
				source.size,
				gltf_count(packing, "count"),
				gltf_count(packing, "byteStride"),
				member_text(packing, "mode"),
				member_text(packing, "filter")};
	if (gltf->failed)
		return source;
	if (!unpack_is_known(&packed)) {
		json_t *fallback = gltf_item(gltf, "buffers", json_object_get(view, "buffer"));
		if (!*member_text(fallback, "uri"))
			gltf_refuse(gltf, "it needs a later kind of %s than can be read",
				    extension);
		return slice(gltf, view);
	}
	if (gltf->unpacked + (double)packed.count * packed.stride > MOST_UNPACKED) {
		gltf_refuse(gltf, "it unpacks to more than %d MB; simplify it first",
			    MOST_UNPACKED >> 20);
		return (struct gltf_bytes){0};
	}
	gltf->unpacked += packed.count * packed.stride;
	GBytes *unpacked = unpack(&packed);
	if (unpacked)
		return keep(gltf, view, unpacked, -1, (struct skin_span){0});
	gltf_blame(gltf, "its data in %s cannot be unpacked", extension);
	return (struct gltf_bytes){0};
}

struct gltf_bytes gltf_view(struct gltf *gltf, json_t *view)
{
	static const char *const packings[] = {"KHR_meshopt_compression",
					       "EXT_meshopt_compression"};
	const struct loaded *loaded = g_hash_table_lookup(gltf->loaded, view);
	if (loaded)
		return loaded->bytes;
	for (size_t i = 0; i < G_N_ELEMENTS(packings); i++)
		if (gltf_extension(view, packings[i]))
			return unpack_view(gltf, view, gltf_extension(view, packings[i]),
					   packings[i]);
	return slice(gltf, view);
}

/* The JSON. */

/* Puts in the place of each run of base64 where it lies in the file, as "AT SIZE". That spares the
 * parser nearly all of a self-contained file, and tells where its pictures are. */
static GString *lift_base64(const char *file, const char *at, const char *end)
{
	GString *json = g_string_new(NULL);
	for (const char *text, *stop; (text = memmem(at, end - at, BASE64, strlen(BASE64))) &&
				      (stop = memchr(text, '"', end - text));
	     at = stop) {
		text += strlen(BASE64);
		while (stop[-1] == '\\')
			stop--;
		g_string_append_len(json, at, text - at);
		g_string_append_printf(json, "%td %td", text - file, stop - text);
	}
	return g_string_append_len(json, at, end - at);
}

static bool parse(struct gltf *gltf, const char *text, size_t size)
{
	g_autoptr(GString) lifted =
		lift_base64(g_bytes_get_data(gltf->file, NULL), text, text + size);
	/* Some exporters leave names in another encoding, and pad with zeros. */
	g_autofree char *json = g_utf8_make_valid(lifted->str, -1);
	json_error_t fault;
	gltf->root = json_loads(json, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
	if (gltf->root)
		return true;
	if (json_error_code(&fault) == json_error_stack_overflow)
		return gltf_refuse(gltf, "its JSON is nested too deep");
	if ((size_t)fault.position >= strlen(json) && !g_str_has_suffix(g_strchomp(json), "}"))
		return gltf_refuse(gltf, CUT_SHORT);
	if (json_error_code(&fault) == json_error_premature_end_of_input)
		return gltf_refuse(gltf, CUT_SHORT);
	return gltf_blame(gltf, "line %d of its JSON: %s", fault.line, fault.text);
}

static uint32_t word_at(const char *bytes)
{
	uint32_t word;
	memcpy(&word, bytes, sizeof word);
	return GUINT32_FROM_LE(word);
}

static bool parse_glb(struct gltf *gltf, const char *bytes, size_t size)
{
	size_t at = GLB_HEADER + CHUNK_HEADER;
	if (size < at || size < word_at(bytes + 8) || size - at < word_at(bytes + GLB_HEADER))
		return gltf_refuse(gltf, CUT_SHORT);
	size_t text_size = word_at(bytes + GLB_HEADER);
	if (!parse(gltf, bytes + at, text_size))
		return false;
	at += text_size;
	/* Not every exporter counts the padding as the text's. */
	if (size >= at + CHUNK_HEADER && memcmp(bytes + at + 4, "BIN", 3) != 0)
		at += -at % 4;
	if (size >= at + CHUNK_HEADER && memcmp(bytes + at + 4, "BIN", 3) == 0) {
		gltf->chunk = (const uint8_t *)bytes + at + CHUNK_HEADER;
		gltf->chunk_size = MIN(word_at(bytes + at), size - at - CHUNK_HEADER);
	}
	return true;
}

static bool check_version(struct gltf *gltf)
{
	const json_t *asset = json_object_get(gltf->root, "asset");
	const char *least = member_text(asset, "minVersion");
	double version =
		gltf_number(asset, "version", g_ascii_strtod(member_text(asset, "version"), NULL));
	if (version < 1)
		return gltf_refuse(gltf, "it is JSON, but not glTF 1.0 or 2.0");
	if (version >= 3 || g_ascii_strtod(least, NULL) > 2)
		return gltf_refuse(gltf, "it needs glTF %.20s, and only 1.0 and 2.0 can be read",
				   *least ? least : member_text(asset, "version"));
	gltf->is_first_version = version < 2;
	return true;
}

bool gltf_init(struct gltf *gltf, struct files *files, struct error *error)
{
	*gltf = (struct gltf){.error = error,
			      .files = files,
			      .file = files_map(files, 0),
			      .loaded = g_hash_table_new_full(NULL, NULL, NULL, free_loaded)};
	size_t size;
	const char *bytes = g_bytes_get_data(gltf->file, &size);
	size_t mark = model_mark_size(bytes, size);
	return (files->format == MODEL_GLB ? parse_glb(gltf, bytes, size)
					   : parse(gltf, bytes + mark, size - mark)) &&
	       check_version(gltf);
}

void gltf_finish(struct gltf *gltf)
{
	json_decref(gltf->root);
	g_hash_table_unref(gltf->loaded);
	g_bytes_unref(gltf->file);
}
