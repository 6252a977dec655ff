#include "remote/wifi-trial.h"

#include <glib.h>

#include "base/alarm.h"

#define LATELY (120 * SECOND)
/* The card's service keeps the real deadlines, so that it can undo a change by itself. */
#define LONGEST_TRIAL (300 * SECOND)

struct wifi_trial {
	wifi_verdict *verdict;
	void *data;
	sd_event_source *alarm;
	int64_t in_touch_until[CONTACT_COUNT];
	char *id;            /* NULL with none under way */
	enum contact needed; /* CONTACT_COUNT for none */
	bool joined;
};

static void end(struct wifi_trial *trial, const char *cause)
{
	g_clear_pointer(&trial->id, g_free);
	alarm_set(trial->alarm, NEVER);
	trial->verdict(trial->data, cause);
}

static int on_alarm(sd_event_source *source G_GNUC_UNUSED, uint64_t now G_GNUC_UNUSED, void *trial)
{
	end(trial, "The card's service did not finish trying it.");
	return 0;
}

struct wifi_trial *wifi_trial_create(sd_event *loop, wifi_verdict *verdict, void *data)
{
	struct wifi_trial *trial = g_new(struct wifi_trial, 1);
	*trial = (struct wifi_trial){verdict, data, alarm_create(loop, on_alarm, trial)};
	return trial;
}

void wifi_trial_destroy(struct wifi_trial *trial)
{
	sd_event_source_disable_unref(trial->alarm);
	g_free(trial->id);
	g_free(trial);
}

void wifi_trial_begin(struct wifi_trial *trial, const char *id)
{
	trial->id = g_strdup(id);
	trial->joined = false;
	trial->needed = 0;
	while (trial->needed < CONTACT_COUNT && trial->in_touch_until[trial->needed] < clock_now())
		trial->needed++;
	alarm_set(trial->alarm, clock_now() + LONGEST_TRIAL);
}

const char *wifi_trial_awaits(const struct wifi_trial *trial)
{
	return !trial->id                        ? NULL
	       : !trial->joined                  ? "network"
	       : trial->needed == CONTACT_BROKER ? "broker"
						 : "page";
}

void wifi_trial_contact(struct wifi_trial *trial, enum contact contact)
{
	trial->in_touch_until[contact] = clock_now() + LATELY;
	if (trial->id && trial->joined && contact == trial->needed)
		end(trial, NULL);
}

void wifi_trial_hear(struct wifi_trial *trial, const char *id, enum trial_news news,
		     const char *words)
{
	if (g_strcmp0(id, trial->id) != 0)
		return;
	trial->joined = news == TRIAL_JOINED;
	if (news == TRIAL_FAILED)
		end(trial, words);
	else if (news == TRIAL_EXPIRED)
		end(trial, trial->needed == CONTACT_BROKER
				   ? "The broker could not be reached that way."
				   : "Nobody reached the admin page that way.");
	else if (trial->needed == CONTACT_COUNT)
		end(trial, NULL);
}
