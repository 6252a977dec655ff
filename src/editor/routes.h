/* What the editor's page asks of its server. */
#pragma once

#include "web/exchange.h"

/* Its data is a struct editor (editor/editor.h). */
struct wing editor_wing(const struct host *host);
