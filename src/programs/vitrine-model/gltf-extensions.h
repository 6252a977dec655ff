/* What becomes of each extension that a glTF declares. */
#pragma once

#include "programs/vitrine-model/draft.h"
#include "programs/vitrine-model/gltf.h"

/* Refuses the file if it requires one that is not known. Of the rest, those that would change the
 * picture and are not drawn go into the draft's omissions, as does any animation. */
bool gltf_review(struct gltf *gltf, struct draft *draft);
