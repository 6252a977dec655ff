#include "show/heading.h"

#include <string.h>

#include "base/spelling.h"
#include "show/show.h"

const char *heading_word(enum heading_kind kind)
{
	return kind == HEADING_ZONE ? "zone" : kind == HEADING_SCENE ? "scene" : "show";
}

static const char *name_in(const char *section, const char *kind)
{
	size_t length = strlen(kind);
	if (g_ascii_strncasecmp(section, kind, length) != 0 ||
	    (section[length] && !strchr(" \t:", section[length])))
		return NULL;
	return section + length + strspn(section + length, " \t:");
}

bool heading_read(const char *section, struct heading *heading, struct error *error)
{
	const char *zone = name_in(section, "zone"), *name = zone ?: name_in(section, "scene");
	if (!name) {
		*heading = (struct heading){spelling_same(section, "show") ? HEADING_SHOW
									   : HEADING_UNKNOWN};
		return heading->kind == HEADING_SHOW ||
		       error_set(
			       error,
			       "no section [%.80s]: a show has [show], [scene NAME] and [zone NAME]; a screen's settings go in unit.ini",
			       section);
	}
	*heading = (struct heading){zone ? HEADING_ZONE : HEADING_SCENE, NULL, name - section};
	size_t length = strlen(name),
	       quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
	if (length == 2 * quoted || length > MAX_SCENE_NAME)
		return error_set(error, "a %s needs a name of up to %d bytes, as in [%s]",
				 heading_word(heading->kind), MAX_SCENE_NAME,
				 zone ? "zone logo" : "scene welcome");
	heading->name = g_strndup(name + quoted, length - 2 * quoted);
	return true;
}
