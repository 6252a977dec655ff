#include "text/fonts.h"

#include <pango/pangofc-fontmap.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/faces.h"
#include "base/identity.h"
#include "base/text.h"

struct fonts {
	char *folder; /* NULL unless the show has a fonts/ folder */
	bool shared;
	PangoContext *context;
};

#define PREFER(generic, families) \
	"<alias><family>" generic "</family><prefer>" families "</prefer></alias>"
#define FAMILY(name) "<family>" name "</family>"
#define RULES(name) "<include ignore_missing='yes'>/etc/fonts/conf.d/" name ".conf</include>"

/* In place of a desktop's fifty files of rules: quicker to read and to match, and text looks the
 * same on the laptop where a show is made as on the unit. */
// clang-format off
static const char CONFIGURATION[] =
	"<fontconfig><dir>/usr/share/fonts</dir><dir>/usr/local/share/fonts</dir>"
	"<cachedir>/var/cache/fontconfig</cachedir><cachedir prefix='xdg'>fontconfig</cachedir>"
	RULES("10-scale-bitmap-fonts") RULES("49-sansserif") RULES("70-fonts-noto-cjk")
	RULES("90-synthetic")
	PREFER("sans-serif", FAMILY("Noto Sans") FAMILY("Noto Sans Arabic")
			     FAMILY("Noto Sans Hebrew"))
	PREFER("emoji", FAMILY("Noto Color Emoji"))
	PREFER("serif", FAMILY("Noto Serif"))
	PREFER("monospace", FAMILY("Noto Sans Mono") FAMILY("DejaVu Sans Mono"))
	"</fontconfig>";
// clang-format on

static FcConfig *configure(void)
{
	FcConfig *config = FcConfigCreate();

	FcConfigParseAndLoadFromMemory(config, (const FcChar8 *)CONFIGURATION, FcTrue);
	FcConfigBuildFonts(config);
	return config;
}

/* Before any font map is made: each would otherwise have the desktop's rules read. */
static void *configure_default(void *unused)
{
	FcConfig *config = configure();

	FcConfigSetCurrent(config);
	FcConfigDestroy(config);
	return unused;
}

struct fonts *fonts_create(const char *folder)
{
	struct fonts *fonts = g_new0(struct fonts, 1);
	g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;

	for (const char *name; entries && !fonts->folder && (name = g_dir_read_name(entries));) {
		if (g_ascii_strcasecmp(name, "fonts") == 0)
			fonts->folder = g_strdup(folder);
	}
	return fonts;
}

struct fonts *fonts_create_shared(const char *folder)
{
	struct fonts *fonts = fonts_create(folder);

	fonts->shared = true;
	return fonts;
}

void fonts_destroy(struct fonts *fonts)
{
	if (!fonts)
		return;
	g_clear_object(&fonts->context);
	g_free(fonts->folder);
	g_free(fonts);
}

static PangoFontMap *map_with(const GPtrArray *faces)
{
	PangoFontMap *map = pango_cairo_font_map_new();

	if (faces->len == 0)
		return map;

	FcConfig *config = configure();

	for (guint i = 0; i < faces->len; i++)
		FcConfigAppFontAddFile(config, faces->pdata[i]);
	pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(map), config);
	FcConfigDestroy(config);
	return map;
}

/* Differs once any of the files has changed. */
static char *stamp_of(const GPtrArray *faces)
{
	GString *stamp = g_string_new(NULL);
	for (guint i = 0; i < faces->len; i++)
		g_string_append_printf(stamp, "%s %s\n", (char *)faces->pdata[i],
				       identity_at(faces->pdata[i]).text);
	return g_string_free(stamp, FALSE);
}

/* Each thread keeps its latest, since every tile of a menu asks for the same. */
static PangoFontMap *shared_map_with(const GPtrArray *faces)
{
	static GPrivate latest = G_PRIVATE_INIT(g_object_unref);
	PangoFontMap *map = g_private_get(&latest);
	g_autofree char *stamp = stamp_of(faces);

	if (faces->len == 0)
		return pango_cairo_font_map_get_default();
	if (!map || !g_str_equal(stamp, g_object_get_data(G_OBJECT(map), "stamp"))) {
		map = map_with(faces);
		g_object_set_data_full(G_OBJECT(map), "stamp", g_steal_pointer(&stamp), g_free);
		g_private_replace(&latest, map);
	}
	return map;
}

static PangoFontMap *create_map(const struct fonts *fonts)
{
	static GOnce once = G_ONCE_INIT;
	g_autoptr(GPtrArray) faces = fonts->folder ? faces_list(fonts->folder) : g_ptr_array_new();

	g_once(&once, configure_default, NULL);
	return fonts->shared ? g_object_ref(shared_map_with(faces)) : map_with(faces);
}

PangoContext *fonts_context(struct fonts *fonts)
{
	if (fonts->context)
		return fonts->context;

	g_autoptr(PangoFontMap) map = create_map(fonts);
	cairo_font_options_t *options = cairo_font_options_create();

	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	fonts->context = pango_font_map_create_context(map);
	pango_cairo_context_set_font_options(fonts->context, options);
	pango_context_set_round_glyph_positions(fonts->context, FALSE);
	pango_context_set_language(fonts->context, pango_language_from_string("en"));
	cairo_font_options_destroy(options);
	return fonts->context;
}

bool fonts_has_family(struct fonts *fonts, const char *typed)
{
	g_autofree char *family = text_plain_spaces(typed);
	g_autofree PangoFontFamily **families = NULL;
	int count;

	pango_context_list_families(fonts_context(fonts), &families, &count);
	for (int i = 0; i < count; i++)
		if (g_ascii_strcasecmp(pango_font_family_get_name(families[i]), family) == 0)
			return true;
	return g_ascii_strcasecmp(family, "sans-serif") == 0;
}

/* Fontconfig knows Chinese by its regions, and not by its scripts. */
PangoLanguage *fonts_language(const char *tag)
{
	PangoLanguage *language = pango_language_from_string(tag);
	if (pango_language_matches(language, "zh-hant"))
		return pango_language_from_string("zh-tw");
	if (pango_language_matches(language, "zh-hans") || g_ascii_strcasecmp(tag, "zh") == 0)
		return pango_language_from_string("zh-cn");
	return language;
}

PangoFontDescription *fonts_describe(const char *family, float pixels, int weight)
{
	PangoFontDescription *description = pango_font_description_new();
	g_autofree char *plain = family ? text_plain_spaces(family) : NULL;
	g_autofree char *families =
		plain ? g_strconcat(plain, ",Inter,Noto Sans", NULL) : g_strdup("Inter,Noto Sans");

	pango_font_description_set_family(description, families);
	pango_font_description_set_absolute_size(description, pixels * PANGO_SCALE);
	pango_font_description_set_weight(description, weight);
	return description;
}
