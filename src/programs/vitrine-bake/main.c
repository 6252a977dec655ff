/* vitrine-bake: has a browser lay out a show's styled pages, and stores its pictures of them.
 * `vitrine bake` gives it the show's folder, and five words for each file that a site starts from:
 * "page" or "header", its real path, the view's width and height, and a language or nothing. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "programs/vitrine-bake/batch.h"
#include "programs/vitrine-bake/keeper.h"

enum { PART, PATH, WIDTH, HEIGHT, LANGUAGE, WORDS };

int main(int argc, char **argv)
{
	if (argc >= 3 && g_str_equal(argv[1], KEEPER_FLAG))
		keeper_main(argv[2], g_strcmp0(argv[3], NO_SANDBOX) != 0);
	if (argc < 2 || argv[1][0] != '/' || (argc - 2) % WORDS != 0) {
		fputs("vitrine-bake is a part of Vitrine; run: vitrine bake SHOW\n", stderr);
		return 2;
	}
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL); /* the player's loop has blocked some */
	signal(SIGPIPE, SIG_IGN);

	struct batch *batch = batch_create(argv[1]);
	for (char **site = argv + 2; *site; site += WORDS)
		batch_add(batch, site[PATH],
			  g_str_equal(site[PART], "header") ? DOCUMENT_HEADER : DOCUMENT_PAGE,
			  (struct place){(int)strtol(site[WIDTH], NULL, 10),
					 (int)strtol(site[HEIGHT], NULL, 10),
					 *site[LANGUAGE] ? site[LANGUAGE] : NULL});
	bool fine = batch_run(batch);
	batch_destroy(batch);
	return !fine;
}
