/* Any text as a shader: the estimate of its work ends, whether or not it would compile. */
#include "fuzz.h"
#include "gfx/glsl/work.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autofree char *text = fuzz_text(bytes, size);
	struct glsl_work work = glsl_work_of(text);
	for (int kind = 0; kind < GLSL_KINDS; kind++)
		assert(work.count[kind] >= 0);
	return 0;
}
