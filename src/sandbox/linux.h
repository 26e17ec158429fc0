/* Between the files of the Linux back end. Both return -1 and errno on failure. */
#pragma once

#include "sandbox/sandbox.h"

int seccomp_enter(enum sandbox_policy policy);

/* 0 where the kernel has no Landlock. */
int landlock_version(void);
/* Leaves nothing but reading these paths, and /dev/null. Missing paths are skipped. */
int landlock_enter(const char *const *readable);
