/*
 * The net process: TLS and HTTP for one host, with that host's token.
 *
 * MSG_SETUP: the fields of MSG_LOGIN; then, if gh was asked, its output and the cause if that is
 * empty. Then a MSG_REPLY for each MSG_QUERY, MSG_FLIP or MSG_JOB_LOG. A log comes before its
 * reply, in pieces, and is whole only if that has no fault and the status 200.
 */
#pragma once

/* flip is the document for MSG_FLIP; NULL refuses them all. */
void net_main(const char *flip);
