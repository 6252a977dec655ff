/* Judges a change of Wi-Fi. It is kept once the unit has joined and has an address, and after that
 * hears from the broker, if it was in touch with one before; else from the admin page's user, if
 * it had one. */
#pragma once

#include <stdbool.h>

#include "remote/card.h"

struct wifi_trial;

enum contact { CONTACT_BROKER, CONTACT_PAGE, CONTACT_COUNT };

/* `cause` is NULL if the change is to be kept. */
typedef void wifi_verdict(void *data, const char *cause);

struct wifi_trial *wifi_trial_create(sd_event *loop, wifi_verdict *verdict, void *data);
void wifi_trial_destroy(struct wifi_trial *trial);
/* One verdict follows. */
void wifi_trial_begin(struct wifi_trial *trial, const char *id);
/* "network", "broker" or "page"; NULL with no trial under way. */
const char *wifi_trial_awaits(const struct wifi_trial *trial);

/* To be told at all times. */
void wifi_trial_contact(struct wifi_trial *trial, enum contact contact);
void wifi_trial_hear(struct wifi_trial *trial, const char *id, enum trial_news news,
		     const char *words);
