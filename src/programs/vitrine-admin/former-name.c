#include "programs/vitrine-admin/former-name.h"

#include <glib.h>

#include "base/log.h"
#include "base/member.h"
#include "base/record.h"

#define RECORD "former-name.json"
enum { FORMAT = 1 };

char *former_name_recall(void)
{
	json_auto_t *record = record_load(RECORD, &(struct error){0});
	return member_number(record, "format") == FORMAT
		       ? g_strdup(member_text_or_null(record, "name"))
		       : NULL;
}

void former_name_keep(const char *name)
{
	struct error error;
	json_auto_t *stored = record_load(RECORD, &error);
	json_auto_t *record = json_pack("{si ss?}", "format", FORMAT, "name", name);
	if (member_number(stored, "format") > FORMAT)
		log_problem(RECORD " is from a later release, and is left alone");
	else if (!record_save(RECORD, record, &error))
		log_problem("%s", error.text);
}
