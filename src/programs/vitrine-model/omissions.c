#include "programs/vitrine-model/omissions.h"

#include "base/problems.h"

static const char *const words_of[OMISSION_COUNT] = {
	[OMITS_BROKEN_FACES] = "the faces whose corners are missing or are not numbers",
	[OMITS_POINTS_AND_LINES] = "its points and lines",
	[OMITS_CURVED_SURFACES] = "its free-form curves and surfaces (export them as a mesh)",
	[OMITS_ANIMATION] = "its animation",
	[OMITS_JOINTS] = "its joints past the limit of 8 to a vertex",
	[OMITS_SHORT_ATTRIBUTE] = "an attribute that has fewer values than there are vertices",
	[OMITS_NORMAL_MAP] = "its normal maps",
	[OMITS_BUMP_MAP] = "its bump or displacement maps",
	[OMITS_OCCLUSION_MAP] = "its occlusion maps",
	[OMITS_GLOSS_MAP] = "its maps of shine",
	[OMITS_CUTOUT_MAP] = "a map_d that is another file than its map_Kd",
	[OMITS_STRAY_MAP] = "a map of roughness or glow that lies otherwise than its colours",
	[OMITS_UNPLACED_MAP] = "a texture whose faces have no coordinates in it",
	[OMITS_SEAMS] = "the seams of its texture (it is smeared there; save it as OBJ or GLB)",
	[OMITS_TEXTURES] = "its textures past the limit of 64",
	[OMITS_MATERIALS] = "its materials past the limit of 128 that differ in more than colour",
};

void omissions_finish(struct omissions *omissions)
{
	g_clear_pointer(&omissions->others, g_ptr_array_unref);
}

void omissions_add(struct omissions *omissions, char *words)
{
	omissions->others = omissions->others ?: problems_create();
	problems_note(omissions->others, words);
	g_free(words);
}

void omissions_list(const struct omissions *omissions, char *list, size_t room)
{
	g_autoptr(GPtrArray) all = problems_create();
	const uint32_t finish = 1 << OMITS_NORMAL_MAP | 1 << OMITS_BUMP_MAP |
				1 << OMITS_OCCLUSION_MAP | 1 << OMITS_GLOSS_MAP |
				1 << OMITS_CUTOUT_MAP | 1 << OMITS_STRAY_MAP;
	uint32_t kinds = omissions->kinds & ~(omissions->spares_finish ? finish : 0);
	for (int kind = 0; kind < OMISSION_COUNT; kind++)
		if (kinds & 1u << kind)
			problems_note(all, words_of[kind]);
	if (omissions->others)
		problems_append(all, omissions->others);

	g_autoptr(GString) text = g_string_new(NULL);
	for (unsigned i = 0; i < all->len; i++) {
		const char *words = all->pdata[i];
		if (text->len + strlen(words) + sizeof ",  and 1000000 more" > room) {
			g_string_append_printf(text, " and %u more", all->len - i);
			break;
		}
		g_string_append(text, i == 0 ? "" : i + 1 < all->len ? ", " : " and ");
		g_string_append(text, words);
	}
	g_strlcpy(list, text->str, room);
}
