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
tell(struct sending *s, const char *variable, const char *path, int error, const struct buf *text)
{
	struct frame f = { 0 };

	frame_put_int(&f, variable == NULL);
	frame_put_str(&f, variable ? variable : "");
	frame_put_str(&f, path);
	frame_put_int(&f, error);
	frame_put_bytes(&f, buf_str(text), error == 0 ? text->len : 0);
	if (s->net->pid != 0)
		child_send(s->net, MSG_ROOTS, &f, s->deadline);
	frame_free(&f);
}

/* The variable that named it is "" for a default, and NULL for an entry of a folder. */
static void
send_file(struct sending *s, const char *variable, int dir, const char *name)
{
	struct buf text = { 0 };

	tell(s, variable, name, file_read(dir, name, 0, LIMIT_CA_FILE, &text), &text);
	buf_free(&text);
}

/* A link to a neighbour, as c_rehash makes, would send that neighbour twice. */
static bool
names_neighbour(int dir, const char *name)
{
	char target[NAME_MAX];
	ssize_t len = readlinkat(dir, name, target, sizeof(target));

	return len > 0 && memchr(target, '/', (size_t)len) == NULL;
}

static void
send_folder(struct sending *s, const char *variable, const char *folder)
{
	DIR *entries = opendir(folder);

	tell(s, variable, folder, entries ? 0 : errno, &(struct buf){ 0 });
	s->has_store |= entries == NULL;
	if (entries == NULL)
		return;
	for (const struct dirent *e; (e = readdir(entries)) != NULL;) {
		s->has_store |= !text_in(e->d_name, ". ..");
		if (!names_neighbour(dirfd(entries), e->d_name))
			send_file(s, NULL, dirfd(entries), e->d_name);
	}
	closedir(entries);
}

int
roots_send(struct child *net, int64_t deadline)
{
	const char *file = text_env("SSL_CERT_FILE"), *folders = text_env("SSL_CERT_DIR"),
		   *extra = text_env("NODE_EXTRA_CA_CERTS");
	struct sending s = { net, deadline, *file != '\0' };
	struct frame result = { 0 };
	char folder[PATH_MAX];

	if (*file != '\0')
		send_file(&s, "SSL_CERT_FILE", AT_FDCWD, file);
	for (size_t i = 0; i < COUNT(bundles) && !s.has_store; i++) {
		if ((s.has_store = exists(bundles[i])))
			send_file(&s, "", AT_FDCWD, bundles[i]);
	}
	for (const char *list = *folders ? folders : default_folders;
	     text_next(&list, ":", folder, sizeof(folder));) {
		if (*folders != '\0' || exists(folder))
			send_folder(&s, *folders ? "SSL_CERT_DIR" : "", folder);
	}
	if (*extra != '\0')
		send_file(&s, "NODE_EXTRA_CA_CERTS", AT_FDCWD, extra);
	frame_put_int(&result, !s.has_store && *folders == '\0');

	int sent = net->pid != 0 ? child_send(net, MSG_RESULT, &result, deadline) : -1;

	frame_free(&result);
	return sent;
}
