/* What the editor's page asks of its server. */
#pragma once

#include "web/exchange.h"

/* It lasts as long as the process, and costs nothing until it is asked. */
struct wing editor_wing(const struct host *host);
