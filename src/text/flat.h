/* What passes between the player and vitrine-page: a request, and a document as flat bytes. */
#pragma once

#include <stdint.h>

#include "text/document.h"

enum { MAX_FLAT_BYTES = 32 << 20, MAX_PAGE_SHEETS = 7 };

enum page_format { FORMAT_HTML, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_TSV };

/* A refusal that concerns one line starts with its number: "3: ...". */
struct page_request {
	uint8_t part;   /* enum document_part */
	uint8_t format; /* enum page_format */
	/* For each file after the page's own: which of its REFERENCE_SHEETs that is, from 0. */
	uint8_t sheets[MAX_PAGE_SHEETS];
};

GByteArray *flat_write(const struct document *document);
/* A finished document, or NULL unless the bytes keep every rule that layouts rely on. */
struct document *flat_read(const void *bytes, size_t size, const char *name);
