/* libcurl handles on which no option can fail unnoticed. */
#pragma once

#include <curl/curl.h>

#include "base/log.h"

#define OPTION(curl, name, value) option_check(curl_easy_setopt(curl, CURLOPT_##name, value))

static inline void
option_check(CURLcode code)
{
	if (code != CURLE_OK)
		fatal("libcurl refused an option");
}

/* A handle that takes nothing from the environment, and follows no redirect by itself. */
static inline CURL *
option_handle(void)
{
	CURL *curl = curl_easy_init();

	OPTION(curl, PROXY, "");
	OPTION(curl, NOPROXY, "");
	OPTION(curl, NOSIGNAL, 1L);
	OPTION(curl, USERAGENT, "gdlc-monitor/" VERSION);
	return curl;
}
