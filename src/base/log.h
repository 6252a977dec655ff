/* One line on standard error. Control characters are masked; each call site is rate-limited. */
#pragma once

void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_problem(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Nothing more is written. */
void log_silence(void);
