#pragma once

/* Prints what --version says. */
void version_print(const char *program);
