# make gallery [PICTURES=names]    draws docs/gallery and the editor's cards again, with the real player
# make looks [PICTURES=names]      the same for the reference pictures that no longer match
.PHONY: gallery looks
gallery looks:
	@board/scripts/install-packages board/packages/build board/packages/test
	+@$(SUBMAKE) programs
	@$(PYTHON) tests/$@.py $(BUILD)/vitrine $(PICTURES)
