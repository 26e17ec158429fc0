/*
 * The net process: TLS and HTTP for one host, with that host's token.
 *
 * MSG_SETUP: endpoint, path, token (perhaps gh's output, unread), where it came from
 * Then a MSG_REPLY for each MSG_QUERY or MSG_FLIP.
 */
#pragma once

/* flip is the document for MSG_FLIP; NULL refuses them all. */
void net_main(const char *flip);
