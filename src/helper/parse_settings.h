/* The parse process, for an agent's settings. They may hold keys, so no worker sees them. */
#pragma once

#define PLUGIN_ID "gdlc-monitor@gdlc-monitor"

/*
 * MSG_SETUP:  the text of each file that may turn the plugin on, in JSON or TOML
 * MSG_PARSED: whether one does
 */
void parse_plugin_main(void);

/*
 * MSG_SETUP:  a JSON file's text, and the keys that lead to a list in it
 * MSG_PARSED: the offset just inside the last bracket that is there, or 0 where nothing can be
 *             added safely; how many of the keys lead to that; and whether it is empty
 */
void parse_place_main(void);
