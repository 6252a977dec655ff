/* One page, open in the browser with our scripts in it. */
#pragma once

#include "programs/vitrine-bake/browser.h"
#include "programs/vitrine-bake/loaf.h"

struct tab;

struct tab_spec {
	const char *folder;   /* the show's */
	const char *name;     /* the page's, from there */
	const char *ending;   /* of its address */
	const char *language; /* or NULL */
	struct loaf *loaf;    /* for its size, and what it reads and loses */
};

/* Returns when it has loaded. */
struct tab *tab_open(struct browser *browser, const struct tab_spec *spec, struct error *error);
void tab_close(struct tab *tab);

/* The value of the expression, once its promise is kept. */
json_t *tab_evaluate(struct tab *tab, const char *expression, struct error *error);
/* Waits for the files that are on their way. Returns whether there were any since it last did. */
bool tab_wait_for_files(struct tab *tab);
/* RGBA of the loaf's size. Free it with g_free(). */
uint8_t *tab_picture(struct tab *tab, struct error *error);
