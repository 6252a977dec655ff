/* The pictures and clips that a shader reads, as textures of the kind that it expects. */
#pragma once

#include "layer/layer.h"
#include "scenes/shader/piece.h"

struct inlets;

struct inlet_facts {
	struct texture *texture; /* with no id if nothing samples it */
	int width, height;
	bool moves;
	float seconds, length; /* of one that does */
};

/* Begins to load those that the piece wants. It and `env` must outlive the result. */
struct inlets *inlets_create(const struct layer_env *env, const struct piece *piece);
/* Takes NULL. */
void inlets_destroy(struct inlets *inlets);

struct inlets_status {
	enum layer_state state;
	bool changed, waiting;
	int64_t wake;
};

/* From every update(). `error` is filled with LAYER_FAILED. */
struct inlets_status inlets_update(struct inlets *inlets, int64_t now, bool playing,
				   struct error *error);
/* In prepare(), once they are ready. */
bool inlets_draw(struct inlets *inlets, struct error *error);
struct inlet_facts inlets_facts(struct inlets *inlets, const struct medium *medium);
