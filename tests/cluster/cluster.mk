# The dqlite cluster's tests, and make bench-cluster [FOLDER=/var/tmp] [ONLY=throughput]: its
# throughput and failover time beside one file's, as Markdown. ONLY=target is what make bench runs.

CLUSTER_TEST := $(BUILD)/cluster/test

FULL_SUITES += test-cluster

.PHONY: test-cluster bench-cluster

test-cluster: cluster-programs $(LIBRARY) $(CLUSTER_TEST)
	@$(CLUSTER_TEST) -programs $(CLUSTER) -library $(LIBRARY) -only "$$ONLY"

bench-cluster: cluster-programs $(LIBRARY) $(CLUSTER_TEST)
	@TMPDIR="$${FOLDER:-/var/tmp}" $(CLUSTER_TEST) -programs $(CLUSTER) -library $(LIBRARY) -bench \
	  -only "$$ONLY"

$(CLUSTER_TEST): $(wildcard tests/cluster/*.go) $(GO_CLIENT) | cluster-packages
	$(GO) build -o $@ ./tests/cluster
