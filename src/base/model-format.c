#include "base/model-format.h"

#include <glib.h>
#include <string.h>

#include "base/path.h"

enum { STL_HEADER = 84, STL_FACET = 50 };

size_t model_mark_size(const char *bytes, size_t size)
{
	return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* Its header may begin as a text one does. But the count there has a zero byte, below 16 million.
 */
bool model_stl_is_binary(const char *bytes, size_t size)
{
	return size >= STL_HEADER && memchr(bytes, '\0', STL_HEADER);
}

uint64_t model_stl_size(const char *bytes)
{
	uint32_t count;
	memcpy(&count, bytes + STL_HEADER - sizeof count, sizeof count);
	return STL_HEADER + (uint64_t)STL_FACET * GUINT32_FROM_LE(count);
}

/* In the start of a file, as far as that is text. */
static bool head_matches(const char *pattern, const char *bytes, size_t size)
{
	size_t mark = model_mark_size(bytes, size);
	g_autofree char *head = g_strndup(bytes + mark, MIN(size - mark, MODEL_HEAD));
	return g_regex_match_simple(pattern, head,
				    G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

const char *model_other_format(const char *bytes, size_t size)
{
	static const char *const others[][2] = {
		{"\\A(Kaydara FBX|; FBX)", "an FBX file"},
		{"\\A\\s*<(?s).*<COLLADA", "a COLLADA file"},
		{"\\ABLENDER", "a Blender file"},
		{"\\A(PXR-USDC|#usda)", "a USD file"},
		{"\\AISO-10303", "a STEP file"},
		{"\\ADRACO", "a bare Draco file"},
		{"\\APK\\x03\\x04", "a ZIP archive, as 3MF and USDZ are"},
		{"\\Aversion https://git-lfs", "only Git LFS's pointer to a file"},
		{"\\A\\s*<(!DOCTYPE )?html", "a web page"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		if (head_matches(others[i][0], bytes, size))
			return others[i][1];
	return NULL;
}

enum model_format model_format_of(const char *bytes, size_t size, uint64_t file_size,
				  const char *name)
{
	static const char *const signs[] = {
		[MODEL_GLB] = "\\AglTF[\\x01\\x02]\\z",
		[MODEL_GLTF] = "\\A\\s*\\{(?s).*\"(asset|accessors|bufferViews)\"\\s*:",
		[MODEL_PLY] = "\\A\\s*ply\\s+(format|comment)\\s",
		[MODEL_STL] = "\\A\\s*solid.*\\s+facet\\s+normal\\s",
		[MODEL_OBJ] = "^[ \t]*v([ \t]+[-+.0-9][-+.,0-9e]*){3}",
	};
	bool is_binary = model_stl_is_binary(bytes, size);
	if (is_binary && file_size > STL_HEADER && model_stl_size(bytes) == file_size)
		return MODEL_STL;
	for (enum model_format format = MODEL_GLB; format; format--)
		if (head_matches(signs[format], bytes, size))
			return format;
	if (!path_has_extension(name, MODEL_EXTENSIONS) || model_other_format(bytes, size))
		return MODEL_UNKNOWN;
	return path_has_extension(name, "stl")                 ? MODEL_STL
	       : path_has_extension(name, "ply")               ? MODEL_PLY
	       : head_matches("\\A\\s*\\{", bytes, size)       ? MODEL_GLTF
	       : path_has_extension(name, "obj") && !is_binary ? MODEL_OBJ
							       : MODEL_UNKNOWN;
}

bool model_format_has_colors(enum model_format format, const char *bytes, size_t size)
{
	if (format == MODEL_OBJ)
		return head_matches("mtllib[ \t]|^v([ \t]+[-+.0-9e]+){6}", bytes, size);
	if (format == MODEL_PLY)
		return head_matches("^property \\w+ red|^comment TextureFile", bytes, size);
	return model_is_gltf(format);
}
