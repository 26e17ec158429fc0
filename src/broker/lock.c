#include "broker/lock.h"

#include <errno.h>
#include <fcntl.h>

#include "base/io.h"
#include "broker/file.h"
#include "broker/folder.h"

/* Closing any descriptor of the file would drop every lock, so there is only ever this one. */
static int fd = -1;

static void
open_current(bool create)
{
	static struct stat opened;
	char path[PATH_MAX];
	struct stat st;
	int dir = folder_open(path, FOLDER_STATE, "", create ? FOLDER_WRITE : FOLDER_READ);

	if (dir == -1 ? errno == ENOENT :
			fstatat(dir, "locks", &st, 0) == -1 || st.st_ino != opened.st_ino)
		lock_drop_all();
	if (fd == -1 && dir != -1)
		fd = file_open(dir, "locks", O_RDWR | (create ? O_CREAT : 0),
		    FILE_NO_LINK | FILE_OWN, &opened);
	io_close(&dir);
}

int
lock_serve(struct frame *request, struct frame *result)
{
	static const short types[] = { [LOCK_SHARED] = F_RDLCK,
		[LOCK_SOLE] = F_WRLCK,
		[LOCK_DROP] = F_UNLCK,
		[LOCK_TEST] = F_WRLCK };
	int64_t mode = request->type == MSG_LOCK ? frame_int(request) : LOCK_TEST;
	struct flock lock = { .l_type = types[mode], .l_start = frame_int(request), .l_len = 1 };

	open_current(mode == LOCK_SHARED || mode == LOCK_SOLE);
	if (mode == LOCK_TEST)
		frame_put_int(result, fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK);
	else
		frame_put_int(result,
		    fcntl(fd, F_SETLK, &lock) == -1 && (errno == EAGAIN || errno == EACCES));
	return 0;
}

void
lock_drop_all(void)
{
	io_close(&fd);
}
