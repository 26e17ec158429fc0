/*
 * The dial process: DNS, TCP and the proxy's tunnel. It sends nothing to the endpoint.
 *
 * MSG_SETUP:   endpoint, deadline, HTTPS_PROXY
 * MSG_DIALLED: fault, detail, route; then, with no fault, the connected socket
 */
#pragma once

void dial_main(void);
