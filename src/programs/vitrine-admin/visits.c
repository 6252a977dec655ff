#include "programs/vitrine-admin/visits.h"

#include "base/member.h"
#include "control/verbs.h"

static struct answer serve_csv(struct exchange *exchange)
{
	const char *month = exchange_query(exchange, "month");
	bool totals = g_str_has_suffix(exchange->route->path, "totals.csv");
	json_auto_t *request = json_pack("{ss so*}", "verb", verbs[VERB_VISITS].name, "argument",
					 month && *month ? message_string(month) : NULL);
	json_auto_t *reply = host_command(exchange->data, request);
	const char *csv = member_text_or_null(reply, totals ? "totals" : "result");
	if (!csv)
		return answer_reply(json_incref(reply));
	/* Excel reads UTF-8 only after a BOM, which scripts are spared where it makes no odds. */
	g_autofree char *file = g_strconcat(g_str_is_ascii(csv) ? "" : "\xef\xbb\xbf", csv, NULL);
	struct answer answer = answer_bytes("text/csv; charset=utf-8", file, strlen(file));
	MHD_add_response_header(answer.response, "Content-Disposition", "attachment");
	return answer;
}

struct wing visits_wing(const struct host *host)
{
	static const struct route table[] = {
		{"GET", "/api/visits.csv", serve_csv},
		{"GET", "/api/visit-totals.csv", serve_csv},
		{0},
	};
	return (struct wing){table, (void *)host};
}
