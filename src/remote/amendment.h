/* One step from a record of settings (show/configured.h) to the next. It reads unit.ini and writes
 * the record, so it runs on a worker, and touches nothing but its own members. */
#pragma once

#include "show/configured.h"

enum amendment_kind {
	AMEND_KEYS,  /* by `changes` */
	AMEND_KEEP,  /* the Wi-Fi on trial has proved itself */
	AMEND_UNDO,  /* it has not, for the reason in `cause` */
	AMEND_START, /* drops what unit.ini has overtaken, and a trial that a restart cut short */
};

struct amendment {
	enum amendment_kind kind;
	json_t *changes;
	struct error cause;
	const char *unit_path;
	json_t *record; /* the old, and then the new */

	struct unit *unit; /* as a start would now find it */
	bool begins_trial;
	struct error left_out; /* as from configured_lay() */
	struct error failure;  /* empty, or why the disk still has the old record */
};

void amendment_run(struct amendment *amendment);
void amendment_finish(struct amendment *amendment);
