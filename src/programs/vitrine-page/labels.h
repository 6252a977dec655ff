/* The words under a linked picture lead where it does, however the page puts them there. */
#pragma once

#include "text/document.h"

void labels_link(struct document *document);
