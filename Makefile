VERSION := $(shell sed -n 's/^  "version": "\(.*\)",$$/\1/p' dist/plugin/.claude-plugin/plugin.json)

include vendor/toolchain.mk

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc) -s --no-print-directory
endif

PROGRAMS := gdlc-monitor gdlc-hook
LIBRARIES := $(shell awk '!/^\#/ && !seen[$$1]++ { printf "%s%s %s", comma, $$1, $$2; comma = ", " }' vendor/pins)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wimplicit-fallthrough \
	-Wno-missing-field-initializers -Werror
LANGUAGE := -std=c17 -D_GNU_SOURCE -Isrc -Ibuild $(LIB_INCLUDES) -DVERSION='"$(VERSION)"' \
	-DLIBRARIES='"$(LIBRARIES)"'

objects = $(patsubst %.c,$(OUT)/%.o,$(sort $(1)))
MONITOR := $(wildcard src/monitor/*.c src/render/*.c src/logs/*.c src/engine/*.c)
SHARED := $(filter-out $(MONITOR) src/hook/% src/sandbox/openbsd.c,$(wildcard src/*/*.c))

all: $(addprefix build/,$(PROGRAMS) $(notdir $(wildcard dist/plugin/libexec/*.graphql)))

# The programs of any TARGET.
programs: $(addprefix $(OUT)/bin/,$(PROGRAMS))

build/gdlc-%: $(OUT)/bin/gdlc-%
	cp -f $< $@

# The commands that show prints look for these beside the program.
build/%.graphql: dist/plugin/libexec/%.graphql
	mkdir -p $(@D)
	cp -f $< $@

$(OUT)/bin/%: $(OUT)/%
	mkdir -p $(@D)
	$(STRIP) -o $@ $<

$(OUT)/gdlc-monitor: $(call objects,$(MONITOR))
$(OUT)/gdlc-hook: $(call objects,$(wildcard src/hook/*.c))
$(addprefix $(OUT)/,$(PROGRAMS)): $(call objects,$(SHARED)) $(OUT)/libvendor.a
	echo "linking $@"
	$(call link,$(sort $(filter %.o,$^)) $(OUT)/libvendor.a)

$(OUT)/src/%.o: src/%.c $(OUT)/libvendor.a Makefile dist/plugin/.claude-plugin/plugin.json
	mkdir -p $(@D)
	$(TCC) $(TFLAGS) $(OPTIMIZE) $(LANGUAGE) $(WARNINGS) -MMD -MP -c -o $@ $<

# The bytes of every query, for src/github/query.c.
$(OUT)/src/github/query.o: build/queries.inc
build/queries.inc: $(sort $(wildcard src/*/*.graphql))
	mkdir -p $(@D)
	{ sed 's/#.*//' $^ | tr -s '\n ' ' ' | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' && echo 0; } >$@.$$$$ && \
		mv $@.$$$$ $@

$(OUT)/libvendor.a: $(SOURCES)/unpacked $(wildcard vendor/*.mk vendor/*.awk vendor/*/*.h) \
    | build/need/$(PACKAGES)
	echo "building the libraries for $(TARGET)"
	rm -rf $(OUT)/vendor
	$(MAKE) -f vendor/libraries.mk TARGET=$(TARGET)

$(SOURCES)/unpacked: vendor/pins | build/need/build
	rm -rf build/*/musl build/*/sysroot
	scripts/fetch $(SOURCES)
	touch $@

build/need/%: scripts/need
	scripts/need $*
	mkdir -p $(@D)
	touch $@

# What a reviewer must read. SECURITY.md has the same list, and the lint compares them.
unconfined: $(call objects,$(MONITOR) $(wildcard src/hook/*.c) $(SHARED))
	scripts/unconfined $^

clean:
	rm -rf build tests/node_modules $(RELEASES) dist/SHA256SUMS*

include dist/release.mk tests/tests.mk
-include $(wildcard $(OUT)/*/*/*.d)

.PHONY: all programs unconfined clean
.SECONDARY:
.DELETE_ON_ERROR:
