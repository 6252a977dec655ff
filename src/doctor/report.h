/* The facts, judged: {version, verdict, checks: [{name, verdict, finding, advice}], facts}. */
#pragma once

#include <stdio.h>

#include "doctor/check.h"

json_t *report_create(json_t *facts);
/* The worst of its checks'. */
enum verdict report_verdict(const json_t *report);
/* As plain lines of 78 columns. */
void report_print(const json_t *report, FILE *file);
