/* A CSV or TSV file, read as a board, handed over, laid out and drawn. The first byte picks the
 * format and the screen. */
#include "programs/vitrine-page/board.h"
#include "layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	if (size == 0)
		return 0;

	struct error error = {""};
	g_autoptr(GByteArray) flat = board_flatten((const char *)bytes + 1, size - 1,
						   bytes[0] & 1 ? FORMAT_TSV : FORMAT_CSV, &error);
	if (!flat) {
		fuzz_expect_cause(&error);
		return 0;
	}

	struct document *document = flat_read(flat->data, flat->len, "board");

	assert(document);
	fuzz_lay_out(document, bytes[0] >> 1);
	return 0;
}
