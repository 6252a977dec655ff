#include "stage/scout.h"

#include "layer/common.h"

/* 0 for none. */
static unsigned effects_hash(const struct show_scene *scene)
{
	const struct entry *entry =
		show_scene_entry(scene, common_params[COMMON_EFFECTS].name, false);
	return entry ? g_str_hash(entry->text) : 0;
}

static enum scouting worth(const struct scout *scout, const struct show_scene *scene)
{
	if (!scene->type)
		return SCOUT_NOTHING;
	if (scene->type->warm_ahead && scout->whole < MOST_SCOUTED)
		return SCOUT_WHOLE;
	const char *key = scene->type->slow_without;
	if (key && !show_scene_entry(scene, key, false) && scout->slow < MOST_SCOUTED)
		return SCOUT_WHOLE;
	unsigned hash = effects_hash(scene);
	bool new = hash && scout->lists < MOST_SCOUTED;
	for (int i = 0; i < scout->lists; i++)
		new &= scout->list_hashes[i] != hash;
	return new ? SCOUT_EFFECTS : SCOUT_NOTHING;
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
	for (; scout->index < show_section_count(show); scout->index++) {
		const struct show_scene *scene = show_scene(show, scout->index);
		enum scouting found = worth(scout, scene);
		int owner = scout_scene(scout, show);
		if (found && owner >= 0 && owner != on_screen && show_scene(show, owner)->type &&
		    !crash_guard_suspects(guard, scene->name))
			return found;
	}
	return SCOUT_NOTHING;
}

void scout_pass(struct scout *scout, const struct show *show)
{
	const struct show_scene *scene = show_scene(show, scout->index++);
	enum scouting found = worth(scout, scene);
	if (found == SCOUT_WHOLE && scene->type->warm_ahead)
		scout->whole++;
	else if (found == SCOUT_WHOLE)
		scout->slow++;
	if (found == SCOUT_EFFECTS)
		scout->list_hashes[scout->lists++] = effects_hash(scene);
}
