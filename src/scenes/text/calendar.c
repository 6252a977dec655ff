#include "scenes/text/calendar.h"

#include <dlfcn.h>
#include <glib.h>
#include <unicode/udat.h>
#include <unicode/udatpg.h>
#include <unicode/ures.h>

/* board/debian/rules finds the package to depend on from this name. */
#define LIBRARY "libicui18n.so." U_ICU_VERSION_SHORT
#define PLAIN_LANGUAGE "en-GB"
#define FUNCTIONS(X) \
	X(udatpg_open) \
	X(udatpg_close) \
	X(udatpg_getBestPattern) \
	X(udat_open) \
	X(udat_close) \
	X(udat_format) \
	X(ures_open) \
	X(ures_close)
#define DECLARE(name) typeof(name) *(name);
#define FIND(name) icu.name = dlsym(library, G_STRINGIFY(name));

enum { LONGEST = 256 };

static struct {
	FUNCTIONS(DECLARE)
} icu;

struct calendar {
	UDateFormat *formats[FIELD_COUNT];
	bool lacks_language;
};

/* Gives the cause of a failure, or NULL. */
static void *load_library(void *unused G_GNUC_UNUSED)
{
	void *library = dlopen(LIBRARY, RTLD_LAZY);
	if (!library)
		return g_strdup(dlerror());
	FUNCTIONS(FIND)
	return NULL;
}

static UDateFormat *open_format(UDateTimePatternGenerator *patterns, const char *language,
				const UChar *skeleton, UErrorCode *status)
{
	UChar pattern[LONGEST];
	int length = icu.udatpg_getBestPattern(patterns, skeleton, -1, pattern, LONGEST, status);
	return icu.udat_open(UDAT_PATTERN, UDAT_PATTERN, language, u"UTC", -1, pattern, length,
			     status);
}

struct calendar *calendar_open(const char *language, enum dial dial, bool seconds,
			       struct error *error)
{
	static GOnce once = G_ONCE_INIT;
	const char *failure = g_once(&once, load_library, NULL);
	if (failure) {
		error_set(error, "a time or date needs the ICU library: %s", failure);
		return NULL;
	}

	static const UChar *const times[][2] = {[DIAL_AUTO] = {u"jm", u"jms"},
						[DIAL_12] = {u"hm", u"hms"},
						[DIAL_24] = {u"Hm", u"Hms"}};
	const UChar *skeletons[] = {[FIELD_TIME] = times[dial][seconds],
				    [FIELD_DATE] = u"yMMMMEEEEd",
				    [FIELD_WEEKDAY] = u"EEEE",
				    [FIELD_DAY] = u"MMMMd",
				    [FIELD_SHORT_DATE] = u"yMd"};
	struct calendar *calendar = g_new0(struct calendar, 1);
	UErrorCode status = U_ZERO_ERROR;
	if (language) {
		icu.ures_close(icu.ures_open(NULL, language, &status));
		calendar->lacks_language = U_FAILURE(status) || status == U_USING_DEFAULT_WARNING;
	}
	if (!language || calendar->lacks_language)
		language = PLAIN_LANGUAGE;
	status = U_ZERO_ERROR;
	UDateTimePatternGenerator *patterns = icu.udatpg_open(language, &status);
	for (int field = 0; field < FIELD_COUNT && U_SUCCESS(status); field++)
		calendar->formats[field] =
			open_format(patterns, language, skeletons[field], &status);
	icu.udatpg_close(patterns);
	if (U_SUCCESS(status))
		return calendar;
	calendar_close(calendar);
	error_set(error, "ICU cannot write dates in \"%.80s\" (its error %d)", language, status);
	return NULL;
}

void calendar_close(struct calendar *calendar)
{
	for (int field = 0; calendar && field < FIELD_COUNT; field++)
		icu.udat_close(calendar->formats[field]);
	g_free(calendar);
}

bool calendar_lacks_language(const struct calendar *calendar)
{
	return calendar->lacks_language;
}

char *calendar_format(struct calendar *calendar, enum field field, int64_t local)
{
	UChar text[LONGEST];
	UErrorCode status = U_ZERO_ERROR;
	int length = icu.udat_format(calendar->formats[field], (UDate)local * 1000, text, LONGEST,
				     NULL, &status);
	if (U_FAILURE(status))
		return g_strdup("");
	/* "PM" stays on its number's line. */
	for (int i = 0; field == FIELD_TIME && i < length; i++)
		text[i] = text[i] == ' ' ? u'\u00a0' : text[i];
	return g_utf16_to_utf8(text, length, NULL, NULL, NULL);
}
