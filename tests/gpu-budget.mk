# make gpu-budget [CASE=word] [GPU=vc4]    what a frame costs on the boards' real GPU drivers
.PHONY: gpu-budget gpu-programs
gpu-programs: sysroot
	+@$(MAKE_ARM64) $(addprefix $(ARM64)/,vitrine-player gpu/witness.so gpu/every-shader)

gpu-budget: gpu-programs
	+@$(SUBMAKE) programs
	@$(PYTHON) tests/gpu/budget.py --sysroot $(SYSROOT) --arm64 $(ARM64) --helpers $(BUILD) \
		--case '$(CASE)' --gpu '$(GPU)' $(if $(PASSES)$(CASE),--passes)

$(BUILD)/gpu/witness.so: tests/gpu/witness.c tests/gpu/shim-gaps.c
	@mkdir -p $(@D)
	@$(CC) $(C_OPTIONS) $(CFLAGS) -L$(SYSROOT_LIBS) -shared -fPIC -o $@ $^ -lGLESv2

$(BUILD)/gpu/every-shader: $(BUILD)/obj/tests/gpu/every-shader.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK)
