/* The counts of visits, as a file for a spreadsheet. */
#pragma once

#include "web/exchange.h"
#include "web/host.h"

struct wing visits_wing(const struct host *host);
