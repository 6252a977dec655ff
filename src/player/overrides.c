#include "player/overrides.h"

#include "show/assignment.h"
#include "show/ini-file.h"

struct setting {
	char *text;
	struct unit *unit;
	struct unit_listener listener;
	struct completion shown;
	struct assignment assignment;
};

static bool set_in_unit(struct setting *setting, struct settings *section, struct error *error)
{
	const struct assignment *assignment = &setting->assignment;
	int index = settings_find(section, assignment->key);
	if (index >= 0 && !(section->params[index].flags & PARAM_LIVE))
		return error_set(
			error, "%s.%s is read only at the start: change it in unit.ini and restart",
			assignment->name, assignment->key);
	if (!ini_file_set(section, assignment->key, assignment->text, 0, error))
		return false;
	setting->listener.changed(setting->listener.data);
	return true;
}

static bool build_setting(void *data, const struct show *playing, struct proposal *proposal,
			  struct error *error)
{
	struct setting *setting = data;
	struct assignment *assignment = &setting->assignment;
	if (!strchr(setting->text, '='))
		return error_set(error, "expected NAME.KEY=VALUE");
	assignment_init(assignment, setting->text, playing);
	struct settings *section = assignment_section(assignment, setting->unit);
	if (section)
		return set_in_unit(setting, section, error);
	*proposal = (struct proposal){assignment_apply(assignment, playing, error),
				      assignment->scene, assignment->key};
	return proposal->show != NULL;
}

static void on_shown(void *data, const char *failure)
{
	complete(((struct setting *)data)->shown, failure);
}

static void setting_destroy(void *data)
{
	struct setting *setting = data;
	assignment_finish(&setting->assignment);
	g_free(setting->text);
	g_free(setting);
}

void override_key(struct changes *changes, const char *assignment, struct unit *unit,
		  struct unit_listener listener, struct completion shown)
{
	struct setting setting = {g_strdup(assignment), unit, listener, shown};
	changes_submit(changes, (struct change){build_setting, NULL, on_shown, setting_destroy,
						g_memdup2(&setting, sizeof setting)});
}

static bool build_saved(void *saved, const struct show *playing, struct proposal *proposal,
			struct error *error G_GNUC_UNUSED)
{
	proposal->show = show_ref(playing);
	saved_apply(saved, &proposal->show);
	return true;
}

void override_saved(struct changes *changes, const struct saved *saved)
{
	changes_submit(changes, (struct change){build_saved, .data = (void *)saved});
}
