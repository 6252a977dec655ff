/* One table of keys drives parsing, checks, the live panel, the admin page and the manual. */
#pragma once

#include <stddef.h>

#include "base/color.h"
#include "base/error.h"
#include "base/geometry.h"

enum param_type {
	PARAM_NUMBER,   /* value.number, from min to max */
	PARAM_INTEGER,  /* the same, whole */
	PARAM_DURATION, /* value.number in seconds: 30, 30s, 1m30s */
	PARAM_RATIO,    /* value.number: 16:9, 1.5, or "free" for 0 */
	PARAM_FLAG,     /* value.number is 0 or 1 */
	PARAM_CHOICE,   /* value.number is the index in `choices` */
	PARAM_COLOR,    /* value.color */
	PARAM_BOX,      /* value.box: x, y, width, height as fractions */
	PARAM_SPOT,     /* the same, or x and y alone, which leave it no size */
	PARAM_TEXT,     /* value.text */
	/* value.path is absolute, exists and lies inside the show. With `choices`, one of those
	 * words is taken instead: then value.path is NULL and value.number its index. */
	PARAM_FILE,
};

enum param_flags {
	PARAM_LIVE = 1 << 0,      /* a change calls configure(); without it the scene is rebuilt */
	PARAM_PANEL = 1 << 1,     /* live, and offered to visitors on the control panel */
	PARAM_REQUIRED = 1 << 2,  /* must be given */
	PARAM_REPEATS = 1 << 3,   /* may be given several times; see value.next */
	PARAM_SECRET = 1 << 4,    /* never quoted in a message */
	PARAM_INHERITED = 1 << 5, /* left out, it is the key of the same name in [show], if given */
	PARAM_WORDS = 1 << 6,     /* visitors read it, so `check` expects it in each language */
	PARAM_OR_FOLDER = 1 << 7, /* a PARAM_FILE that may name a folder */
	PARAM_TARGET = 1 << 8,    /* a scene's own PARAM_TEXT that leads where a button can */
	PARAM_UNIVERSAL = 1 << 9, /* a key of [show] that is the same in every language */
};

struct settings;

/* Tables are indexed by an enum and end with an entry that has no name. */
struct param {
	const char *name;
	enum param_type type;
	const char *initial; /* as a user would write it; NULL leaves the value zeroed */
	const char *help;    /* one sentence for the manual */
	unsigned flags;
	double min, max;
	const char *const *choices;                      /* ends with NULL */
	bool (*check)(const char *text, struct error *); /* optional: the syntax of a PARAM_TEXT */
	const char *label;                               /* optional: its name on the panel */
	bool (*applies)(const struct settings *);        /* optional: false greys it on the panel */
};

#define PARAM_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* In the order of enum fit. */
#define PARAM_FIT_CHOICES PARAM_CHOICES("cover", "contain", "auto")
#define PARAM_FIT \
	{ \
		"fit", PARAM_CHOICE, "auto", \
			"Fill the screen or show the whole picture; auto fills it if that loses at most a sixth.", \
			PARAM_INHERITED, .choices = PARAM_FIT_CHOICES \
	}

struct value {
	bool given; /* by the user, not by default */
	int line;   /* 0 if it did not come from a file */
	double number;
	struct color color;
	struct box box;
	char *text; /* as written, for PARAM_TEXT, PARAM_FILE and PARAM_RATIO; else NULL */
	char *path;
	struct value *next;
	bool is_live;           /* it comes from a live change, for which no file is to blame */
	struct value *in_force; /* see settings_decide() */
};

static inline const struct value *value_in_force(const struct value *value)
{
	return value->in_force ?: value;
}

/* The values of one table. */
struct settings {
	const char *name; /* the section, or the effect; NULL for a scene's own keys */
	const struct param *params;
	struct value *values;
	int count;
	const char *file; /* for messages; NULL if no file holds them */
	int line;         /* of the section */
};

/* What the key takes, to follow "must be": "a number from 0 to 1". */
void param_describe(const struct param *param, char *text, size_t size);

void settings_init(struct settings *settings, const char *name, const struct param *params);
void settings_finish(struct settings *settings);
/* The key's index, or -1. Letter case, and "_" for "-", do not matter. */
int settings_find(const struct settings *settings, const char *key);
/* Changes nothing on failure. `folder` is the show's; a `line` of 0 replaces a repeated key. */
bool settings_parse(struct settings *settings, int index, const char *text, const char *folder,
		    int line, struct error *error);
/* Whether they say the same, wherever they were written. Files are told by their names alone. */
bool value_equal(const struct value *a, const struct value *b);
/* Where a layer has the last word on a number or a colour, it tells controls what to show. */
void settings_decide(const struct settings *settings, int index, struct value in_force);
/* Writes the value in force as settings_parse() reads it. */
void settings_format(const struct settings *settings, int index, char *text, size_t size);
#define BLAME_LIVE "the live change to "
/* Sets `error` to "show.ini:9: " and the cause, for the line that gave this key; or to BLAME_LIVE
 * and the key. Returns false. */
bool settings_blame(const struct settings *settings, int index, struct error *error,
		    const char *format, ...) __attribute__((format(printf, 4, 5)));
