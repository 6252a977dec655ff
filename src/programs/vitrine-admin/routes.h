/* What the admin page and scripts ask of the player. */
#pragma once

#include "web/exchange.h"

/* It lasts as long as the process. */
struct wing routes_create(const struct host *host);
