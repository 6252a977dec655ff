#include "editor/lone.h"

#include "base/member.h"
#include "base/path.h"
#include "control/tool.h"
#include "editor/listing.h"

static json_t *name_parts(const char *file, const char *folder, const json_t *parts)
{
	json_t *names = json_array();
	for (size_t i = 0; i <= json_array_size(parts); i++) {
		g_autofree char *path =
			i ? g_strcompress(json_string_value(json_array_get(parts, i - 1)) ?: "")
			  : g_strdup(file);
		if (!path_inside(folder, path) || g_str_equal(folder, path))
			continue;
		const char *name = path + strlen(folder) + !g_str_equal(folder, "/");
		if (!path_ini_rank(name) && !path_may_hold_passwords(name))
			json_array_append_new(names, json_string(name));
	}
	return names;
}

static json_t *list_named(const json_t *survey, const char *folder, struct error *error)
{
	return listing_read(folder, json_object_get(survey, "names"), error);
}

json_t *lone_survey(const char *file, const char *size, json_t *known, struct error *error)
{
	g_autofree char *folder = g_path_get_dirname(file);
	json_auto_t *first = json_pack("{so}", "names", name_parts(file, folder, NULL));
	json_auto_t *before = list_named(known ?: first, folder, error);
	if (json_equal(before, json_object_get(known, "stamps")))
		return json_incref(known);
	json_auto_t *parts = before ? tool_find_parts(file, size, tool_ask, error) : NULL;
	json_auto_t *survey = json_pack("{so}", "names", name_parts(file, folder, parts));
	json_auto_t *stamps = parts ? list_named(survey, folder, error) : NULL;
	if (!stamps)
		return NULL;
	/* What was changed while it loaded has it loaded again. */
	json_object_update_existing(stamps, before);
	json_object_set(survey, "stamps", stamps);
	/* As a bare folder, each of its parts would be a scene. */
	g_autoptr(GString) ini = NULL;
	if (json_object_size(stamps) > 1 &&
	    tool_run((const char *[]){"vitrine-player", "ini", file, NULL}, &ini, NULL, error))
		return NULL;
	if (ini)
		json_object_set_new(survey, "ini", json_string(ini->str));
	return json_incref(survey);
}

json_t *lone_list(const json_t *survey, const char *folder, struct error *error)
{
	json_t *listing = list_named(survey, folder, error);
	const char *ini = member_text_or_null(survey, "ini");
	g_autofree char *sum = ini ? g_compute_checksum_for_string(G_CHECKSUM_MD5, ini, -1) : NULL;
	if (sum)
		json_object_set_new(listing, LONE_INI, json_string(sum));
	return listing;
}
