/* Answers the browser's requests from the show's folder, and refuses all others. The loaf is told
 * of each file that was read, and of each refusal. */
#pragma once

#include "programs/vitrine-bake/browser.h"
#include "programs/vitrine-bake/loaf.h"

/* The show's folder, to the browser. No such host can exist. */
#define SERVER_ORIGIN "https://show.invalid"

/* The rest of an address that lies in the show, still escaped; else NULL. */
const char *server_name_in(const char *url);
/* For the event Fetch.requestPaused. */
void server_answer(struct browser *browser, const char *folder, struct loaf *loaf,
		   const json_t *paused);
