#include "backend/cec/report.h"

#include "backend/cec/adapter.h"
#include "base/clock.h"

#define PROBE_NAME "Vitrine doctor"
#define CLAIM_PATIENCE (2 * SECOND)

const char *tv_power_name(enum tv_power power)
{
	static const char *const names[] = {[TV_UNKNOWN] = "unknown",
					    [TV_NO_CABLE] = "no cable",
					    [TV_NO_ANSWER] = "no answer",
					    [TV_STANDBY] = "standby",
					    [TV_ON] = "on"};
	return names[power];
}

json_t *tv_report_describe(const struct tv_report *report)
{
	if (!report->device[0])
		return json_null();
	g_autofree char *device = g_utf8_make_valid(report->device, -1);
	return json_pack("{ss ss}", "device", device, "power", tv_power_name(report->power));
}

/* The kernel gives an answer only to the file that asked, so a player never hears of this. */
static enum tv_power ask(const struct adapter *adapter)
{
	bool borrowed = adapter_is_free(adapter);
	if (borrowed)
		adapter_claim(adapter, PROBE_NAME);
	struct cec_place place = adapter_place(adapter);
	for (int64_t limit = clock_now() + CLAIM_PATIENCE;
	     cec_place_is_pending(place) && clock_now() < limit; place = adapter_place(adapter))
		g_usleep(G_USEC_PER_SEC / 20);
	struct cec_msg question = cec_power_question(place);
	adapter_send(adapter, &question);
	if (borrowed)
		adapter_release(adapter, PROBE_NAME);
	return adapter_judge(adapter, cec_answer_power(cec_read_answer(&question), place));
}

struct tv_report tv_probe(const char *device, const char *output)
{
	struct tv_report best = {0};
	g_autoptr(GPtrArray) paths = adapter_list(device);
	for (unsigned i = 0; i < paths->len; i++) {
		struct adapter adapter;
		if (!adapter_open(&adapter, paths->pdata[i], true, &best.problem))
			continue;
		bool ours = device || (adapter_may_serve(&adapter, output) &&
				       (output || !adapter_is_passed_over(&adapter)));
		enum tv_power power = ours ? ask(&adapter) : TV_UNKNOWN;
		if (power > best.power) {
			best.power = power;
			g_strlcpy(best.device, adapter.path, sizeof best.device);
		}
		adapter_close(&adapter);
	}
	if (best.device[0])
		best.problem.text[0] = '\0';
	return best;
}
