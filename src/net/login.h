/*
 * The login process: it reads hosts.yml and the token variables, answers one question, and ends.
 * So no lasting process holds the token of a host that it does not talk to.
 *
 * MSG_SETUP:     host or "", error in reading hosts.yml, its contents, the four variables below
 * MSG_HOST_LIST: the default host, the configured hosts, and any problem with them
 * MSG_LOGIN:     the endpoint or "", the name to ask gh about or "", why the host is refused or "",
 *                the endpoint's path, the token or "", and where that came from or why there is
 * none
 */
#pragma once

#include "ipc/frame.h"

#define LOGIN_UNSAFE "ignored, as it is another user's or writable by others"

enum { LOGIN_VARIABLES = 4 };
extern const char *const login_variables[LOGIN_VARIABLES];

void login_answer(struct frame *setup, struct frame *outcome);
void login_main(void);
