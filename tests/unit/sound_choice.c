/* Which card is chosen, on the lists that boards give. Cards are numbered from 90, so that no real
 * one is asked for its ELD. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

#include "sound/choice.h"

#define JACK "90 [Headphones     ]: bcm2835_headpho - bcm2835 Headphones\n    bcm2835 Headphones\n"
#define PI3 JACK "91 [vc4hdmi        ]: vc4-hdmi - vc4-hdmi\n    vc4-hdmi\n"
#define PI5 \
	"91 [vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n    vc4-hdmi-0\n" \
	"92 [vc4hdmi1       ]: vc4-hdmi - vc4-hdmi-1\n    vc4-hdmi-1\n"
#define PI4 JACK PI5
#define WEBCAM "93 [C920           ]: USB-Audio - HD Pro Webcam C920\n    at usb-1.2\n"
#define DONGLE "94 [Device         ]: USB-Audio - USB Audio Device\n    at usb-1.3\n"
#define PC "95 [PCH            ]: HDA-Intel - HDA Intel PCH\n    HDA Intel PCH at 0xdf240000\n"

static const char devices[] = "90-00: bcm2835 Headphones : bcm2835 Headphones : playback 8\n"
			      "91-00: MAI PCM i2s-hifi-0 : MAI PCM i2s-hifi-0 : playback 1\n"
			      "92-00: MAI PCM i2s-hifi-0 : MAI PCM i2s-hifi-0 : playback 1\n"
			      "93-00: USB Audio : USB Audio : capture 1\n"
			      "94-00: USB Audio : USB Audio : playback 1 : capture 1\n"
			      "95-00: ALC892 Analog : ALC892 Analog : playback 1 : capture 1\n"
			      "95-01: ALC892 Digital : ALC892 Digital : playback 1\n"
			      "95-03: HDMI 0 : HDMI 0 : playback 1\n"
			      "95-07: HDMI 1 : HDMI 1 : playback 1\n";

static const uint8_t television[256] = {[8] = 0x4c, 0x2d, 1, 2, [128] = 2, 3, 4, 0x40};
static const uint8_t monitor[256] = {[8] = 0x10, 0xac, 3, 4, [128] = 2, 3, 7, 0, 0x42, 0x21, 0x22};

static struct sound_choice choose(const char *cards, const char *board, const char *wanted,
				  const char *connector, const uint8_t *edid)
{
	struct outlets outlets;
	outlets_parse(&outlets, cards, devices, board);
	const struct sink sink = sink_parse(connector, edid, sizeof television);
	return sound_choose_among(&outlets, wanted, &sink);
}

static void each_board_gets_the_card_that_can_be_heard(void **state G_GNUC_UNUSED)
{
	static const char zero[] = "Raspberry Pi Zero 2 W Rev 1.0";
	static const struct {
		const char *cards, *board, *wanted, *connector;
		const uint8_t *edid;
		const char *card;
	} cases[] = {
		{PI3, "", "auto", "HDMI-A-1", television, "vc4hdmi"},
		{PI4 DONGLE, "", "auto", "HDMI-A-1", television, "vc4hdmi0"},
		{PI4 DONGLE, "", "auto", "HDMI-A-2", television, "vc4hdmi1"},
		{PI4 WEBCAM, "", "auto", "HDMI-A-2", monitor, "Headphones"},
		{PI4 WEBCAM DONGLE, "", "auto", "HDMI-A-2", monitor, "Device"},
		{PI4, "", "auto", "DSI-1", NULL, "Headphones"},
		{PI5, "", "auto", "HDMI-A-2", monitor, "vc4hdmi1"},
		{PI3, zero, "auto", "HDMI-A-1", monitor, "vc4hdmi"},
		{PI3 DONGLE, zero, "auto", "HDMI-A-1", monitor, "Device"},
		{JACK, zero, "auto", "DPI-1", NULL, "Headphones"},
		{PI4 DONGLE, "", "HDMI", "HDMI-A-2", monitor, "vc4hdmi1"},
		{PI4 DONGLE, "", "jack", "HDMI-A-1", television, "Headphones"},
		{PI4 WEBCAM DONGLE, "", "usb", "HDMI-A-1", television, "Device"},
		{PI4 DONGLE, "", "usb audio device", "HDMI-A-1", television, "Device"},
		{PI4, "", "vc4hdmi1", "HDMI-A-1", television, "vc4hdmi1"},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct sound_choice choice = choose(cases[i].cards, cases[i].board, cases[i].wanted,
						    cases[i].connector, cases[i].edid);
		g_autofree char *device = g_strconcat("sysdefault:CARD=", cases[i].card, NULL);
		if (strcmp(choice.card, cases[i].card) != 0 || strcmp(choice.device, device) != 0)
			fail_msg("case %zu: %s, through %s", i, choice.card, choice.device);
	}
}

static void a_pc_plays_through_the_port_whose_eld_is_the_screens(void **state G_GNUC_UNUSED)
{
	struct outlets outlets;
	outlets_parse(&outlets, PC, devices, "");
	assert_int_equal(outlets.count, 3);
	struct sink sink = sink_parse("DP-2", television, sizeof television);
	outlets.all[2].screen = sink.screen;
	for (uint32_t other = 0; other < 2; other++) {
		outlets.all[1].screen = other;
		assert_string_equal(sound_choose_among(&outlets, "auto", &sink).device,
				    "hdmi:CARD=PCH,DEV=1");
	}
	outlets.all[1].screen = 0;
	sink = sink_parse("eDP-1", NULL, 0);
	assert_string_equal(sound_choose_among(&outlets, "auto", &sink).device,
			    "sysdefault:CARD=PCH");
	assert_string_equal(sound_choose_among(&outlets, "hdmi", &sink).device,
			    "hdmi:CARD=PCH,DEV=1");
}

static void a_screen_has_sound_by_its_flag_or_its_formats(void **state G_GNUC_UNUSED)
{
	const uint8_t formats[256] = {[128] = 2, 3, 10, 0, 0x41, 16, 0x23, 9, 7, 7};
	assert_true(sink_parse("HDMI-A-1", formats, 256).has_sound);
	assert_false(sink_parse("HDMI-A-1", television, 255).has_sound);
	assert_false(sink_parse("HDMI-A-1", television, 0).has_sound);
	assert_false(sink_parse("VGA-1", television, 256).has_sound);
}

static void a_missing_card_names_those_that_are_there(void **state G_GNUC_UNUSED)
{
	struct sound_choice choice = choose(PI3 WEBCAM PC, "", "usb", "HDMI-A-1", television);
	assert_string_equal(choice.device, "");
	assert_non_null(strstr(choice.problem.text, "(found: Headphones, vc4hdmi, PCH)"));
	choice = choose("--- no soundcards ---\n", "", "auto", "HDMI-A-1", television);
	assert_string_equal(choice.card, "");
	assert_string_equal(choice.problem.text, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_board_gets_the_card_that_can_be_heard),
		cmocka_unit_test(a_pc_plays_through_the_port_whose_eld_is_the_screens),
		cmocka_unit_test(a_screen_has_sound_by_its_flag_or_its_formats),
		cmocka_unit_test(a_missing_card_names_those_that_are_there),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
