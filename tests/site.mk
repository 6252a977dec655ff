# The layout tests and the site's benchmark read pages through this program, which finds the
# helpers beside itself.
unit-tests: $(BUILD)/page-layout

$(BUILD)/page-layout: $(BUILD)/obj/tests/tools/page-layout.o $(LIBRARY)
	@$(LINK)

$(addprefix $(BUILD)/tests/fuzz/,page board): $(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o \
		$(call objects,$(filter-out %/main.c,$(wildcard src/programs/vitrine-page/*.c))) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer

-include $(BUILD)/obj/tests/tools/page-layout.d
