#include "doctor/report.h"

#include "base/member.h"
#include "doctor/judges.h"

enum { WIDTH = 78, INDENT = 21 };

static const char *const verdict_names[] = {"ok", "unknown", "warning", "fault"};

json_t *report_create(json_t *facts)
{
	static const struct {
		const char *name;
		judge *judge;
		const char *only_with;
	} lines[] = {
		{"board", judge_board},     {"player", judge_player},
		{"mode", judge_mode},       {"renderer", judge_renderer},
		{"clocks", judge_clocks},   {"throttling", judge_throttling},
		{"planes", judge_planes},   {"decoder", judge_decoder},
		{"sound", judge_sound},     {"cec", judge_cec},
		{"touch", judge_touch},     {"clock", judge_clock},
		{"network", judge_network}, {"speed", judge_speed, "bench"},
	};
	json_t *checks = json_array();
	enum verdict worst = VERDICT_OK;
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		if (lines[i].only_with && !json_object_get(facts, lines[i].only_with))
			continue;
		g_autoptr(GString) finding = g_string_new(NULL);
		g_autoptr(GString) advice = g_string_new(NULL);
		struct check check = {VERDICT_OK, finding, advice};
		lines[i].judge(&check, facts);
		json_array_append_new(checks,
				      json_pack("{ss ss ss ss}", "name", lines[i].name, "verdict",
						verdict_names[check.verdict], "finding",
						finding->str, "advice", advice->str));
		if (check.verdict != VERDICT_UNKNOWN)
			worst = MAX(worst, check.verdict);
	}
	return json_pack("{ss ss so sO}", "version", VITRINE_VERSION, "verdict",
			 verdict_names[worst], "checks", checks, "facts", facts);
}

enum verdict report_verdict(const json_t *report)
{
	enum verdict verdict = VERDICT_FAULT;
	while (verdict && !g_str_equal(verdict_names[verdict], member_text(report, "verdict")))
		verdict--;
	return verdict;
}

/* From `indent`, where the line already stands. Devices name themselves, so no control character
 * is passed on. */
static void print_wrapped(FILE *file, int indent, const char *text)
{
	g_auto(GStrv) words = g_regex_split_simple("[ \\p{Cc}]+", text, 0, 0);
	int column = indent;
	for (char **word = words; *word; word++) {
		int length = (int)g_utf8_strlen(*word, -1);
		if (column > indent && column + 1 + length > WIDTH)
			column = fprintf(file, "\n%*s", indent, "") - 1;
		fprintf(file, "%s%s", column > indent ? " " : "", *word);
		column += (column > indent) + length;
	}
	fputc('\n', file);
}

static void print_rates(FILE *file, const json_t *scenes)
{
	size_t i;
	const json_t *scene;
	fprintf(file, "\n%-10s %12s %12s %8s %8s %15s\n", "scene", "measured fps", "modelled fps",
		"CPU ms", "99% ms", "modelled GPU ms");
	json_array_foreach (scenes, i, scene) {
		char rate[16] = "-", time[16] = "-";
		if (json_object_get(scene, "modelled_fps")) {
			snprintf(rate, sizeof rate, "%.1f", member_number(scene, "modelled_fps"));
			snprintf(time, sizeof time, "%.2f",
				 member_number(scene, "modelled_gpu_ms"));
		}
		fprintf(file, "%-10s %12.1f %12s %8.2f %8.2f %15s\n", member_text(scene, "name"),
			member_number(scene, "fps"), rate, member_number(scene, "cpu_ms_per_frame"),
			member_number(scene, "p99_ms"), time);
	}
}

void report_print(const json_t *report, FILE *file)
{
	static const char *const summaries[] = {[VERDICT_OK] = "nothing was found wrong",
						[VERDICT_WARNING] = "there are warnings",
						[VERDICT_FAULT] = "there are faults"};
	size_t i;
	const json_t *check;
	fprintf(file, "Vitrine %s doctor: %s\n\n", member_text(report, "version"),
		summaries[report_verdict(report)]);
	json_array_foreach (json_object_get(report, "checks"), i, check) {
		const char *verdict = member_text(check, "verdict");
		g_autofree char *loud = g_ascii_strup(verdict, -1);
		bool is_bad = g_str_equal(verdict, "warning") || g_str_equal(verdict, "fault");
		fprintf(file, "%-11s %-8s ", member_text(check, "name"), is_bad ? loud : verdict);
		print_wrapped(file, INDENT, member_text(check, "finding"));
		if (*member_text(check, "advice")) {
			fprintf(file, "%*s-> ", INDENT, "");
			print_wrapped(file, INDENT + 3, member_text(check, "advice"));
		}
	}
	const json_t *bench = json_object_get(json_object_get(report, "facts"), "bench");
	if (json_array_size(json_object_get(bench, "scenes")))
		print_rates(file, json_object_get(bench, "scenes"));
}
