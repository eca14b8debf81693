# The changes that docs/architecture.md tells a contributor how to make, made in a copy of the source.

.PHONY: test-extending
FULL_SUITES += test-extending

test-extending: $(LIBRARY)
	@$(NEED) bats
	@LIBRARY='$(abspath $(LIBRARY))' LAYERS='$(LAYERS)' bats --tap tests/extending
