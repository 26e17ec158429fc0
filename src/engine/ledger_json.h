/* A ledger as text. */
#pragma once

#include "engine/ledger.h"

enum ledger_reading { LEDGER_READ, LEDGER_DAMAGED, LEDGER_NEWER };

/* The ledger must be empty but for its arena, and stays so unless the text is read. */
enum ledger_reading ledger_decode(struct ledger *l, const char *text, size_t len);
void ledger_encode(struct buf *out, const struct ledger *l);

/* As JSON spells them. The list ends in NULL. */
extern const char *const source_names[];
