/* Changes to the installed show (store/store.h). */
#pragma once

#include "programs/vitrine-install/job.h"

/* `source` is a folder, a zip, or "-" for either, or a packed folder, on standard input.
 * With `on_trial` nothing older is removed yet, so that discard_show() can put all back. */
bool install_show(struct job *job, const char *source, bool on_trial);
bool discard_show(struct job *job);
/* Gives the first show a new turn, as installing it again would. */
bool touch_show(struct job *job);
bool roll_back(struct job *job);
/* Reads every installed file, lists in "damaged" the cause for each generation that is, and keeps
 * the best two. */
bool verify_shows(struct job *job);
