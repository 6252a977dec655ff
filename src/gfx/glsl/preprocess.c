#include "gfx/glsl/preprocess.h"

#include "gfx/glsl/constant.h"

enum { DEEPEST = 64 };

struct macro {
	GHashTable *parameters; /* their places, from 1; NULL if it takes no brackets */
	GArray *body;
	bool expanding;
};

/* A token on its way, or the end of a macro's. */
struct item {
	struct glsl_token token;
	bool spent; /* it was met inside its own macro, and is never expanded */
	struct macro *ends;
};

struct open_file {
	const struct glsl_file *file;
	struct glsl_lexer lexer;
	unsigned conditions; /* that were open when it began */
};

struct condition {
	struct glsl_token opening;
	bool holds, decided;
};

struct preprocessor {
	struct glsl_unit *unit;
	struct glsl_includer includer;
	struct error *error;
	bool failed;
	GHashTable *macros;
	GPtrArray *every_macro; /* one may be redefined in the middle of its own arguments */
	GHashTable *included;
	GArray *files, *conditions; /* the innermost last */
	int depth, work;
};

/* What comes next: the last of `ahead`, and then perhaps the files. */
struct input {
	GArray *ahead;
	bool from_files;
};

#define LAST(array, type) (&g_array_index(array, type, (array)->len - 1))
#define FAIL(self, token, ...) \
	((self)->failed = (self)->failed || !glsl_blame(token, (self)->error, __VA_ARGS__))

static void expand(struct preprocessor *self, struct input *input, GArray *out);

static GArray *items_create(void)
{
	return g_array_new(false, false, sizeof(struct item));
}

static struct item *item_at(const GArray *items, unsigned index)
{
	return &g_array_index(items, struct item, index);
}

static void put_ahead(struct input *input, const GArray *items)
{
	for (unsigned i = items->len; i-- > 0;)
		g_array_append_val(input->ahead, *item_at(items, i));
}

static void expand_alone(struct preprocessor *self, const GArray *items, GArray *out)
{
	g_autoptr(GArray) ahead = items_create();
	struct input input = {ahead};
	put_ahead(&input, items);
	expand(self, &input, out);
}

static GArray *tokens_of(const GArray *items)
{
	GArray *tokens = glsl_tokens_create();
	for (unsigned i = 0; i < items->len; i++)
		g_array_append_val(tokens, item_at(items, i)->token);
	return tokens;
}

/* Directives. */

static void free_macro(void *data)
{
	struct macro *macro = data;
	g_clear_pointer(&macro->parameters, g_hash_table_unref);
	g_array_unref(macro->body);
	g_free(macro);
}

/* `line` is a directive, from the word after its "#". */
static void define(struct preprocessor *self, const GArray *line)
{
	struct macro *macro = g_new(struct macro, 1);
	*macro = (struct macro){NULL, glsl_tokens_create()};
	g_ptr_array_add(self->every_macro, macro);
	unsigned at = 2;
	if (*glsl_text_at(line, at) == '(' && !glsl_token_at(line, at)->after_space) {
		macro->parameters = g_hash_table_new(NULL, NULL);
		do {
			if (glsl_is_name(glsl_text_at(line, ++at)))
				g_hash_table_insert(
					macro->parameters, (void *)glsl_text_at(line, at++),
					GUINT_TO_POINTER(g_hash_table_size(macro->parameters) + 1));
		} while (*glsl_text_at(line, at) == ',');
		if (*glsl_text_at(line, at++) != ')')
			FAIL(self, glsl_token_at(line, 0),
			     "the macro's parameters lack their \")\"");
	}
	if (!glsl_is_name(glsl_text_at(line, 1)))
		FAIL(self, glsl_token_at(line, 0), "#define needs a name");
	if (at < line->len)
		g_array_append_vals(macro->body, glsl_token_at(line, at), line->len - at);
	g_hash_table_insert(self->macros, (void *)glsl_text_at(line, 1), macro);
}

static bool is_defined(struct preprocessor *self, const char *name)
{
	g_hash_table_add(self->unit->asked, (void *)name);
	return g_hash_table_contains(self->macros, name);
}

static bool condition_holds(struct preprocessor *self, const GArray *line)
{
	const struct glsl_token *word = glsl_token_at(line, 0);
	if (g_str_has_suffix(word->text, "def"))
		return is_defined(self, glsl_text_at(line, 1)) == g_str_equal(word->text, "ifdef");
	g_autoptr(GArray) written = items_create(), expanded = items_create();
	for (unsigned i = 1; i < line->len; i++) {
		struct item item = {*glsl_token_at(line, i)};
		if (g_str_equal(item.token.text, "defined")) {
			unsigned bracket = *glsl_text_at(line, i + 1) == '(';
			item.token.text =
				is_defined(self, glsl_text_at(line, i + 1 + bracket)) ? "1" : "0";
			i += 1 + 2 * bracket;
		}
		g_array_append_val(written, item);
	}
	expand_alone(self, written, expanded);
	g_autoptr(GArray) tokens = tokens_of(expanded);
	int64_t value = 0;
	if (!glsl_constant((void *)tokens->data, tokens->len, NULL, NULL, &value))
		FAIL(self, word, "#%s needs an expression of whole numbers", word->text);
	return value != 0;
}

static bool is_skipping(const struct preprocessor *self)
{
	return self->conditions->len > 0 && !LAST(self->conditions, struct condition)->holds;
}

static void branch(struct preprocessor *self, const GArray *line)
{
	const struct glsl_token *word = glsl_token_at(line, 0);
	if (*word->text == 'i') {
		struct condition opened = {*word, .decided = is_skipping(self)};
		g_array_append_val(self->conditions, opened);
	} else if (self->conditions->len == LAST(self->files, struct open_file)->conditions) {
		FAIL(self, word, "#%s without #if", word->text);
		return;
	} else if (g_str_equal(word->text, "endif")) {
		g_array_set_size(self->conditions, self->conditions->len - 1);
		return;
	}
	struct condition *condition = LAST(self->conditions, struct condition);
	condition->holds = !condition->decided &&
			   (g_str_equal(word->text, "else") || condition_holds(self, line));
	condition->decided |= condition->holds;
}

static void open_file(struct preprocessor *self, const struct glsl_file *file)
{
	struct open_file opened = {
		file, {file->text, file->name, 1, self->unit->words}, self->conditions->len};
	if (g_hash_table_add(self->included, (void *)file))
		g_array_append_val(self->files, opened);
}

static void include(struct preprocessor *self, const struct glsl_token *word, char *rest)
{
	char *end =
		*rest == '"' || *rest == '<' ? strchr(rest + 1, *rest == '"' ? '"' : '>') : NULL;
	if (!end || !self->includer.find) {
		FAIL(self, word, "#include needs a file's name in quotes");
		return;
	}
	*end = '\0';
	struct error cause;
	error_set(&cause, "files include each other more than %d deep", DEEPEST);
	const struct glsl_file *from = LAST(self->files, struct open_file)->file;
	const struct glsl_file *file =
		self->files->len <= DEEPEST
			? self->includer.find(self->includer.data, from, rest + 1, &cause)
			: NULL;
	if (file)
		open_file(self, file);
	else
		FAIL(self, word, "cannot include \"%s\": %s", rest + 1, cause.text);
}

static void obey(struct preprocessor *self, struct glsl_lexer *lexer)
{
	struct glsl_token word;
	if (!glsl_lex(lexer, true, &word))
		return;
	g_autofree char *rest = glsl_rest_of_line(lexer);
	g_autoptr(GArray) line = glsl_tokens_create();
	g_array_append_val(line, word);
	for (struct glsl_token token; glsl_lex(lexer, true, &token);)
		g_array_append_val(line, token);

	if (is_among(word.text, " if ifdef ifndef elif else endif ")) {
		branch(self, line);
	} else if (is_skipping(self) || is_among(word.text, " version pragma line ")) {
		return;
	} else if (g_str_equal(word.text, "define")) {
		define(self, line);
	} else if (g_str_equal(word.text, "undef")) {
		g_hash_table_remove(self->macros, glsl_text_at(line, 1));
	} else if (g_str_equal(word.text, "include")) {
		include(self, &word, rest);
	} else if (g_str_equal(word.text, "error")) {
		FAIL(self, &word, "#error %s", rest);
	} else if (!g_str_equal(word.text, "extension")) {
		FAIL(self, &word, "there is no directive #%s", word.text);
	} else if (is_among(glsl_text_at(line, 3), " require enable ")) {
		g_array_append_val(self->unit->extensions, *glsl_token_at(line, 1));
		g_array_append_val(self->unit->behaviours, *glsl_token_at(line, 3));
	}
}

static void close_file(struct preprocessor *self)
{
	const struct open_file *open = LAST(self->files, struct open_file);
	struct glsl_token end = {.file = open->lexer.file, .line = open->lexer.line};
	if (open->lexer.open_comment)
		FAIL(self, &end, "this comment is never closed");
	if (self->conditions->len > open->conditions)
		FAIL(self, &LAST(self->conditions, struct condition)->opening,
		     "this #if has no #endif");
	g_array_set_size(self->files, self->files->len - 1);
}

static bool read_from_files(struct preprocessor *self, struct glsl_token *token)
{
	while (self->files->len > 0 && !self->failed) {
		struct glsl_lexer *lexer = &LAST(self->files, struct open_file)->lexer;
		if (!glsl_lex(lexer, false, token))
			close_file(self);
		else if (token->begins_line && g_str_equal(token->text, "#"))
			obey(self, lexer);
		else if (!is_skipping(self))
			return true;
	}
	return false;
}

/* Macros. */

static bool charge(struct preprocessor *self, const struct glsl_token *token, unsigned count)
{
	self->work += (int)count;
	if (self->work > GLSL_MOST_TOKENS)
		FAIL(self, token,
		     "with its macros the shader passes the limit of %d words and signs",
		     GLSL_MOST_TOKENS);
	return !self->failed;
}

static bool next(struct preprocessor *self, struct input *input, struct item *item)
{
	while (input->ahead->len > 0) {
		*item = *LAST(input->ahead, struct item);
		g_array_set_size(input->ahead, input->ahead->len - 1);
		if (!item->ends)
			return charge(self, &item->token, 1);
		item->ends->expanding = false;
	}
	*item = (struct item){0};
	return input->from_files && read_from_files(self, &item->token) &&
	       charge(self, &item->token, 1);
}

/* NULL, with nothing taken, if no bracket follows the name. */
static GPtrArray *read_arguments(struct preprocessor *self, struct input *input,
				 const struct glsl_token *name, unsigned wanted)
{
	struct item item;
	if (!next(self, input, &item))
		return NULL;
	if (*item.token.text != '(') {
		g_array_append_val(input->ahead, item);
		return NULL;
	}
	GPtrArray *arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	GArray *last = items_create();
	g_ptr_array_add(arguments, last);
	int depth = 1;
	while (next(self, input, &item)) {
		char first = *item.token.text;
		depth += (first == '(') - (first == ')');
		if (depth == 0)
			break;
		if (depth == 1 && first == ',')
			g_ptr_array_add(arguments, last = items_create());
		else
			g_array_append_val(last, item);
	}
	if (depth > 0)
		FAIL(self, name, "the macro %s lacks its \")\"", name->text);
	if (arguments->len != MAX(wanted, 1) || (wanted == 0 && last->len > 0))
		FAIL(self, name, "the macro %s takes %u argument%s, not %u", name->text, wanted,
		     wanted == 1 ? "" : "s", arguments->len);
	return arguments;
}

/* Joins the item at `index` to the one before it. */
static void paste(struct preprocessor *self, GArray *items, unsigned index)
{
	struct glsl_token *left = &item_at(items, index - 1)->token;
	g_autofree char *text = g_strconcat(left->text, item_at(items, index)->token.text, NULL);
	charge(self, left, strlen(text));
	left->text = g_string_chunk_insert_const(self->unit->words, text);
	g_array_remove_index(items, index);
}

/* The body's own tokens count as written where the macro is used. */
static void fill_in(struct preprocessor *self, const struct macro *macro,
		    const struct glsl_token *name, const GPtrArray *arguments, GArray *out)
{
	const GArray *body = macro->body;
	for (unsigned i = 0; i < body->len && !self->failed; i++) {
		struct item item = {{glsl_text_at(body, i), name->file, name->line}};
		unsigned place = arguments ? GPOINTER_TO_UINT(g_hash_table_lookup(macro->parameters,
										  item.token.text))
					   : 0;
		const GArray *argument =
			place && place <= arguments->len ? arguments->pdata[place - 1] : NULL;
		bool pasted = i > 0 && g_str_equal(glsl_text_at(body, i - 1), "##");
		unsigned start = out->len;
		if (argument && (pasted || g_str_equal(glsl_text_at(body, i + 1), "##")))
			g_array_append_vals(out, argument->data, argument->len);
		else if (argument)
			expand_alone(self, argument, out);
		else if (!g_str_equal(item.token.text, "##"))
			g_array_append_val(out, item);
		if (pasted && start > 0 && out->len > start)
			paste(self, out, start);
		charge(self, name, 1 + (out->len - start) / 2);
	}
}

/* Returns whether the name was a use of the macro. */
static bool replace(struct preprocessor *self, struct input *input, struct macro *macro,
		    const struct glsl_token *name)
{
	g_autoptr(GPtrArray) arguments =
		macro->parameters
			? read_arguments(self, input, name, g_hash_table_size(macro->parameters))
			: NULL;
	if (macro->parameters && !arguments)
		return false;
	g_autoptr(GArray) filled = items_create();
	fill_in(self, macro, name, arguments, filled);
	macro->expanding = true;
	g_array_append_val(input->ahead, ((struct item){.ends = macro}));
	put_ahead(input, filled);
	return true;
}

static void expand(struct preprocessor *self, struct input *input, GArray *out)
{
	self->depth++;
	for (struct item item; next(self, input, &item);) {
		struct macro *macro = g_hash_table_lookup(self->macros, item.token.text);
		item.spent |= macro && macro->expanding;
		if (macro && self->depth > DEEPEST)
			FAIL(self, &item.token, "macros are nested more than %d deep", DEEPEST);
		if (macro && !item.spent && replace(self, input, macro, &item.token))
			continue;
		if (*item.token.text == '_' && g_str_equal(item.token.text, "__LINE__")) {
			g_autofree char *number = g_strdup_printf("%d", item.token.line);
			item.token.text = g_string_chunk_insert_const(self->unit->words, number);
		}
		g_array_append_val(out, item);
	}
	self->depth--;
}

bool glsl_preprocess(struct glsl_unit *unit, const struct glsl_file *const *files,
		     struct glsl_includer includer, struct error *error)
{
	*unit = (struct glsl_unit){NULL, glsl_tokens_create(), glsl_tokens_create(),
				   g_hash_table_new(g_str_hash, g_str_equal),
				   g_string_chunk_new(4096)};
	g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL),
			      included = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) every_macro = g_ptr_array_new_with_free_func(free_macro);
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct open_file)),
			  conditions = g_array_new(false, false, sizeof(struct condition)),
			  ahead = items_create(), out = items_create();
	struct preprocessor self = {unit,        includer, error, false,     macros,
				    every_macro, included, open,  conditions};
	for (; *files && !self.failed; files++) {
		open_file(&self, *files);
		expand(&self, &(struct input){ahead, true}, out);
	}
	unit->tokens = tokens_of(out);
	return !self.failed;
}

void glsl_unit_finish(struct glsl_unit *unit)
{
	g_array_unref(unit->tokens);
	g_array_unref(unit->extensions);
	g_array_unref(unit->behaviours);
	g_hash_table_unref(unit->asked);
	g_string_chunk_free(unit->words);
}
