#include "svg/typefaces.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <pango/pangocairo.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H

#include "wire/blob.h"

/* FreeType unpacks WOFF, but HarfBuzz, which reads the file for itself, does not. */
static bool write_unpacked(int file, GBytes *font)
{
	FT_Library library;
	FT_Face face;
	FT_ULong size = 0;
	if (FT_Init_FreeType(&library))
		return false;
	bool readable = !FT_New_Memory_Face(library, g_bytes_get_data(font, NULL),
					    (FT_Long)g_bytes_get_size(font), 0, &face) &&
			!FT_Load_Sfnt_Table(face, 0, 0, NULL, &size);
	g_autofree FT_Byte *plain = g_malloc(size);
	bool written = readable && !FT_Load_Sfnt_Table(face, 0, 0, plain, &size) &&
		       blob_write(file, plain, size);
	FT_Done_FreeType(library);
	return written;
}

/* Cairo remembers fonts by their paths, so each keeps its own for as long as the program runs. */
static const char *path_of(GBytes *font)
{
	static GHashTable *paths;
	paths = paths ?: g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, font);
	char *path = g_hash_table_lookup(paths, sum);
	if (!path) {
		int file = blob_create(&(struct error){0});
		path = g_strdup_printf("/proc/self/fd/%d", write_unpacked(file, font) ? file : -1);
		g_hash_table_insert(paths, g_steal_pointer(&sum), path);
	}
	return path;
}

static void add_face(const char *family, GBytes *font)
{
	const FcFontSet *added = FcConfigGetFonts(NULL, FcSetApplication);
	int first = added ? added->nfont : 0;
	FcConfigAppFontAddFile(NULL, (const FcChar8 *)path_of(font));
	added = FcConfigGetFonts(NULL, FcSetApplication);
	for (int i = first; added && *family && i < added->nfont; i++) {
		FcPatternDel(added->fonts[i], FC_FAMILY);
		FcPatternDel(added->fonts[i], FC_FAMILYLANG);
		FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)family);
	}
}

void typefaces_install(GVariant *faces)
{
	static bool has_some;
	if (!has_some && g_variant_n_children(faces) == 0)
		return;
	has_some = g_variant_n_children(faces) > 0;
	pango_cairo_font_map_set_default(NULL);
	FcConfigAppFontClear(NULL);
	for (size_t i = 0; i < g_variant_n_children(faces); i++) {
		const char *family;
		g_autoptr(GVariant) file = NULL;
		g_variant_get_child(faces, i, "(&s@ay)", &family, &file);
		g_autoptr(GBytes) font = g_variant_get_data_as_bytes(file);
		add_face(family, font);
	}
}

static bool is_general(const char *family)
{
	static const char *const names[] = {"serif",     "sans-serif", "sans",
					    "monospace", "mono",       "cursive",
					    "fantasy",   "system-ui",  "emoji"};
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (g_ascii_strcasecmp(family, names[i]) == 0)
			return true;
	return false;
}

/* The system's rules add names with the same measures as firmly as the one that was asked for. */
bool typefaces_have(const char *family)
{
	if (is_general(family))
		return true;
	FcPattern *wanted = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, NULL);
	FcConfigSubstitute(NULL, wanted, FcMatchPattern);
	FcValue name;
	FcValueBinding binding;
	bool found = false;
	for (int i = 0; !found && !FcPatternGetWithBinding(wanted, FC_FAMILY, i, &name, &binding);
	     i++) {
		if (binding == FcValueBindingWeak)
			continue;
		FcPattern *one = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, name.u.s, NULL);
		FcFontSet *fonts = FcFontList(NULL, one, NULL);
		found = fonts && fonts->nfont > 0;
		FcFontSetDestroy(fonts);
		FcPatternDestroy(one);
	}
	FcPatternDestroy(wanted);
	return found;
}
