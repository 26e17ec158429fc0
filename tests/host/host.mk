test-host: $(call archives,$(NATIVE)) $(MODULES) | build/need/host
	$(SUDO) tests/host/run $(filter %.tar.gz,$^)

.PHONY: test-host
