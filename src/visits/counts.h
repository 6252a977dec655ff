/* What is counted, and a table of it that never allocates once it is made. */
#pragma once

#include <stdint.h>

/* Where scenes are counted together, once there are too many to name. */
#define OTHER_SCENES "(other scenes)"
/* In place of a scene's name: the screen as a whole, which has only `visits` of its own. */
#define WHOLE_SCREEN ""

enum { SCENE_NAME_SIZE = 272, MOST_SCENES_A_DAY = 1000, NO_DAY = 0 };

struct usage {
	int64_t visits, touches, time;
};

static inline void usage_add(struct usage *sum, struct usage more)
{
	sum->visits += more.visits;
	sum->touches += more.touches;
	sum->time += more.time;
}

struct count_row {
	int day;       /* since 1970, or NO_DAY */
	int64_t begun; /* when it was first counted, on the frames' clock */
	struct usage counts;
	char scene[SCENE_NAME_SIZE];
};

struct count_table {
	int length, most_scenes;
	struct count_row rows[];
};

/* Free with g_free(). */
struct count_table *count_table_create(int most_scenes);
struct count_table *count_table_copy(const struct count_table *table);
void count_table_add(struct count_table *table, int day, const char *scene, struct usage counts,
		     int64_t now);
