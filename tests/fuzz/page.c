/* A page, parsed, handed over, laid out and drawn. The first byte picks the format and the screen.
 * Whatever the helper's code makes, the player's must take. */
#include <setjmp.h>
#include <signal.h>

#include "layout.h"
#include "programs/vitrine-page/reader.h"

/* Where the helper would end a process, the fuzzer has to go on. */
static sigjmp_buf stopped;

static void on_abort(int number G_GNUC_UNUSED)
{
	siglongjmp(stopped, 1);
}

static void give_up(const char *cause G_GNUC_UNUSED)
{
	siglongjmp(stopped, 1);
}

static bool parse(struct markup *markup)
{
	static struct sigaction fuzzers;

	sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, &fuzzers);
	if (sigsetjmp(stopped, true)) {
		sigaction(SIGABRT, &fuzzers, NULL);
		return false;
	}
	markup_parse(markup, give_up);
	sigaction(SIGABRT, &fuzzers, NULL);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	if (size == 0)
		return 0;

	g_autofree char *text = fuzz_text(bytes + 1, size - 1);
	struct error error = {"the parser was stopped"};
	struct markup *markup =
		markup_create(text, strlen(text), !(bytes[0] & 1), bytes[0] & 8, &error);
	enum document_part part = (bytes[0] & 0xc0) == 0xc0 ? DOCUMENT_HEADER : DOCUMENT_PAGE;
	g_autoptr(GByteArray) flat =
		markup && parse(markup) ? reader_flatten(markup, part, &(struct sheet){0}, &error)
					: NULL;

	markup_destroy(markup);
	if (!flat) {
		fuzz_expect_cause(&error);
		return 0;
	}

	struct document *document = flat_read(flat->data, flat->len, "page");

	assert(document);
	fuzz_lay_out(document, bytes[0] >> 1);
	return 0;
}
