/* For the files of glsl/: the types that a shader declares, and the statements that zero one. */
#pragma once

#include "gfx/glsl/rewriter.h"

void types_free_symbol(void *data);
void types_add_symbol(struct rewriter *self, struct symbol given);
void types_leave_scope(struct rewriter *self, unsigned scope);
bool types_work_out(const struct rewriter *self, struct span span, int64_t *number);
/* Gives the name and its lengths. */
struct span types_read_name(struct rewriter *self, struct variable *variable);
/* Writes it as a statement of its own, and gives its name. */
const char *types_define_structure(struct rewriter *self);
struct span types_read_qualifiers(struct rewriter *self);
void types_begin(struct rewriter *self, struct declaration *declaration, const char *name);
/* Takes nothing unless a type and a name come next. */
bool types_read(struct rewriter *self, struct declaration *declaration);
/* `place` is the variable with so many indices already. */
void types_zero(struct rewriter *self, const char *place, const struct variable *variable,
		int dimension);
