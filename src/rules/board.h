/*
 * Asking the configured board what an issue cannot show. An issue lists no board of another owner,
 * and a workflow's token sees no board and gets no error.
 */
#pragma once

#include "rules/monitor.h"

/* A monitor's wants. */
void board_wants(const struct case_file *c);
/*
 * Sets *card to the card where the board had to be asked for it, else to NULL. Returns why
 * the issue may have a card that was not seen, or NULL.
 */
const char *board_look(const struct case_file *c, const cJSON **card);
/* Each query of a board comes in two forms, NAMEOfOrganization and NAMEOfUser. */
const char *board_query(struct arena *arena, const char *name, const struct board *board);
/* The ref that those queries take. */
struct ref board_ref(const char *host, const struct board *board);
