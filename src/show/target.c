#include "show/target.h"

#include <string.h>

#include "base/spelling.h"
#include "show/language.h"

struct target target_of_word(const struct show *show, const char *word, struct error *error)
{
	const char *colon = strchrnul(word, ':');
	g_autofree char *kind = g_strstrip(g_strndup(word, colon - word));
	struct target target = {spelling_find(
		kind, PARAM_CHOICES("next", "previous", "back", "home", "reset", "language"))};
	if (target.kind != TARGET_LANGUAGE)
		return *colon ? (struct target){TARGET_NONE} : target;
	target.language = *colon ? language_find(show, colon + 1 + strspn(colon + 1, " "), error)
				 : language_next(show);
	if (!target.language && !*colon)
		error_set(
			error,
			"there are no languages to choose from; list them in [show], as in \"languages = en, fr\"");
	return target.language ? target : (struct target){TARGET_NONE};
}

struct target target_find(const struct show *show, const char *name, struct error *error)
{
	int scene = show_find(show, name, NULL);
	if (scene >= 0)
		return (struct target){TARGET_SCENE, scene};
	error->text[0] = '\0';
	struct target target = target_of_word(show, name, error);
	if (target.kind == TARGET_NONE && !error->text[0])
		show_find(show, name, error);
	return target;
}

bool target_leaves(struct target target, int scene)
{
	return target.kind == TARGET_SCENE
		       ? target.scene != scene
		       : target.kind >= TARGET_NEXT && target.kind <= TARGET_HOME;
}

struct target target_from(const struct show *show, struct target target, int scene, int home)
{
	int length = show_length(show);
	if (target.kind == TARGET_NEXT || target.kind == TARGET_PREVIOUS)
		return (struct target){TARGET_SCENE,
				       (scene + (target.kind == TARGET_NEXT ? 1 : length - 1)) %
					       length};
	return target.kind == TARGET_HOME ? (struct target){TARGET_SCENE, home} : target;
}
