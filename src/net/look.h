/*
 * The look process: it searches folders for the broker, answers once, and ends. It can see what
 * files there are, and can open none.
 *
 * MSG_SETUP: the folder being worked on, the top of its work tree, its git folder, the common one
 * MSG_TOOL:  the program's path or "", the PATH to run it with, and each path that git may read
 */
#pragma once

/* A relative path is never taken, nor a program that a repository could have supplied. */
void look_for_git(void);
void look_for_gh(void);
