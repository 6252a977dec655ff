/* The card image's root service, which applies the name, the time zone and Wi-Fi. The player only
 * asks it to look at the stored settings, and reads what it leaves in its folder. */
#pragma once

#include <systemd/sd-event.h>

enum trial_news { TRIAL_JOINED, TRIAL_FAILED, TRIAL_EXPIRED };

struct card_listener {
	void (*applied)(void *data, const char *hostname);
	/* `words` is about Wi-Fi, as in STATUS.txt. */
	void (*trial)(void *data, const char *id, enum trial_news news, const char *words);
	void *data;
};

/* NULL where the system is not the card's. The rest take NULL. */
struct card *card_create(sd_event *loop, struct card_listener listener);
void card_destroy(struct card *card);
void card_ask(const struct card *card);
