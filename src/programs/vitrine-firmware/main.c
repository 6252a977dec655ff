/* Under Debian's kernel only root can ask a Pi's firmware about its power, and whoever may ask may
 * also command it. So the card image runs this, which leaves the answers where the player reads. */
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "doctor/firmware.h"
#include "doctor/sensors.h"

int main(int argc, char **argv)
{
	const char *root = argc > 1 ? argv[1] : "/";
	g_autofree char *path = g_build_filename(root, SENSORS_RELAY, NULL);
	for (struct error error;; sleep(SENSORS_RELAY_SECONDS)) {
		json_auto_t *readings = firmware_read(root);
		g_autofree char *text = json_dumps(readings, 0);
		if (!text_write(path, text, strlen(text), 0644, &error)) {
			log_problem("%s", error.text);
			return 1;
		}
	}
}
