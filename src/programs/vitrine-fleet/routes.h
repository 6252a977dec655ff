/* What the fleet page asks for. */
#pragma once

#include "programs/vitrine-fleet/fleet.h"
#include "web/exchange.h"

struct wing routes_create(struct fleet *fleet);
