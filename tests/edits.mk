# The tests and the benchmark of edits to files drive this program.
unit-tests: $(BUILD)/edit-file

$(BUILD)/edit-file: $(BUILD)/obj/tests/tools/edit-file.o $(LIBRARY)
	@$(LINK)

-include $(BUILD)/obj/tests/tools/edit-file.d
