#include <stdio.h>

#include "base/problems.h"
#include "cli/commands.h"
#include "player/setup.h"
#include "show/bare.h"

int ini_main(const struct options *options)
{
	struct error error;
	g_autoptr(GPtrArray) lost = problems_create();
	g_autofree char *ini = bare_to_ini(options->operand, &setup_catalog, lost, &error);
	/* Not by the log, which would pass over most of a long list. */
	for (unsigned i = 0; i < lost->len; i++)
		fprintf(stderr, "%s\n", (char *)lost->pdata[i]);
	if (ini && fputs(ini, stdout) >= 0 && fflush(stdout) == 0)
		return 0;
	if (ini)
		error_set(&error, "cannot write the show.ini: %m");
	log_problem("%s", error.text);
	return EXIT_PROBLEM;
}
