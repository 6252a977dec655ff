#include "ui/lettering.h"

#include "process/worker.h"
#include "text/fonts.h"

/* Freed by way of the worker, and so after all of its orders. */
struct lettering {
	const struct layer_env *env;
	GPtrArray *orders; /* the oldest first */
	enum lettering_state state;
	bool has_ordered;
	char *folder;
	/* The worker's. */
	struct fonts *fonts;
	const char *found_font;
};

struct order {
	struct lettering *lettering;
	char *text;
	struct label_style style;
	struct label label; /* the worker's until `done` */
	bool lacks_font;    /* as is this */
	bool done, wanted, shown;
	_Atomic bool dropped;
};

struct lettering *lettering_create(const struct layer_env *env)
{
	struct lettering *lettering = g_new(struct lettering, 1);

	*lettering = (struct lettering){env, g_ptr_array_new(), .folder = g_strdup(env->folder)};
	return lettering;
}

/* Only one that has been uploaded needs `gfx`. */
static void order_destroy(struct order *order, struct gfx *gfx)
{
	label_finish(&order->label, gfx);
	g_free(order->text);
	g_free(order);
}

static void drop(struct order *order, struct gfx *gfx)
{
	order->dropped = true;
	if (order->done)
		order_destroy(order, gfx);
}

static void close_fonts(void *data)
{
	fonts_destroy(((struct lettering *)data)->fonts);
}

static void release(void *data)
{
	struct lettering *lettering = data;

	g_ptr_array_unref(lettering->orders);
	g_free(lettering->folder);
	g_free(lettering);
}

void lettering_destroy(struct lettering *lettering)
{
	for (guint i = 0; i < lettering->orders->len; i++)
		drop(lettering->orders->pdata[i], lettering->env->gfx);
	if (lettering->has_ordered)
		worker_run(lettering->env->worker, close_fonts, release, lettering);
	else
		release(lettering);
}

static void rasterise(void *data)
{
	struct order *order = data;
	struct lettering *lettering = order->lettering;
	const char *font = order->style.font;

	if (order->dropped)
		return;
	if (!lettering->fonts)
		lettering->fonts = fonts_create_shared(lettering->folder);
	if (font && font != lettering->found_font && fonts_has_family(lettering->fonts, font))
		lettering->found_font = font;
	order->lacks_font = font && font != lettering->found_font;
	label_init(&order->label, lettering->fonts, order->text, &order->style);
}

static void after_rasterising(void *data)
{
	struct order *order = data;
	const struct layer_env *env = order->lettering->env;

	order->done = true;
	if (order->dropped) {
		order_destroy(order, NULL);
		return;
	}
	if (order->lacks_font && order->style.font == env->house->font) {
		struct error error;

		error_set(&error, "%s" FONTS_NO_FAMILY, env->house->font_source, env->house->font);
		env->calls->warn(env->host, error.text);
	}
	env->calls->wake(env->host);
}

void lettering_begin(struct lettering *lettering)
{
	lettering->state = LETTERING_READY;
	for (guint i = 0; i < lettering->orders->len; i++)
		((struct order *)lettering->orders->pdata[i])->wanted = false;
}

static struct order *place_order(struct lettering *lettering, const char *text,
				 struct label_style style)
{
	struct order *order = g_new(struct order, 1);

	/* The worker may read them after their show has gone. */
	style.font = g_intern_string(style.font);
	style.language = g_intern_string(style.language);
	*order = (struct order){lettering, g_strdup(text), style};
	g_ptr_array_add(lettering->orders, order);
	lettering->has_ordered = true;
	worker_run(lettering->env->worker, rasterise, after_rasterising, order);
	return order;
}

const struct label *lettering_get(struct lettering *lettering, const char *text,
				  struct label_style style)
{
	static const struct label empty;
	struct order *order = NULL, *latest = NULL;

	for (guint i = 0; i < lettering->orders->len; i++) {
		struct order *kept = lettering->orders->pdata[i];

		if (!label_styles_equal(&kept->style, &style))
			continue;
		if (g_str_equal(kept->text, text))
			order = kept;
		if (kept->done && style.counter)
			latest = kept;
	}
	if (!order)
		order = place_order(lettering, text, style);
	order->wanted = true;
	if (order->done)
		return &order->label;
	/* Under a moving finger a number changes in every frame, and would never catch up. */
	lettering->state = MAX(lettering->state, latest ? LETTERING_LAGGING : LETTERING_LACKING);
	if (!latest)
		return &empty;
	latest->wanted = true;
	return &latest->label;
}

void lettering_foresee(struct lettering *lettering, const char *text, struct label_style style)
{
	enum lettering_state state = lettering->state;

	lettering_get(lettering, text, style);
	lettering->state = state;
}

enum lettering_state lettering_state(const struct lettering *lettering)
{
	return lettering->state;
}

void lettering_show(struct lettering *lettering)
{
	for (guint i = 0; i < lettering->orders->len; i++) {
		struct order *order = lettering->orders->pdata[i];

		order->shown = order->wanted && order->done;
	}
}

bool lettering_is_empty(const struct lettering *lettering)
{
	return lettering->orders->len == 0;
}

void lettering_prepare(struct lettering *lettering, struct gfx *gfx)
{
	for (guint i = lettering->orders->len; i-- > 0;) {
		struct order *order = lettering->orders->pdata[i];

		if (order->shown)
			label_upload(&order->label, gfx);
		else if (!order->wanted)
			drop(g_ptr_array_steal_index(lettering->orders, i), gfx);
	}
}
