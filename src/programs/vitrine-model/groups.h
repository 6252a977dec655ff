/* Numbers that are joined into groups, pair by pair. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each is alone at first. Free with g_free(). */
static inline uint32_t *groups_create(size_t count)
{
	uint32_t *groups = g_new(uint32_t, count);
	for (size_t i = 0; i < count; i++)
		groups[i] = i;
	return groups;
}

/* The member that stands for its group. */
static inline uint32_t groups_find(uint32_t *groups, uint32_t member)
{
	while (groups[member] != member)
		member = groups[member] = groups[groups[member]];
	return member;
}

static inline void groups_join(uint32_t *groups, uint32_t one, uint32_t other)
{
	one = groups_find(groups, one);
	other = groups_find(groups, other);
	groups[MAX(one, other)] = MIN(one, other);
}
