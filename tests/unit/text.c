/* A text scene's dates, moments, sizes and motion, with nothing to draw on. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "scenes/text/calendar.h"
#include "scenes/text/moment.h"
#include "scenes/text/reel.h"
#include "text/fonts.h"

static int64_t seconds_of(const char *iso)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, NULL);
	return g_date_time_to_unix(time);
}

static void dates_are_in_each_languages_words(void **unused G_GNUC_UNUSED)
{
	static const struct {
		const char *language;
		enum field field;
		const char *expected;
		enum dial dial;
		bool seconds;
	} cases[] = {
		{"fr", FIELD_DATE, "samedi 2 janvier 2027"},
		{"de", FIELD_DATE, "Samstag, 2. Januar 2027"},
		{"ja", FIELD_DATE, "2027年1月2日土曜日"},
		{"ar-EG", FIELD_DATE, "السبت، ٢ يناير ٢٠٢٧"},
		{"pt-BR", FIELD_DATE, "sábado, 2 de janeiro de 2027"},
		{"en", FIELD_DATE, "Saturday, January 2, 2027"},
		{"ru", FIELD_DAY, "2 января"},
		{"cy", FIELD_WEEKDAY, "Dydd Sadwrn"},
		{NULL, FIELD_SHORT_DATE, "02/01/2027"},
		{NULL, FIELD_TIME, "14:05"},
		{"fi", FIELD_TIME, "14.05"},
		{"ja", FIELD_TIME, "午後2:05", DIAL_12},
		{"en", FIELD_TIME, "14:05:09", DIAL_24, true},
		{"xx", FIELD_DAY, "2 January"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct calendar *calendar = calendar_open(cases[i].language, cases[i].dial,
							  cases[i].seconds, &(struct error){0});
		g_autofree char *text = calendar_format(calendar, cases[i].field,
							seconds_of("2027-01-02T14:05:09Z"));
		assert_string_equal(text, cases[i].expected);
		assert_int_equal(calendar_lacks_language(calendar),
				 !g_strcmp0(cases[i].language, "xx"));
		calendar_close(calendar);
	}
}

static int64_t face_of(GTimeZone *zone, int64_t time, int step)
{
	g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(time);
	g_autoptr(GDateTime) there = g_date_time_to_timezone(utc, zone);
	g_autofree char *face =
		g_date_time_format(there, step == A_DAY ? "%FT00:00:00Z" : "%FT%H:%M:00Z");
	return seconds_of(face);
}

/* Santiago changes its clocks at midnight, and Lord Howe by half an hour. */
static void moments_end_when_the_clocks_face_changes(void **unused G_GNUC_UNUSED)
{
	static const char *const zones[] = {"Europe/Paris", "America/Santiago",
					    "Australia/Lord_Howe"};
	for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
		g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(zones[i]);
		int64_t time = seconds_of("2027-01-01T12:00:00Z");
		int odd_days = 0;
		for (int day = 0; day < 366; day++) {
			struct moment moment = moment_at(time * SECOND, zone, A_DAY);
			int64_t end = moment.ends / SECOND;
			assert_int_equal(moment.local, face_of(zone, time, A_DAY));
			assert_int_equal(moment.local, face_of(zone, end - 1, A_DAY));
			assert_int_equal(moment.coming, face_of(zone, end, A_DAY));
			assert_int_equal(moment.coming, moment.local + A_DAY);
			bool odd = day > 0 && end - time != A_DAY;
			for (int64_t at = time - 1; odd && at < end; at += AN_HOUR / 2) {
				struct moment minute = moment_at(at * SECOND, zone, A_MINUTE);
				assert_int_equal(minute.ends, (at + 1) * SECOND);
				assert_int_equal(minute.local, face_of(zone, at, A_MINUTE));
				assert_int_equal(minute.coming, face_of(zone, at + 1, A_MINUTE));
			}
			odd_days += odd;
			time = end;
		}
		assert_int_equal(odd_days, 2);
	}
}

static struct galley *set(struct fonts *fonts, enum type_form form, const char *text)
{
	struct type_style style = {.separator = "•",
				   .form = form,
				   .weight = 500,
				   .area = {0, 0, 1920, 90},
				   .readable_size = 16};
	g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
	g_autoptr(GPtrArray) lines = g_ptr_array_new();
	for (char **part = parts; *part; part++)
		g_ptr_array_add(lines, *part);
	return galley_create(&(struct type){fonts_context(fonts), &style}, lines, INFINITY);
}

static void a_ribbons_steps_are_equal_at_any_refresh_rate(void **fonts)
{
	struct galley *galley = set(*fonts, FORM_RIBBON, "Round and round");
	static const double rates[] = {30, 50, 59.94, 60, 75};
	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		int64_t start = SECOND * A_DAY * 365, step = llround(180 / rates[i]);
		struct reel reel = {0, start};
		for (int frame = 1; frame < 3000; frame++) {
			int64_t jitter = frame * 7919 % 300 * 1000;
			reel = reel_advance(reel, galley,
					    start + clock_from_seconds(frame / rates[i]) + jitter,
					    1);
			assert_int_equal(reel.distance, frame * step % galley->length);
		}
	}
	galley_destroy(galley);
}

static void a_place_outlives_an_edit_and_a_change_of_form(void **fonts)
{
	struct galley *before = set(*fonts, FORM_RIBBON, "First\nThe second line\nThird");
	struct galley *after = set(*fonts, FORM_RIBBON, "New\n\nFirst!\nThe second line");
	struct galley *pages = set(*fonts, FORM_PAGES, "First\nThe second line\nThird");
	struct galley_place place = galley_place(before, before->length / 2);
	struct galley_place found = galley_place(after, galley_distance(after, place));
	assert_true(place.line == 1 && place.along > 2);
	assert_true(found.line == 2 && found.along == place.along);
	assert_int_equal(galley_piece_at(pages, galley_distance(pages, place)), 1);
	assert_int_equal(galley_distance(after, (struct galley_place){9, 0, 3}), 0);
	galley_destroy(before);
	galley_destroy(after);
	galley_destroy(pages);
}

/* One line, wider than Pango can count. */
static void pages_hold_every_letter_of_the_longest_line(void **fonts)
{
	g_autoptr(GString) text = g_string_new("WWW");
	while (text->len < 24000)
		g_string_append(text, " WWW");
	struct galley *galley = set(*fonts, FORM_PAGES, text->str);
	size_t letters = 0;
	for (guint i = 0; i < galley->glyphs->len; i++) {
		const struct glyph *glyph = &g_array_index(galley->glyphs, struct glyph, i);
		letters += glyph->id == g_array_index(galley->glyphs, struct glyph, 0).id &&
			   glyph->x >= 0 && glyph->x + galley->size < 1920;
	}
	assert_int_equal(letters, (text->len + 1) / 4 * 3);
	galley_destroy(galley);
}

static int set_up(void **fonts)
{
	*fonts = fonts_create(NULL);
	return 0;
}

static int tear_down(void **fonts)
{
	fonts_destroy(*fonts);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dates_are_in_each_languages_words),
		cmocka_unit_test(moments_end_when_the_clocks_face_changes),
		cmocka_unit_test(a_ribbons_steps_are_equal_at_any_refresh_rate),
		cmocka_unit_test(a_place_outlives_an_edit_and_a_change_of_form),
		cmocka_unit_test(pages_hold_every_letter_of_the_longest_line)};
	return cmocka_run_group_tests(tests, set_up, tear_down);
}
