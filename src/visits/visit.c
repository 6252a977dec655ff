#include "visits/visit.h"

#include <glib.h>

#include "base/checksum.h"
#include "base/clock.h"

#define USUAL_PAUSE (60 * SECOND)
/* A show that resets only once an hour still has many visitors in that hour. */
#define LONGEST_PAUSE (300 * SECOND)
/* Nothing tells whether anyone is still there. */
#define LONGEST_WATCH (900 * SECOND)

static void count(const struct visit *visit, const char *scene, struct usage counts)
{
	if (counts.visits || counts.touches || counts.time)
		visit->listener.count(visit->listener.data, scene, counts);
}

/* The visitor has been there all the while. */
static void count_time(struct visit *visit, int64_t now)
{
	count(visit, visit->left, (struct usage){.time = visit->left_time});
	visit->left_time = 0;
	if (visit->in_use)
		count(visit, visit->scene, (struct usage){.time = MAX(now - visit->counted, 0)});
	visit->counted = MAX(visit->counted, now);
}

static void use_scene(struct visit *visit)
{
	if (visit->in_use)
		return;
	visit->in_use = true;
	uint64_t name = checksum(visit->scene, strlen(visit->scene));
	for (int i = 0; i < visit->used_count; i++)
		if (visit->used[i] == name)
			return;
	if (visit->used_count < MOST_SCENES_A_DAY)
		visit->used[visit->used_count++] = name;
	count(visit, visit->scene, (struct usage){.visits = 1});
}

static void count_watching(struct visit *visit, int64_t now)
{
	if (!visit->watching)
		return;
	int64_t until = MIN(now, visit->acted + LONGEST_WATCH);
	count_time(visit, until);
	visit->ends = until + visit->pause;
	visit->watching = until == now;
}

static void begin(struct visit *visit, int64_t now)
{
	visit->in_use = false;
	visit->left_time = visit->used_count = 0;
	visit->counted = now;
	count(visit, WHOLE_SCREEN, (struct usage){.visits = 1});
}

void visit_notice(struct visit *visit, enum deed deed, int64_t now, int64_t idle)
{
	count_watching(visit, now);
	if (!visit->scene[0] || (now >= visit->ends && deed == DEED_FOLLOW))
		return;
	if (now >= visit->ends)
		begin(visit, now);
	if (deed != DEED_FOLLOW)
		use_scene(visit);
	count_time(visit, now);
	count(visit, visit->scene, (struct usage){.touches = deed == DEED_TOUCH});
	visit->pause = idle ? MIN(idle, LONGEST_PAUSE) : USUAL_PAUSE;
	visit->acted = now;
	visit->ends = now + visit->pause;
	visit->steering = true;
}

void visit_meet_scene(struct visit *visit, const char *name, bool asked_for, int64_t now)
{
	count_watching(visit, now);
	visit->watching = false;
	/* As for another language, or after a reload. */
	if (asked_for && strncmp(name, visit->scene, sizeof visit->scene - 1) == 0)
		return;
	visit->steering &= asked_for && now < visit->ends;
	if (visit->steering) {
		count_time(visit, now);
	} else if (visit->in_use) {
		g_strlcpy(visit->left, visit->scene, sizeof visit->left);
		visit->left_time = MAX(now - visit->counted, 0);
	}
	g_strlcpy(visit->scene, name, sizeof visit->scene);
	visit->counted = now;
	visit->in_use = false;
	if (visit->steering)
		use_scene(visit);
}

void visit_watch(struct visit *visit, bool playing, int64_t now)
{
	count_watching(visit, now);
	visit->watching =
		playing && visit->in_use && now < visit->ends && now < visit->acted + LONGEST_WATCH;
}

void visit_overrule(struct visit *visit)
{
	visit->steering = false;
}
