#include "scenes/text/press.h"

#include <string.h>

#include "process/worker.h"
#include "scenes/text/keys.h"
#include "scenes/text/moment.h"
#include "scenes/text/print.h"
#include "scenes/text/words.h"
#include "text/fonts.h"

/* Wednesday 29 September 2027: a long date, to size the type by while the clock is unknown. */
#define LONG_DAY (INT64_C(21090) * A_DAY)

enum { BYTES_A_FRAME = 1 << 20 };

/* It, an edition and a print are each freed by way of the worker, and so after all of their work.
 * Until then nothing but `after` functions touch what the worker writes. */
struct press {
	const struct layer_env *env; /* NULL once the layer has gone */
	struct worker *worker;
	int source; /* the key that gives the words */
	char *folder, *path, *name;
	const char *language, *font;
	enum dial dial;
	bool seconds;

	struct words words;
	struct fonts *fonts;
	struct calendar *calendar;
	bool lacks_font;
	struct error problem;

	bool opened, awaited;
	int allowance; /* of bytes to upload in this update */
};

struct edition {
	struct press *press;
	struct type_style style;
	int64_t local;
	GPtrArray *lines;
	struct galley *galley;
	uint8_t *first_piece; /* of a block: printed with no need to ask */
	bool set;
	_Atomic bool dropped;
	GPtrArray *prints;
};

struct print {
	struct edition *edition;
	guint piece;
	uint8_t *rgba;
	struct texture texture;
	int rows_sent;
	bool done, wanted;
	_Atomic bool dropped;
};

static void tell(struct press *press)
{
	if (press->env && press->awaited)
		press->env->calls->wake(press->env->host);
}

static void open_press(void *data)
{
	struct press *press = data;
	if (press->problem.text[0] ||
	    (press->path && !words_read(&press->words, press->path, press->name, &press->problem)))
		return;
	if (words_have_fields(&press->words))
		press->calendar = calendar_open(press->language, press->dial, press->seconds,
						&press->problem);
	press->fonts = fonts_create_shared(press->folder);
	press->lacks_font = press->font && !fonts_has_family(press->fonts, press->font);
	if (press->language)
		pango_context_set_language(fonts_context(press->fonts),
					   fonts_language(press->language));
}

static void after_opening(void *data)
{
	struct press *press = data;
	press->opened = true;
	if (press->env && press->words.lines && press->problem.text[0] && press->fonts)
		settings_blame(press->env->settings, press->source, &press->problem, "%s",
			       press->problem.text);
	tell(press);
}

struct press *press_create(const struct layer_env *env)
{
	const struct settings *settings = env->settings;
	const struct value *values = settings->values;
	const char *font = values[TEXT_FONT].text;
	struct press *press = g_new(struct press, 1);
	*press = (struct press){env,
				env->worker,
				values[TEXT_FILE].given ? TEXT_FILE : TEXT_WORDS,
				g_strdup(env->folder),
				g_strdup(values[TEXT_FILE].path),
				g_strdup(values[TEXT_FILE].text),
				g_intern_string(env->house->language),
				font && *font ? g_intern_string(font) : NULL,
				(enum dial)values[TEXT_CLOCK].number,
				values[TEXT_SECONDS].number != 0};
	if (values[TEXT_WORDS].given == values[TEXT_FILE].given)
		settings_blame(settings, TEXT_FILE, &press->problem,
			       press->path ? "a text takes \"words\" or \"file\", not both"
					   : "a text needs \"words = ...\" or \"file = ...\"");
	else if (!press->path)
		words_take(&press->words, settings, TEXT_WORDS, &press->problem);
	worker_run(press->worker, open_press, after_opening, press);
	return press;
}

static void close_press(void *data)
{
	struct press *press = data;
	calendar_close(press->calendar);
	fonts_destroy(press->fonts);
	words_finish(&press->words);
	g_free(press->folder);
	g_free(press->path);
	g_free(press->name);
}

void press_destroy(struct press *press)
{
	press->env = NULL;
	worker_run(press->worker, close_press, g_free, press);
}

enum layer_state press_state(const struct press *press, const char **problem)
{
	if (!press->opened)
		return LAYER_LOADING;
	*problem = press->problem.text;
	return press->problem.text[0] ? LAYER_FAILED : LAYER_READY;
}

int press_step(const struct press *press)
{
	if (press->words.has[FIELD_TIME])
		return press->seconds ? 1 : A_MINUTE;
	return press->calendar ? A_DAY : 0;
}

void press_begin(struct press *press)
{
	press->awaited = false;
	press->allowance = BYTES_A_FRAME;
}

void press_await(struct press *press)
{
	press->awaited = true;
	if (press->allowance <= 0)
		tell(press);
}

/* With `widened`, the time is in the widest digits of that type. */
static GPtrArray *fill(const struct press *press, int64_t local, const struct type *widened)
{
	char *fillings[FIELD_COUNT] = {0};
	for (int field = 0; field < FIELD_COUNT; field++)
		if (press->words.has[field])
			fillings[field] = local ? calendar_format(press->calendar, field, local)
						: g_strdup(field == FIELD_TIME ? "‒‒:‒‒" : "–");
	if (widened && fillings[FIELD_TIME]) {
		g_autofree char *time = fillings[FIELD_TIME];
		fillings[FIELD_TIME] = type_widen_digits(widened, time);
	}
	GPtrArray *lines = words_fill(&press->words, fillings);
	for (int field = 0; field < FIELD_COUNT; field++)
		g_free(fillings[field]);
	return lines;
}

/* One that suits the day's widest times, before noon and after, so that it holds all day. */
static double steady_size(const struct press *press, const struct type *type, int64_t local)
{
	double size = type->style->most_size;
	for (int hour = 10; press->calendar && type->style->form == FORM_BLOCK && hour < 24;
	     hour += 12) {
		int64_t day = local ? local / A_DAY * A_DAY : LONG_DAY;
		g_autoptr(GPtrArray) lines = fill(press, day + (int64_t)hour * AN_HOUR, type);
		size = galley_fit(type, lines, size);
	}
	return size;
}

static bool has_ink(const struct galley *galley, guint piece)
{
	return piece < galley->pieces->len && !rect_empty(galley_piece(galley, piece)->rect);
}

static void set_edition(void *data)
{
	struct edition *edition = data;
	const struct press *press = edition->press;
	if (edition->dropped)
		return;
	struct type type = {fonts_context(press->fonts), &edition->style,
			    press->words.has[FIELD_TIME]};
	edition->lines = fill(press, edition->local, NULL);
	edition->galley =
		galley_create(&type, edition->lines, steady_size(press, &type, edition->local));
	if (edition->style.form == FORM_BLOCK && has_ink(edition->galley, 0))
		edition->first_piece =
			print_piece(edition->galley, galley_piece(edition->galley, 0));
}

static struct print *add_print(struct edition *edition, guint piece)
{
	struct print *print = g_new(struct print, 1);
	*print = (struct print){edition, piece};
	g_ptr_array_add(edition->prints, print);
	return print;
}

static void after_setting(void *data)
{
	struct edition *edition = data;
	edition->set = true;
	if (edition->dropped)
		return;
	if (edition->first_piece) {
		struct print *print = add_print(edition, 0);
		print->rgba = g_steal_pointer(&edition->first_piece);
		print->done = true;
	}
	tell(edition->press);
}

struct edition *edition_order(struct press *press, const struct type_style *style, int64_t local)
{
	struct edition *edition = g_new(struct edition, 1);
	*edition = (struct edition){press, *style, local, .prints = g_ptr_array_new()};
	worker_run(press->worker, set_edition, after_setting, edition);
	return edition;
}

static void free_print(struct print *print)
{
	g_free(print->rgba);
	g_free(print);
}

static void drop_print(struct print *print)
{
	texture_finish(&print->texture, print->edition->press->env->gfx);
	print->dropped = true;
	if (print->done)
		free_print(print);
}

static void clear_edition(void *data)
{
	struct edition *edition = data;
	galley_destroy(edition->galley);
	g_clear_pointer(&edition->lines, g_ptr_array_unref);
}

static void free_edition(void *data)
{
	struct edition *edition = data;
	g_free(edition->first_piece);
	g_ptr_array_unref(edition->prints);
	g_free(edition);
}

void edition_drop(struct edition *edition)
{
	if (!edition)
		return;
	edition->dropped = true;
	for (guint i = 0; i < edition->prints->len; i++)
		drop_print(edition->prints->pdata[i]);
	worker_run(edition->press->worker, clear_edition, free_edition, edition);
}

bool edition_is(const struct edition *edition, const struct type_style *style, int64_t local)
{
	const size_t bytes = offsetof(struct type_style, shadow) + sizeof style->shadow;
	return edition && edition->local == local && memcmp(&edition->style, style, bytes) == 0;
}

int64_t edition_local(const struct edition *edition)
{
	return edition->local;
}

const struct galley *edition_galley(const struct edition *edition)
{
	return edition->set ? edition->galley : NULL;
}

const GPtrArray *edition_lines(const struct edition *edition)
{
	return edition->lines;
}

static void warn(const struct press *press, int key, const char *cause)
{
	struct error error;
	settings_blame(press->env->settings, key, &error, "%s", cause);
	press->env->calls->warn(press->env->host, error.text);
}

void edition_warn(const struct edition *edition)
{
	const struct press *press = edition->press;
	const struct galley *galley = edition->galley;
	const struct layer_env *env = press->env;
	struct error cause;
	if (press->words.misspelling.text[0])
		env->calls->warn(env->host, press->words.misspelling.text);
	if (galley->cut)
		warn(press, press->source, "the text is too long for its place, and is cut short");
	else if (galley->glyphs->len > 0 && galley->size < galley->style.readable_size)
		warn(press, galley->size < galley->style.most_size ? press->source : TEXT_SIZE,
		     "the text is too small to read; give it more room, or fewer words");
	if (galley->lacks_glyphs)
		warn(press, press->source,
		     "the text has characters that no font has; put one in the show's fonts/ folder");
	if (press->lacks_font) {
		error_set(&cause, FONTS_NO_FAMILY, press->font);
		warn(press, TEXT_FONT, cause.text);
	}
	if (press->calendar && calendar_lacks_language(press->calendar)) {
		error_set(&cause,
			  "no dates are known in the language \"%.80s\", so they are English",
			  press->language);
		warn(press, press->source, cause.text);
	}
}

static void make_print(void *data)
{
	struct print *print = data;
	const struct galley *galley = print->edition->galley;
	if (!print->dropped)
		print->rgba = print_piece(galley, galley_piece(galley, print->piece));
}

static void after_printing(void *data)
{
	struct print *print = data;
	print->done = true;
	if (print->dropped)
		free_print(print);
	else
		tell(print->edition->press);
}

static struct print *find_print(const struct edition *edition, guint piece)
{
	for (guint i = 0; i < edition->prints->len; i++)
		if (((struct print *)edition->prints->pdata[i])->piece == piece)
			return edition->prints->pdata[i];
	return NULL;
}

void edition_foresee(struct edition *edition, guint piece)
{
	if (!has_ink(edition->galley, piece))
		return;
	struct print *print = find_print(edition, piece);
	if (!print) {
		print = add_print(edition, piece);
		worker_run(edition->press->worker, make_print, after_printing, print);
	}
	print->wanted = true;
}

static void upload(struct print *print, struct press *press, struct rect rect)
{
	struct gfx *gfx = press->env->gfx;
	struct error error;
	if (!print->texture.id &&
	    !texture_init(&print->texture, gfx, &(struct texture_spec){rect.width, rect.height},
			  &error)) {
		settings_blame(press->env->settings, press->source, &press->problem, "%s",
			       error.text);
		return;
	}
	int pitch = 4 * rect.width;
	int rows = MIN(press->allowance / pitch + 1, rect.height - print->rows_sent);
	texture_upload(&print->texture, gfx, (struct rect){0, print->rows_sent, rect.width, rows},
		       print->rgba + (size_t)print->rows_sent * pitch);
	press->allowance -= rows * pitch;
	print->rows_sent += rows;
	if (print->rows_sent == rect.height)
		g_clear_pointer(&print->rgba, g_free);
}

bool edition_fetch(struct edition *edition, guint piece)
{
	edition_foresee(edition, piece);
	struct print *print = find_print(edition, piece);
	if (print && print->done && print->rgba && edition->press->allowance > 0)
		upload(print, edition->press, galley_piece(edition->galley, piece)->rect);
	return !print || (print->done && !print->rgba);
}

const struct texture *edition_texture(const struct edition *edition, guint piece)
{
	const struct print *print = find_print(edition, piece);
	return print ? &print->texture : NULL;
}

void edition_sweep(struct edition *edition)
{
	for (guint i = edition->prints->len; i-- > 0;) {
		struct print *print = edition->prints->pdata[i];
		if (print->wanted)
			print->wanted = false;
		else
			drop_print(g_ptr_array_steal_index_fast(edition->prints, i));
	}
}

int64_t edition_texture_bytes(const struct edition *edition)
{
	int64_t bytes = 0;
	for (guint i = 0; i < edition->prints->len; i++) {
		const struct print *print = edition->prints->pdata[i];
		bytes += (int64_t)4 * print->texture.width * print->texture.height;
	}
	return bytes;
}
