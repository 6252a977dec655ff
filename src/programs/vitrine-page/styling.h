/* How much of a page's look only a browser can give. */
#pragma once

#include "programs/vitrine-page/markup.h"

enum styling styling_judge(const GumboNode *root);
