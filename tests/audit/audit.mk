# A line for each claim of SECURITY.md. Its table also cites unit tests.
audit: all sanitized $(AIDS) $(MODULES) | build/need/e2e
	$(SUDO) tests/audit/unlogged node tests/audit/report.js

.PHONY: audit
