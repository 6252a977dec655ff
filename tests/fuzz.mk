# make fuzz    each parser under libFuzzer for FUZZ_SECONDS of CPU; FUZZ="page hours" picks some.
# What they learn, their logs and any input that fails are kept in $(BUILD)/fuzz/runs.
FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600

.PHONY: fuzz

fuzz:
	@board/scripts/install-packages board/packages/build board/packages/fuzz
	+@$(SUBMAKE) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g -fno-omit-frame-pointer -Wno-error -Wno-unknown-warning-option' \
		SANITIZE='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' \
		$(addprefix $(BUILD)/fuzz/tests/fuzz/,$(FUZZ))
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ)

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer

# This one tries a program's own parts, which must come before the library.
$(BUILD)/tests/fuzz/model: $(BUILD)/obj/tests/fuzz/model.o \
		$(call objects,$(filter-out %/main.c %/draco.c,$(wildcard src/programs/vitrine-model/*.c))) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer

-include $(wildcard $(BUILD)/obj/tests/fuzz/*.d)
