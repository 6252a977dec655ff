/* vitrine-edit: the editor alone, on a folder. `vitrine edit` becomes it. */
#include <errno.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/member.h"
#include "control/verbs.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "web/desk.h"
#include "web/jobs.h"

int main(int argc, char **argv)
{
	static struct host host;
	host = desk_read(argc, argv, "`vitrine edit FOLDER` starts vitrine-edit.");
	const char *show = member_text_or_null(host.settings, "show");
	if (!mkdir(show, 0777)) {
		log_info("made the folder %s", show);
	} else if (errno != EEXIST) {
		log_problem("%s: %m", show);
		return 1;
	}
	if (!g_file_test(show, G_FILE_TEST_IS_DIR)) {
		log_problem("%s is not a folder; give the folder that holds the show", show);
		return 1;
	}
	static struct wing wings[3];
	wings[0] = editor_wing(&host);
	json_auto_t *opened = editor_locate(wings[0].data, NULL);
	if (!reply_is_ok(opened)) {
		log_problem("%s", reply_cause(opened));
		return 1;
	}
	wings[1] = jobs_wing();
	int status = desk_main(&host, (struct site){"editor", "edit.html", wings});
	editor_close(wings[0].data);
	return status;
}
