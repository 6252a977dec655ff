#include "stage/waiters.h"

struct waiter {
	struct completion completion;
	char *wanted;
	bool landed;
};

static void waiter_destroy(void *data)
{
	g_free(((struct waiter *)data)->wanted);
	g_free(data);
}

void waiters_add(GQueue *waiters, struct completion completion, const char *wanted, bool landed)
{
	if (completion.done)
		g_queue_push_tail(waiters,
				  g_memdup2(&(struct waiter){completion, g_strdup(wanted), landed},
					    sizeof(struct waiter)));
}

void waiters_land(GQueue *waiters)
{
	for (GList *link = waiters->head; link; link = link->next)
		((struct waiter *)link->data)->landed = true;
}

enum whom { ALL, LANDED, WANTING, WANTING_ANOTHER };

/* A completion may add a waiter, who is not among these. */
static void answer(GQueue *waiters, enum whom whom, const char *scene, const char *failure)
{
	for (unsigned left = waiters->length; left > 0; left--) {
		struct waiter *waiter = g_queue_pop_head(waiters);
		enum whom kind = waiter->landed                     ? LANDED
				 : !waiter->wanted                  ? ALL
				 : g_strcmp0(waiter->wanted, scene) ? WANTING_ANOTHER
								    : WANTING;
		if (whom != ALL && whom != kind) {
			g_queue_push_tail(waiters, waiter);
			continue;
		}
		complete(waiter->completion, failure);
		waiter_destroy(waiter);
	}
}

void waiters_fail(GQueue *waiters, const char *scene, const char *failure)
{
	answer(waiters, WANTING, scene, failure);
}

void waiters_overtake(GQueue *waiters, const char *scene)
{
	answer(waiters, WANTING_ANOTHER, scene, "a later command went to another scene");
}

void waiters_release(GQueue *waiters, bool all)
{
	answer(waiters, all ? ALL : LANDED, NULL, NULL);
}

void waiters_finish(GQueue *waiters)
{
	g_queue_clear_full(waiters, waiter_destroy);
}
