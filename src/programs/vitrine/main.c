/* `vitrine ctl` is answered here, without loading the player's sixty libraries. */
#include <glib.h>

#include "base/spawn.h"
#include "control/ctl.h"

/* Options may stand before the word, and those that ctl has take a value unless they are flags. */
static int find_ctl(int argc, char **argv)
{
	static const char *const with_value[] = {"--socket", "--unit", "--set", "--progress", NULL};
	int at = 1;
	while (at < argc && argv[at][0] == '-')
		at += 1 + g_strv_contains(with_value, argv[at]);
	return at < argc && g_str_equal(argv[at], "ctl") ? at : 0;
}

int main(int argc, char **argv)
{
	int word = find_ctl(argc, argv);
	if (!word)
		return spawn_instead("vitrine-player", argv);
	memmove(argv + 2, argv + 1, (word - 1) * sizeof *argv);
	return ctl_main(argc - 2, argv + 2);
}
