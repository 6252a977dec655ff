#pragma once

enum blend {
	BLEND_NONE,
	BLEND_OVER, /* premultiplied */
	BLEND_ADD,
};
