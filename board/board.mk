# make deb [ARCH=arm64 [SUITE=bookworm]]    build/vitrine_VERSION_ARCH.deb       make test-deb
# make image                                build/vitrine.img.xz                 make test-image
HOST_ARCH = $(call once,HOST_ARCH,dpkg --print-architecture)
ARCH ?= $(HOST_ARCH)
CROSS = $(filter arm64,$(if $(filter command line,$(origin ARCH)),$(ARCH)))
STAGE = $(BUILD)/deb-$(ARCH)
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo --preserve-env=MIRROR)
MAKE_SHIPPED = $(SUBMAKE) BUILD=$(BUILD)/shipped CFLAGS='$(SHIPPED_CFLAGS)' \
	LDFLAGS='$(SHIPPED_LDFLAGS)'

.PHONY: deb raw-image image test-deb test-image

deb: $$(if $$(CROSS),sysroot)
	@[ -n "$(CROSS)" ] || [ $(ARCH) = $(HOST_ARCH) ] || { echo "ARCH can only be arm64"; false; }
	@board/scripts/install-packages board/packages/build board/packages/deb
	@rm -rf $(STAGE)
	+@$(if $(CROSS),$(MAKE_ARM64),$(MAKE_SHIPPED)) -s install PREFIX=/usr DESTDIR=$(STAGE)/files
	@board/scripts/build-deb $(STAGE) $(VERSION) $(ARCH) $(if $(CROSS),$(SYSROOT))
	@mv -v $(STAGE)/*.deb $(BUILD)

raw-image:
	+@$(SUBMAKE) deb ARCH=arm64 SUITE=trixie
	@board/scripts/install-packages board/packages/image
	@$(AS_ROOT) board/scripts/with-arm64 board/image/build \
		$(BUILD)/vitrine_$(VERSION)_arm64.deb $(BUILD)/vitrine.img

image: raw-image
	xz --keep --force --verbose --threads=0 -3 $(BUILD)/vitrine.img

test-deb: deb
	@board/scripts/install-packages board/packages/test board/packages/image-test
	$(AS_ROOT) $(PYTHON) -m pytest tests/board/package.py

test-image: raw-image
	@board/scripts/install-packages board/packages/test board/packages/image-test
	+@$(SUBMAKE) programs
	$(PYTHON) -m pytest -n $(JOBS) -rP tests/board/image.py $(if $(CASE),-k '$(CASE)')
