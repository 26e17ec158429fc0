#include "broker/roots.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/mem.h"
#include "base/text.h"
#include "broker/file.h"

static const char *const bundles[] = {
	"/etc/ssl/certs/ca-certificates.crt",
	"/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem",
	"/etc/pki/tls/cacert.pem",
	"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
	"/etc/ssl/cert.pem",
};
static const char default_folders[] = "/etc/ssl/certs:/etc/pki/tls/certs";

struct sending {
	struct child *net;
	int64_t deadline;
	struct buf sources;
	bool has_store; /* whether or not it can be read */
};

/* What cannot be looked at may well be there, and a link that leads nowhere is. */
static bool
exists(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0 || errno != ENOENT;
}

static void
note(struct sending *s, const char *variable, const char *path, int error)
{
	const char *why = strerror(error);

	if (error == EFBIG || error == EPERM)
		why = error == EFBIG ? "past the limit of 8 MiB" :
				       "another user's, or writable by others";
	buf_separate(&s->sources, ", ");
	buf_printf(&s->sources, "%s%s%.200s", variable, *variable ? "=" : "", path);
	if (error != 0)
		buf_printf(&s->sources, " [not read: %s]", why);
}

/* Returns 0 or an errno value. */
static int
send_file(struct sending *s, int dir, const char *name)
{
	struct buf text = { 0 };
	struct frame f = { 0 };
	int error = file_read(dir, name, 0, LIMIT_CA_FILE, &text);

	if (error == 0 && s->net->pid != 0) {
		frame_put_bytes(&f, buf_str(&text), text.len);
		child_send(s->net, MSG_ROOTS, &f, s->deadline);
	}
	frame_free(&f);
	buf_free(&text);
	return error;
}

/* A link to a neighbour, as c_rehash makes, would send that neighbour twice. */
static bool
names_neighbour(int dir, const char *name)
{
	char target[NAME_MAX];
	ssize_t len = readlinkat(dir, name, target, sizeof(target));

	return len > 0 && memchr(target, '/', (size_t)len) == NULL;
}

static int
send_folder(struct sending *s, const char *folder)
{
	DIR *entries = opendir(folder);

	s->has_store |= entries == NULL;
	if (entries == NULL)
		return errno;
	for (const struct dirent *e; (e = readdir(entries)) != NULL;) {
		s->has_store |= !text_in(e->d_name, ". ..");
		if (names_neighbour(dirfd(entries), e->d_name))
			continue;

		int error = send_file(s, dirfd(entries), e->d_name);

		if (error != 0 && error != EINVAL) /* which is for all that is not a file */
			note(s, "", e->d_name, error);
	}
	closedir(entries);
	return 0;
}

static bool
send_setting(struct sending *s, const char *variable)
{
	const char *path = text_env(variable);

	if (*path != '\0')
		note(s, variable, path, send_file(s, AT_FDCWD, path));
	return *path != '\0';
}

int
roots_send(struct child *net, int64_t deadline)
{
	struct sending s = { .net = net, .deadline = deadline };
	struct frame result = { 0 };
	const char *folders = text_env("SSL_CERT_DIR");
	bool own_folders = *folders != '\0';
	char folder[PATH_MAX];

	s.has_store = send_setting(&s, "SSL_CERT_FILE");
	for (size_t i = 0; i < COUNT(bundles) && !s.has_store; i++) {
		if ((s.has_store = exists(bundles[i])))
			note(&s, "", bundles[i], send_file(&s, AT_FDCWD, bundles[i]));
	}
	for (folders = own_folders ? folders : default_folders;
	     text_next(&folders, ":", folder, sizeof(folder));) {
		if (own_folders || exists(folder))
			note(
			    &s, own_folders ? "SSL_CERT_DIR" : "", folder, send_folder(&s, folder));
	}
	frame_put_int(&result, !s.has_store && !own_folders);
	send_setting(&s, "NODE_EXTRA_CA_CERTS");
	buf_truncate(&s.sources, KIB);
	frame_put_str(&result, buf_str(&s.sources));

	int sent = net->pid != 0 ? child_send(net, MSG_RESULT, &result, deadline) : -1;

	frame_free(&result);
	buf_free(&s.sources);
	return sent;
}
