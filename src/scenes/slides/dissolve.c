#include "scenes/slides/dissolve.h"

#include "gfx/warmth.h"
#include "scenes/surround.h"

/* Two frames in which nothing moves yet, and each has time to make a draft. */
#define LEAD_IN (25 * MILLISECOND)

void dissolve_finish(struct dissolve *dissolve, struct gfx *gfx)
{
	for (int i = 0; i < 2; i++)
		packed_finish(&dissolve->drafts[i], gfx);
}

void dissolve_configure(struct dissolve *dissolve, struct gfx *gfx, const struct view *view)
{
	dissolve->drafted = false;
	dissolve->program = NULL;
	if (!packed_is_worthwhile(gfx) || view->tier != TIER_LIGHT) {
		dissolve_finish(dissolve, gfx);
		return;
	}
	dissolve->program = program_foresee(gfx, "fade-draft");
	packed_load_dither(gfx, "copy");
}

/* A draft has the background in it. */
static bool suits_drafts(const struct slide *slide, const struct view *view)
{
	return slide->cover.width > 0 && (view_is_grounded(view) || slide_fills(slide));
}

void dissolve_begin(struct dissolve *dissolve, const struct slide_spec *spec,
		    const struct slide *from, const struct slide *to, int64_t now, int64_t length)
{
	dissolve->slides[0] = from;
	dissolve->slides[1] = to;
	dissolve->began = now;
	dissolve->length = spec->view->tier == TIER_PLAIN ? 0 : length;
	dissolve->drafts_made = 0;
	dissolve->drafted = dissolve->program && warmth_is_complete(spec->env->gfx) &&
			    !(from->video && to->video) && suits_drafts(from, spec->view) &&
			    suits_drafts(to, spec->view);
	dissolve_update(dissolve, now);
}

void dissolve_stop(struct dissolve *dissolve)
{
	dissolve->slides[0] = dissolve->slides[1] = NULL;
	dissolve->amount = 0;
}

void dissolve_update(struct dissolve *dissolve, int64_t now)
{
	int64_t passed = now - dissolve->began, lead = dissolve->drafted ? LEAD_IN : 0;
	if (!dissolve_is_running(dissolve) || passed >= dissolve->length) {
		dissolve_stop(dissolve);
		return;
	}
	dissolve->drafts_due = passed > 0 ? 2 : 1;
	dissolve->amount =
		passed > lead ? ease((double)(passed - lead) / (double)(dissolve->length - lead))
			      : 0;
}

static bool draft(struct packed *draft, struct gfx *gfx, const struct slide *slide,
		  const struct view *view)
{
	struct lens dither;
	if (!packed_begin_draft(draft, gfx, view_rect(view), &(struct color){0}, &dither,
				&(struct error){0}))
		return false;
	gfx_target(gfx, &draft->coarse, view_box(view));
	gfx_clear(gfx, view->background);
	lens_hold(gfx, &dither);
	slide_draw(slide, view_box(view), 0, 1);
	lens_hold(gfx, NULL);
	return true;
}

void dissolve_prepare(struct dissolve *dissolve, struct gfx *gfx, const struct view *view)
{
	while (dissolve_is_running(dissolve) && dissolve->drafted &&
	       dissolve->drafts_made < dissolve->drafts_due) {
		int next = dissolve->drafts_made++;
		dissolve->drafted =
			dissolve->slides[next]->video ||
			draft(&dissolve->drafts[next], gfx, dissolve->slides[next], view);
	}
}

void dissolve_draw(const struct dissolve *dissolve, struct gfx *gfx, const struct view *view)
{
	const struct slide *from = dissolve->slides[0], *to = dissolve->slides[1];
	struct box screen = view_box(view), sides[4];
	float amount = dissolve->amount;
	if (amount == 0) {
		slide_draw(from, screen, 0, 1);
	} else if (dissolve->drafted) {
		/* A clip moves, so it is never the one that is drafted. */
		int fainter = from->video || (!to->video && amount < 0.5f);
		slide_draw(dissolve->slides[!fainter], screen, 0, 1);
		gfx_use(gfx, dissolve->program, BLEND_OVER);
		gfx_bind(gfx, "u_texture", &dissolve->drafts[fainter].coarse);
		gfx_set1(gfx, "u_opacity", fainter ? amount : 1 - amount);
		gfx_quad(gfx, screen, BOX_UNIT);
	} else {
		/* Under the new slide the old stays whole, or the background would show through. */
		slide_draw(from, to->cover, 0, 1);
		for (int i = 0, count = surround_sides(screen, to->cover, sides); i < count; i++)
			slide_draw(from, sides[i], 0, 1 - amount);
		slide_draw(to, screen, 0, amount);
	}
}
