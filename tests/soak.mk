.PHONY: soak
soak: all
	SOAK_CHANGES=10000 VITRINE_BUILD=$(BUILD) $(PYTHON) -m pytest -s tests/test_soak.py
	MODEL_STEPS=20000 VITRINE_BUILD=$(BUILD) $(PYTHON) -m pytest -n 4 tests/test_model.py
