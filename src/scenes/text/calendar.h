/* Times and dates in a language's own words. ICU knows them with no locale on the system; it is
 * large, so it is loaded for the first calendar, and never on the frame loop. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum field { FIELD_TIME, FIELD_DATE, FIELD_WEEKDAY, FIELD_DAY, FIELD_SHORT_DATE, FIELD_COUNT };
enum dial { DIAL_AUTO, DIAL_12, DIAL_24 };

struct calendar;

/* `language` is a tag such as "pt-BR". For NULL, or one that ICU lacks, it is British English. */
struct calendar *calendar_open(const char *language, enum dial dial, bool seconds,
			       struct error *error);
/* Takes NULL. */
void calendar_close(struct calendar *calendar);
bool calendar_lacks_language(const struct calendar *calendar);
/* `local` counts seconds since 1970 on the unit's own clock face. Free with g_free(). */
char *calendar_format(struct calendar *calendar, enum field field, int64_t local);
