/* What the real driver was given, and what it made of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct witnessed {
	int64_t jobs; /* on vc4 only */
	int64_t vertices, upload_bytes;
	int64_t compiles;      /* programs linked, and variants compiled */
	int64_t late_compiles; /* those of them that were not for an unseen draw of one pixel */
};

/* Of the calling thread, since it last asked. */
struct witnessed witness_take(void);
/* The compiler's count for each pixel, in the longest variant for such a draw. */
int witness_instructions(const char *shader, bool blend);
/* And for each vertex: of its shader and of that one's twin for binning, together. One of a
 * triangle that is culled gets no further than the twin. */
int witness_vertex_instructions(const char *shader, bool culled);
/* As if no context had been made. */
void witness_forget(void);

/* For shim-gaps.c: what vc4 hands to the kernel. */
void witness_job(void);
void witness_vc4_code(const uint64_t *code, int length);
