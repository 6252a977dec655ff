#include "stage/scout.h"

#include "layer/common.h"

/* 0 for none. */
static unsigned effects_hash(const struct show_scene *scene)
{
	const struct entry *entry =
		show_scene_entry(scene, common_params[COMMON_EFFECTS].name, false);
	return entry ? g_str_hash(entry->text) : 0;
}

static bool has_new_effects(const struct scout *scout, const struct show_scene *scene)
{
	unsigned hash = effects_hash(scene);
	bool new = hash != 0;
	for (int i = 0; i < scout->found; i++)
		new &= scout->list_hashes[i] != hash;
	return new;
}

bool scout_is_slow(const struct show_scene *section)
{
	const char *key = section->type ? section->type->slow_without : NULL;
	return key && !show_scene_entry(section, key, false);
}

static bool is_sought(const struct scout *scout, const struct show_scene *scene)
{
	if (!scene->type)
		return false;
	if (scout->round == SCOUT_PROGRAMS)
		return scene->type->warm_ahead;
	if (scout->round == SCOUT_EFFECTS)
		return has_new_effects(scout, scene);
	return scout_is_slow(scene);
}

int scout_scene(const struct scout *scout, const struct show *show)
{
	const struct show_scene *section = show_scene(show, scout->index);
	return section->is_zone ? section->owner : scout->index;
}

enum scouting scout_find(struct scout *scout, const struct show *show, int on_screen,
			 const struct crash_guard *guard)
{
	if (scout->edition != show->edition)
		*scout = (struct scout){show->edition};
	while (scout->round != SCOUT_NOTHING) {
		if (scout->index == show_section_count(show) || scout->found == MOST_SCOUTED) {
			*scout = (struct scout){show->edition, scout->round + 1};
			continue;
		}
		const struct show_scene *scene = show_scene(show, scout->index);
		int owner = scout_scene(scout, show);
		if (is_sought(scout, scene) && owner >= 0 && owner != on_screen &&
		    show_scene(show, owner)->type && !crash_guard_suspects(guard, scene->name))
			break;
		scout->index++;
	}
	return scout->round;
}

void scout_pass(struct scout *scout, const struct show *show)
{
	scout->list_hashes[scout->found++] = effects_hash(show_scene(show, scout->index++));
}
