/* What the page helper returns. If it is taken, it can be laid out and drawn. */
#include "layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct document *document = flat_read(bytes, size, "page");

	if (document)
		fuzz_lay_out(document, size);
	return 0;
}
