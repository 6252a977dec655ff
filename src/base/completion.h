/* Whom to tell, once, how something that takes time has ended. */
#pragma once

struct completion {
	void (*done)(void *data, const char *failure); /* optional; `failure` is NULL for success */
	void *data;
};

static inline void complete(struct completion completion, const char *failure)
{
	if (completion.done)
		completion.done(completion.data, failure);
}
