# Plans on small random terms against an exhaustive search, and inputs built to explode.
# SEED=n starts elsewhere, and TERMS says how many terms to try.

TERMS ?= 120

.PHONY: test-courses
QUICK_SUITES += test-courses

test-courses: $(LIBRARY)
	@$(NEED) python3
	@/usr/bin/python3 -B tests/courses/main.py $(LIBRARY) $(SEED) $(TERMS)
