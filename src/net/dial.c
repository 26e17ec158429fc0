#include "net/dial.h"

#include <curl/curl.h>
#include <string.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/text.h"
#include "ipc/ask.h"
#include "ipc/reply.h"
#include "net/option.h"
#include "net/proxy.h"
#include "sandbox/sandbox.h"

struct dial {
	const char *endpoint;
	int64_t deadline;
	struct proxy proxy;
	struct buf detail, route;
	int socket;
};

/* libcurl's own message can quote the proxy, so the words are ours. */
static enum fault
explain(struct dial *d, CURL *curl, CURLcode code)
{
	long status = 0, error = 0;

	curl_easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &status);
	curl_easy_getinfo(curl, CURLINFO_OS_ERRNO, &error);
	if (status == 407 || status == 401) { /* tinyproxy answers a wrong password with 401 */
		buf_printf(&d->detail, "the proxy %s %s (HTTP %ld)", d->proxy.host,
		    d->proxy.login.len ? "refused the login" : "wants a login", status);
		return FAULT_PROXY_LOGIN;
	}
	if (status >= 300) {
		buf_printf(&d->detail, "the proxy %s refused a tunnel to %s (HTTP %ld)",
		    d->proxy.host, d->endpoint, status);
		return status == 403 ? FAULT_PROXY : FAULT_NETWORK;
	}

	const char *cause = error ? strerror((int)error) : "the connection failed";

	if (code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY)
		cause = "its name does not resolve";
	else if (code == CURLE_OPERATION_TIMEDOUT)
		cause = "no answer in time";
	buf_printf(&d->detail, "cannot connect to %s%s (%s)", d->proxy.host[0] ? "the proxy " : "",
	    d->proxy.host[0] ? d->proxy.host : d->endpoint, cause);
	return FAULT_NETWORK;
}

/* The handle is left open: the socket is its, and this process is about to end. */
static enum fault
connect_to(struct dial *d)
{
	CURL *curl = option_handle();
	char url[2 * HOSTNAME_SIZE];

	text_format(url, sizeof(url), "http://%s%s", d->endpoint,
	    d->endpoint[hostname_length(d->endpoint)] ? "" : ":443");
	OPTION(curl, URL, url);
	OPTION(curl, CONNECT_ONLY, 1L);
	OPTION(curl, CONNECTTIMEOUT_MS, (long)MAX(1, d->deadline - clock_steady()));
	OPTION(curl, PROXY, d->proxy.host);
	OPTION(curl, HTTPPROXYTUNNEL, 1L);
	if (d->proxy.login.len > 0)
		OPTION(curl, PROXYUSERPWD, buf_str(&d->proxy.login));

	CURLcode code = curl_easy_perform(curl);

	if (code == CURLE_OK)
		code = curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &d->socket);
	return code == CURLE_OK ? FAULT_NONE : explain(d, curl, code);
}

static enum fault
dial(struct dial *d, const char *url)
{
	const char *no_proxy = text_env(*text_env("NO_PROXY") ? "NO_PROXY" : "no_proxy");

	if (*url == '\0' || proxy_bypassed(d->endpoint, no_proxy)) {
		buf_puts(&d->route, *url ? "none for this host (loopback or NO_PROXY)" : "none");
		return connect_to(d);
	}

	const char *problem = proxy_parse(&d->proxy, url);

	if (problem != NULL) {
		buf_puts(&d->detail, problem);
		return FAULT_PROXY;
	}
	buf_printf(&d->route, "%s%s", d->proxy.host, d->proxy.login.len ? ", with a login" : "");
	return connect_to(d);
}

void
dial_main(void)
{
	struct frame setup = { 0 }, outcome = { 0 };
	struct dial d = { 0 };

	ask_recv(&setup);
	d.endpoint = frame_str(&setup);
	d.deadline = frame_int(&setup);

	enum fault fault = dial(&d, frame_str(&setup));

	frame_put_int(&outcome, fault);
	frame_put_str(&outcome, buf_str(&d.detail));
	frame_put_str(&outcome, buf_str(&d.route));
	ask_send(MSG_DIALLED, &outcome);
	if (fault == FAULT_NONE)
		frame_send_fd(CHANNEL_FD, d.socket);
}
