/* Pictures, clips and drawings: which file each shows, how large, and whether in a line of text. */
#pragma once

#include "programs/vitrine-page/scribe.h"

/* An <img>, a <video>, a closed <svg>, or an <object> or <embed> that is a picture. */
bool pictures_can_read(const GumboElement *element);
void pictures_read(struct scribe *scribe, const GumboElement *element, struct context context);
