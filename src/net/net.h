/*
 * The net process: TLS and HTTP for one host, with that host's token.
 *
 * MSG_SETUP: the fields of MSG_LOGIN; then, if gh was asked, its output and the cause if that is
 * empty Then a MSG_REPLY for each MSG_QUERY or MSG_FLIP.
 */
#pragma once

/* flip is the document for MSG_FLIP; NULL refuses them all. */
void net_main(const char *flip);
