/* The keys of the slides scene. */
#pragma once

enum { KEY_SLIDES, KEY_EACH, KEY_ORDER, KEY_FIT, KEY_FADE, KEY_LOOP, KEY_INDICATOR, KEY_VOLUME };

enum order { ORDER_NAME, ORDER_DATE, ORDER_SHUFFLE };
