.PHONY: soak
soak: all
	SOAK_CHANGES=10000 MODEL_STEPS=20000 VITRINE_BUILD=$(BUILD) $(PYTHON) -m pytest -s \
		tests/test_soak.py $(wildcard tests/test_model.py)
