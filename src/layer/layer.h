/* Everything on the screen is a layer: a scene, its effects above it, then captions and panels.
 * Layers never see DRM or each other, and move by the time of their ticks alone. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/clock.h"
#include "base/damage.h"
#include "base/event.h"
#include "base/param.h"
#include "gfx/lens.h"

struct buffer;
struct media;
struct worker;

enum tier {
	TIER_FULL,
	TIER_LIGHT, /* smaller targets and cheaper paths; text and pictures stay sharp */
	TIER_PLAIN, /* as light, with no ambient motion; everything stays reachable */
};

struct view {
	int width, height;
	float scale; /* the shorter side over 1080: multiply design sizes by it */
	struct color background;
	bool clear; /* the background is not painted: what is not drawn on shows another picture */
	enum tier tier;
	float detail;       /* 0.5 to 1: the governor's further factor on reduced targets' sides */
	bool reduce_motion; /* no stretch, parallax, sheets or ambient motion; set in TIER_PLAIN */
	float unit;         /* pixels in a design unit (ui/tap.h) of the whole screen */
	int reach; /* what the player offers to press lies below this row, as far as it fits */
	int floor; /* and above this one, which is the height unless a band runs along the bottom */
};

static inline struct rect view_rect(const struct view *view)
{
	return (struct rect){0, 0, view->width, view->height};
}

static inline struct box view_box(const struct view *view)
{
	return box_of(view_rect(view));
}

/* What the show says of all that is drawn. After a change, each layer is configured. */
struct house_style {
	const char *language;      /* "fr" or "pt-BR"; NULL in a show that names none */
	const char *font;          /* a family, or NULL */
	struct color text, accent; /* clear if not given */
	const char *font_source;   /* "show.ini:3: ", to begin a warning about the font */
};

/* What a layer may ask of the player. Changes take effect after the current call returns. */
struct layer_host {
	/* A scene's name, or any other target of a button. */
	void (*go_to)(void *host, const char *scene);
	bool (*has_scene)(void *host, const char *scene);
	/* Changes the number or colour of a live key, until the idle reset. */
	void (*set)(void *host, const struct settings *settings, int index,
		    const struct value *value);
	/* A whole message ("page.md:3: ...") about something that does not stop the scene. */
	void (*warn)(void *host, const char *problem);
	/* Asks for an update(). */
	void (*wake)(void *host);
};

/* Outlives the layer, as does all that it points to. */
struct layer_env {
	struct gfx *gfx;
	struct media *media;
	struct worker *worker; /* shared by all layers, for short jobs such as labels */
	const char *folder;    /* the show's real path */
	const char *title;     /* the show's, or NULL */
	const char *scene;     /* the scene's name */
	const struct house_style *house;
	const struct settings *settings; /* this layer's own; live values change in place */
	/* The whole scene's: the common keys (layer/common.h), its type's, then each effect's. */
	const struct settings *groups;
	int group_count;
	void *principal; /* for a scene's companion: what that scene's create() returned */
	bool in_zone;    /* its caption is then the spot layer's, and a page has no title bar */
	bool show_wide;  /* its zone lies over every scene */
	bool offline;    /* rendering on a virtual clock: no sound, and the same bytes every time */
	/* For check(), or NULL: a copy of the folder that has passed, and shares unchanged files.
	 */
	const char *checked;
	const char *const *languages; /* all of the show's, up to a NULL */
	const struct layer_host *calls;
	void *host;
};

struct tick {
	/* When this frame will be seen. It may start anywhere, a year in included, leaps after a
	 * sleep, and repeats while a layer is `waiting` offline. */
	int64_t now;
	bool shown;   /* false while the scene loads unseen, or the screen is off */
	bool paused;  /* nothing moves, so a layer that is loading may take longer than a frame */
	int64_t wall; /* `now` in nanoseconds since 1970, or 0 while the clock is not known */
	GTimeZone *zone; /* the unit's */
	/* What the caption and buttons covered in the last frame; a scene keeps its own controls
	 * and its last line clear of it. */
	struct box covered;
	struct box controls; /* for the spot layer: those of the scene that it lies on */
	struct box spot; /* for the spot layer: where it is on the screen; a pin's has no size */
	bool over_scene; /* for a backdrop effect: the scene is solid, so it lies on top */
	struct box keep_clear;            /* what an open panel covered in the last frame */
	const struct layer_status *scene; /* for the layers over a scene: what it has just said */
	bool stirred; /* and whether it, or a layer before this one, has just changed */
};

enum layer_state {
	LAYER_READY,
	LAYER_LOADING,  /* nothing to show yet: the scene before stays up */
	LAYER_FINISHED, /* still drawn, and the playlist may move on */
	LAYER_FAILED,
};

/* An opaque picture that the display could show by itself. If it does, draw() is left out. */
struct scanout {
	struct buffer *buffer; /* NULL for none; it must hold until the next update() */
	struct rect place;     /* may overhang the view */
	int turn[4];           /* about the centre: its x = turn[0] x + turn[1] y, and so for y */
};

/* Handed to update() zeroed, with `wake` NEVER. */
struct layer_status {
	enum layer_state state;
	const char *problem; /* with LAYER_FAILED: "show.ini:9: cause", owned by the layer */
	struct damage
		damage;   /* since the last update(); after configure() all is repainted anyway */
	int64_t wake;     /* tick.now for the next frame, or a deadline */
	bool waiting;     /* something due on screen is on its way; offline, time stands still */
	bool wants_pause; /* with LAYER_LOADING: all that is left waits for tick.paused */
	bool hidden;      /* draws nothing at present, and costs nothing */
	bool opaque;      /* draw() sets every pixel, so what is below is skipped */
	bool see_through; /* a scene whose content stands on the background: a page, a cut-out */
	bool busy;        /* a visitor is watching, untouched: holds off the idle reset */
	bool pans;        /* a drag that it takes is no swipe to another scene, even from an edge */
	bool browsed;     /* a visitor is leafing through it, so its duration does not end it */
	/* For a scene that is `paged`: words for what it shows now, or NULL; and that this is page
	 * so many, from 0, of so many. The caption layer draws them. */
	const char *caption;
	int page, pages;
	struct scanout scanout;
	int reduced_width, reduced_height; /* draw() only enlarges a picture of this size */
	struct box keep_clear;
	struct box covers;   /* becomes tick.covered */
	struct box controls; /* the first companion's: becomes tick.controls */
	struct box
		artwork; /* optional: where the whole of a scene's picture lies, cropped or not */
	struct box artwork_seen; /* optional: no more of it shows than lies in this */
	bool raised;             /* for the spot layer: it belongs above all zones */
	size_t holds; /* optional, for a lasting scene: bytes, if more than three textures' worth */
	struct rect extent;  /* optional: draw() changes no pixel outside it */
	struct rect listens; /* optional: gestures that begin outside it are not offered */

	/* Optional: a scene's shaders besides "copy", up to a NULL. Each has a pair (gfx/lens.h)
	 * with every effect's lens if `one_coat` is set, and if not, with the dither. */
	const char *const *shaders;
	bool one_coat;  /* it sets each pixel once with those, and so can be drawn through a lens */
	bool patchwork; /* but from many textures, whose joins a lens that bends would show */
	bool fickle;    /* `one_coat` comes and goes as it plays, so its pairs are wanted ahead */

	/* All that is below comes to draw() as a texture, or is drawn through `lens` in its place.
	 * Either sets every pixel. The rest say what compose/below.h may choose from. */
	bool reads_below;
	const struct lens *lens;
	int reach;         /* how many pixels away it may read */
	bool needs_copy;   /* a scene is never drawn through the lens directly */
	bool smooth_below; /* the copy is filtered linearly */
	bool rough_below;  /* a copy in fewer bits will do */
	bool small_below;  /* rather than that, one of half the width and height */
	bool blends;       /* so will none: draw() then blends over what is there */
	bool everywhere;   /* it repaints the whole view on every frame */
};

/* Whether the layer can be drawn straight through the effect's lens. */
static inline bool layer_pairs_with(const struct layer_status *layer,
				    const struct layer_status *effect)
{
	return effect->lens && !effect->needs_copy && layer->one_coat &&
	       !(layer->patchwork && effect->lens->reach > 0);
}

/* A place to which the arrow keys can bring the keyboard's focus. */
struct focus_stop {
	struct box box;
	bool focused;
	bool tile;         /* one of the scene's own */
	bool keeps_arrows; /* with the focus, it has its own use for them */
};

enum { MOST_COMPANIONS = 2 };

/* The create() and destroy() of a companion whose state is its scene's. */
static inline void *companion_join(const struct layer_env *env)
{
	return env->principal;
}

static inline void companion_leave(void *self G_GNUC_UNUSED)
{
}

struct layer_type {
	const char *name, *summary;
	const struct param *params;
	const char *background; /* optional: a scene's default for the common key */
	const char *extensions; /* optional: files that play as this scene with no show.ini... */
	const char *file_key;   /* ...and the key that then names them */
	const char *demo;       /* optional: a gesture file's text, for the phantom finger */
	const char *
		slow_without; /* optional: left without this key, it is loaded ahead to be cached */
	bool self_contained;  /* it reads no file but those that its keys name */
	bool warm_ahead; /* it needs a pause, so is loaded once, unseen, when the show first rests
			  */
	bool worded;     /* a scene that is made afresh for another language, from its bookmark */
	bool adapts;     /* a scene whose colours suit whatever background it is given */
	bool lasting;    /* a scene that keeps what visitors did to it until the idle reset */
	bool paged;    /* a scene that shows one thing after another, with captions from NAME.txt */
	bool explored; /* a scene whose artwork visitors move and enlarge at will */
	bool backdrop; /* an effect that lies behind a see-through scene */
	/* Optional, for a scene: widgets of its own, such as tools and subtitles, which lie above
	 * its effects. They have its settings, are updated after it, and are destroyed before it.
	 */
	const struct layer_type *companions[MOST_COMPANIONS];

	/* Never blocks and never fails: trouble is reported by update(). */
	void *(*create)(const struct layer_env *env);
	void (*destroy)(void *self);
	/* Before the first update(), and when the view or a live key has changed. May allocate. */
	void (*configure)(void *self, const struct view *view);
	/* Optional. Events go from the top layer down until one returns true. The layer that takes
	 * a DOWN gets the rest of that gesture, and those below it get none. A widget that let the
	 * DOWN pass may still take the UP, and then those below get a CANCEL. */
	bool (*event)(void *self, const struct event *event);
	/* Called at its wake, after an event, a configure() or a call of wake(), when an asset
	 * arrives, and perhaps on any other frame. */
	void (*update)(void *self, const struct tick *tick, struct layer_status *status);
	/* Optional: uploads and off-screen passes. Follows every update(), loading or not, ahead of
	 * all draw() calls, because tiled GPUs pay to switch targets in mid-frame. */
	void (*prepare)(void *self, struct gfx *gfx);
	/* Optional, for an effect with no lens: off-screen passes over what draw() is about to get
	 * as `below`. It is `changed` since the last call, and `moved` in this frame by the layers'
	 * own account, which leaves out mere repaints. */
	void (*study)(void *self, struct gfx *gfx, const struct texture *below, struct rect changed,
		      struct rect moved);
	/* Once for each damaged rectangle, over the background. `below` covers the view, or is
	 * NULL. */
	void (*draw)(const void *self, struct gfx *gfx, const struct texture *below);
	/* For an opaque layer that is more than its scanout: the rest of draw(), for when the
	 * display shows that. */
	void (*draw_around)(const void *self, struct gfx *gfx);
	/* Optional, for an opaque scene that reports sparse damage: in place of draw(), over what
	 * the target last showed. It may leave alone the pixels that are not stale. */
	void (*patch)(const void *self, struct gfx *gfx, struct staleness stale);
	/* Optional, for a widget: gives each of its stops, from 0 until it returns false; and moves
	 * the focus to one of them, or with -1 gives it up. */
	bool (*stop)(const void *self, int index, struct focus_stop *stop);
	void (*focus)(void *self, int index);
	/* Optional, in place of `demo`, where that depends on the keys or the layout: a new text,
	 * or NULL for none. */
	char *(*demonstrate)(const void *self);
	/* Optional: adds members to the object that `ctl status` prints. */
	void (*describe)(const void *self, json_t *status);
	/* Optional, for a scene: where its visitor is, or NULL. The scene that "back" then makes is
	 * handed that, perhaps before its first configure(). */
	GVariant *(*bookmark)(const void *self);
	void (*resume)(void *self, GVariant *bookmark);
	/* Optional, for a scene that is longer than its duration: the bookmark with which its next
	 * turn begins, or NULL. Such a scene also keeps its place through a reload. */
	GVariant *(*sequel)(const void *self);
	/* Optional, for `vitrine check`: warns of faults that playing would only find later. Called
	 * on a scene or spot that has loaded, after every turn of the event loop, until it returns
	 * true. */
	bool (*check)(void *self);
};
