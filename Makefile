# make         build/vitrine and its helpers       make run     install what is missing, and play
# make test    every test, under sanitizers        make bench   speed, as ratios from one run
# make lint    formatters and linters              make install under PREFIX and DESTDIR
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
PYTHON := /usr/bin/python3
JOBS := $(shell nproc)
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

# Every program is offered every library; --as-needed keeps only those that it calls.
LIBRARIES := glib-2.0 gio-2.0 libsystemd jansson inih libpng egl glesv2 gbm libdrm libinput \
	libevdev libudev xkbcommon pangocairo pangoft2 fontconfig md4c-html md4c gumbo libqrencode \
	vips assimp libseccomp libavformat libavcodec libavutil libswscale libswresample alsa \
	libmicrohttpd libmosquitto libarchive libcurl gnutls sdl2 libjpeg libwebpdemux icu-uc \
	librsvg-2.0 libavfilter zimg libjxl lcms2 libxml-2.0 libheif
once = $(eval $(1) := $$(shell $(2)))$($(1))
LIBRARY_CFLAGS = $(call once,LIBRARY_CFLAGS,$(PKG_CONFIG) --cflags $(LIBRARIES) | sed 's/-I/-isystem /g')
LIBRARY_LIBS = $(call once,LIBRARY_LIBS,$(PKG_CONFIG) --libs $(LIBRARIES))
C_OPTIONS = -std=gnu11 -D_GNU_SOURCE -DVITRINE_VERSION='"$(VERSION)"' -Isrc $(LIBRARY_CFLAGS) \
	-Wall -Wextra -Werror -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers -Wno-format-truncation -fno-math-errno
# Objects name no folder, so that every checkout shares one cache. Comments can silence warnings.
CCACHE = $(call once,CCACHE,command -v ccache)
export CCACHE_COMMENTS := 1
COMPILE = $(CCACHE) $(CC) $(C_OPTIONS) $(CPPFLAGS) $(CFLAGS) $(SANITIZE) -MMD -MP \
	-fdebug-prefix-map="$(CURDIR)"=.
LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARY_LIBS) \
	-lcsv -lmeshoptimizer -lm -pthread

# src/programs/NAME becomes the program NAME; the other folders of src are its library.
SOURCES := $(sort $(shell find src -name '*.c'))
PROGRAMS := $(addprefix $(BUILD)/,$(notdir $(wildcard src/programs/*)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIBRARY := $(BUILD)/libvitrine.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

.PHONY: all programs deps run unit-tests sanitized test bench lint-deps lint keys format install uninstall clean
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all:
	+@$(SUBMAKE) programs

programs: $(PROGRAMS) $(BUILD)/assets
	@:

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) -c -o $@ $<

$(BUILD)/obj/embedded-shaders.c: shaders $(sort $(wildcard shaders/*))
$(BUILD)/obj/embedded-admin.c: $(sort $(shell find assets/admin 2>/dev/null))
$(BUILD)/obj/embedded-bake.c: src/programs/vitrine-bake $(sort $(wildcard src/programs/vitrine-bake/*.js))
$(BUILD)/obj/embedded-%.c: board/scripts/embed
	@mkdir -p $(@D)
	@$< embedded_$* $(filter-out $<,$^) >$@

$(BUILD)/obj/embedded-%.o: $(BUILD)/obj/embedded-%.c
	@$(COMPILE) -c -o $@ $<

$(LIBRARY): $(call objects,$(filter-out src/programs/%,$(SOURCES))) \
		$(BUILD)/obj/embedded-shaders.o $(BUILD)/obj/embedded-admin.o $(BUILD)/obj/embedded-bake.o
	@rm -f $@
	@$(AR) qcsT $@ $^

$(PROGRAMS): $$(call objects,$$(wildcard src/programs/$$(@F)/*.c)) $(LIBRARY)
	@echo "  LD  $@"
	@$(LINK)

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -lcmocka

# Programs find their helpers and assets beside themselves, here and once installed.
$(BUILD)/assets:
	@mkdir -p $(@D)
	@ln -sfnr assets $@

deps:
	@board/scripts/install-packages board/packages/build

run: deps
	+@$(SUBMAKE) programs
	@board/scripts/run-demo $(BUILD)

unit-tests: $(UNIT_TESTS)
	@:

sanitized:
	+@$(SUBMAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g -fno-omit-frame-pointer' \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all' programs unit-tests

# Tests spend much of their time waiting, so there are more workers than cores.
test:
	@board/scripts/install-packages board/packages/build board/packages/test*
	+@$(SUBMAKE) programs
	+@$(SUBMAKE) sanitized
	$(PYTHON) -m pytest -n $$(($(JOBS) + 2)) $(or $(TESTS),tests)

bench:
	@board/scripts/install-packages board/packages/build board/packages/test* board/packages/bench
	+@$(SUBMAKE) programs
	@$(PYTHON) tests/bench/run.py $(BENCH)

# Apart, since make expands all of a recipe, and so asks for the libraries, before running any of it.
lint-deps:
	@board/scripts/install-packages board/packages/build board/packages/test board/packages/lint

lint: lint-deps
	@.ci/lint $(FILES) -- $(C_OPTIONS)

keys: all
	$(BUILD)/vitrine keys >docs/keys.md

format:
	clang-format -i $(filter %.c %.h,$(or $(FILES),$(shell find src tests -type f)))

install: all
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/vitrine"
	install -D -t "$(DESTDIR)$(PREFIX)/lib/vitrine" $(PROGRAMS)
	cp -R $(filter-out assets/admin,$(wildcard assets/*)) "$(DESTDIR)$(PREFIX)/share/vitrine"
	chmod -R a+rX "$(DESTDIR)$(PREFIX)/share/vitrine"
	ln -sfn ../../share/vitrine "$(DESTDIR)$(PREFIX)/lib/vitrine/assets"
	ln -sf ../lib/vitrine/vitrine "$(DESTDIR)$(PREFIX)/bin/vitrine"

uninstall:
	rm -rf $(foreach part,bin lib share,"$(DESTDIR)$(PREFIX)/$(part)/vitrine")

clean:
	rm -rf $(BUILD)

include $(wildcard board/*.mk tests/*.mk)
-include $(patsubst %.o,%.d,$(call objects,$(SOURCES) $(wildcard tests/unit/*.c)))
