# The old gh is the distribution's, and the new one is from conda-forge.
NEW_GH := build/gh-2.102.0/bin/gh

$(NEW_GH):
	micromamba create -q -y -p $(abspath $(@D)/..) -c conda-forge gh=$(patsubst build/gh-%/bin/gh,%,$@)

test-gh: all $(MODULES) $(NEW_GH) | build/need/bench
	NEW_GH=$(abspath $(NEW_GH)) node --test --test-reporter=spec tests/gh/*.test.js

.PHONY: test-gh
