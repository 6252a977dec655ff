# make gpu-budget [CASE=regexp] [GPU=vc4]    what frames cost on the boards' real GPU drivers
#     FINGERS=10   only those strokes         STROKES=7    seeded strokes in place of the usual
#     PROFILE=1    instructions by function   PASSES=1     each shader's share, as with CASE
# make gpu-caps [CASE=regexp]                writes tests/gpu/caps.ini and shaders/instructions.txt anew
.PHONY: gpu-budget gpu-caps gpu-programs
gpu-programs: sysroot $(BUILD)/gpu/meter.so
	+@$(MAKE_ARM64) -s $(ARM64)/gpu/jobs

gpu-budget gpu-caps: gpu-programs
	+@$(SUBMAKE) programs
	@$(PYTHON) tests/gpu/budget.py --sysroot $(SYSROOT) --arm64 $(ARM64) --host $(BUILD) \
		--case '$(CASE)' --gpu '$(GPU)' --fingers '$(FINGERS)' $(if $(STROKES),--seed '$(STROKES)') \
		$(if $(PASSES)$(CASE),--passes) $(if $(PROFILE),--profile) \
		$(if $(filter gpu-caps,$@),--set-caps)

$(BUILD)/gpu/meter.so: tests/gpu/meter.c tests/gpu/meter.h
	@mkdir -p $(@D)
	@$(CC) $(C_OPTIONS) -O2 -shared -fPIC -o $@ $<

$(BUILD)/gpu/witness.so: $(addprefix tests/gpu/,witness.c shim-gaps.c witness.h meter.h)
	@mkdir -p $(@D)
	@$(CC) $(C_OPTIONS) $(CFLAGS) -L$(SYSROOT_LIBS) -shared -fPIC -Wl,-soname,witness.so -o $@ \
		$(filter %.c,$^) -lGLESv2

$(BUILD)/gpu/jobs: $(patsubst %,$(BUILD)/obj/tests/gpu/%.o,jobs play every-shader) $(LIBRARY) \
		$(BUILD)/gpu/witness.so
	@$(LINK) -Wl,--wrap=count_triangles,--wrap=count_mesh

-include $(wildcard $(BUILD)/obj/tests/gpu/*.d)
