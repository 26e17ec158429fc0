/* Programs that we do not know, and that may have pushed or created something. */
#pragma once

#include "hook/act.h"

/* After the creates that we do know have been matched. */
void acts_of_strangers(struct acts *acts, const struct event *e);
