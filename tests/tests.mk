# The test targets. docs/development.md says what each is for.
MODULES := tests/node_modules/.package-lock.json
UNITS := $(patsubst tests/unit/%.c,build/san/unit/%,$(wildcard tests/unit/*_test.c))
TESTED := $(filter-out %/main.c,$(MONITOR) $(wildcard src/hook/*.c)) $(SHARED)
AIDS := $(patsubst tests/audit/%.c,$(OUT)/aids/%,$(wildcard tests/audit/*.c))
SUDO := $(if $(filter 0,$(shell id -u)),,sudo env "PATH=$$PATH")
FUZZ_SECONDS := 300

$(MODULES): tests/package-lock.json | build/need/node
	cd tests && npm ci --omit=optional --ignore-scripts --no-audit --no-fund --loglevel=error

demo: all $(MODULES)
	node tests/demo.js

# The audit reads the memory of processes that forbid it, so it is run here only by root.
test: all sanitized $(AIDS) $(MODULES) $(call archives,$(NATIVE)) $(SBOM) | build/need/lint build/need/e2e
	tests/run tests/lint $(wildcard tests/e2e/*.test.js $(if $(SUDO),,tests/audit/*.test.js)) \
		$(UNITS) 'tests/fuzz/run 0'

# Left to make test: the linters that compile, the simulated histories, and most of the tests that start processes.
QUICK := agents check hook-rules ledger manual show status
quick: all sanitized $(MODULES) $(call archives,$(NATIVE)) | build/need/lint build/need/e2e
	tests/run 'tests/lint --quick' $(QUICK:%=tests/e2e/%.test.js) \
		$(filter-out %/lifecycle_test,$(UNITS)) 'tests/fuzz/run 0'

lint: all $(MODULES) $(SOURCES)/unpacked | build/need/lint
	tests/run tests/lint

torture: all $(addprefix $(OUT)/aids/failing-,monitor hook) $(MODULES)
	$(SUDO) tests/audit/unlogged tests/torture/run

fuzz: sanitized
	ls tests/fuzz/corpus | xargs -n 1 -P $(shell nproc) tests/fuzz/run $(FUZZ_SECONDS)

build/aarch64/vmlinuz: | build/need/repin
	mkdir -p $(@D)
	tests/arm64/kernel $@

test-arm64: all $(MODULES) build/aarch64/vmlinuz | build/need/qemu
	$(MAKE) TARGET=aarch64 programs $(addprefix build/aarch64/aids/,denials guest)
	node tests/arm64/run.js

include tests/tidy.mk $(wildcard tests/*/*.mk)

# Aids are built as the programs are, from the same objects.
vpath %.c tests/audit tests/torture tests/arm64 tests/bench
$(OUT)/aids/%.o: %.c $(OUT)/libvendor.a
	mkdir -p $(@D)
	$(TCC) $(TFLAGS) $(OPTIMIZE) $(LANGUAGE) -MMD -MP -c -o $@ $<

$(OUT)/aids/%: $(OUT)/aids/%.o $(call objects,$(SHARED))
	$(call link,$^ $(OUT)/libvendor.a)

WRAPPED := $(shell awk -F ', ' '/^FALLIBLE/ { print "-Wl,--wrap=" $$2 }' tests/torture/failing.c)
$(OUT)/aids/failing-monitor: $(call objects,$(MONITOR))
$(OUT)/aids/failing-hook: $(call objects,$(wildcard src/hook/*.c))
$(addprefix $(OUT)/aids/failing-,monitor hook): $(OUT)/aids/failing.o $(call objects,$(SHARED))
	$(call link,$^ $(WRAPPED) $(OUT)/libvendor.a)

sanitized: $(SOURCES)/unpacked | build/need/unit
	$(MAKE) TARGET=san $(UNITS) build/san/fuzz

$(OUT)/libtested.a: $(call objects,$(TESTED))
	rm -f $@
	$(TAR) qcsD $@ $^

$(OUT)/unit/%: tests/unit/%.c $(OUT)/libtested.a
	mkdir -p $(@D)
	$(TCC) $(TFLAGS) $(OPTIMIZE) $(LANGUAGE) -MMD -MP -o $@ $< $(OUT)/libtested.a $(OUT)/libvendor.a -lcmocka

$(OUT)/fuzz: $(wildcard tests/fuzz/*.c) $(OUT)/libtested.a
	$(TCC) $(TFLAGS) $(OPTIMIZE) $(LANGUAGE) -fsanitize=fuzzer -rdynamic -o $@ $^ $(OUT)/libvendor.a

-include $(wildcard $(OUT)/aids/*.d $(OUT)/unit/*.d)

.PHONY: demo test quick lint torture fuzz test-arm64 coverage sanitized
