# make cluster [PORT=9001] [FOLDER=build/cluster/data]: three dqlite nodes on loopback.
# See docs/replication.md.

CLUSTER := $(BUILD)/cluster
CLUSTER_PROGRAMS := $(addprefix $(CLUSTER)/enroll-,node join example)
NODE_OBJECTS := $(patsubst %.c,$(CLUSTER)/%.o,$(SOURCES) ext/cluster/node.c)
CLUSTER_PACKAGES := libdqlite-dev golang-go golang-github-canonical-go-dqlite-dev
GO_CLIENT := $(wildcard ext/cluster/client/*.go)
# Debian's Go libraries and the system's SQLite; nothing is downloaded.
GO := GO111MODULE=off GOPATH=/usr/share/gocode GOFLAGS=-tags=libsqlite3 \
  GOCACHE=$(abspath $(CLUSTER)/go-cache) go

TIDY_PACKAGES += libdqlite-dev
LINTS += lint-go

.PHONY: cluster cluster-programs cluster-packages lint-go

cluster: cluster-programs
	@exec ext/cluster/cluster.sh $(CLUSTER) "$${FOLDER:-$(CLUSTER)/data}" "$${PORT:-9001}"

cluster-programs: $(CLUSTER_PROGRAMS)

cluster-packages: toolchain
	@$(NEED) $(CLUSTER_PACKAGES)

$(CLUSTER)/enroll-node: $(NODE_OBJECTS)
	$(CC) $(CFLAGS) -pthread $(LDFLAGS) -o $@ $^ -ldqlite -lsqlite3

$(CLUSTER)/%.o: %.c | $(EMBEDDED) cluster-packages
	@mkdir -p $(@D)
	$(CC) $(EXT_FLAGS) -DSQLITE_CORE -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(CLUSTER)/enroll-%: ext/cluster/%/main.go $(GO_CLIENT) | cluster-packages
	$(GO) build -o $@ ./$(<D)

lint-go: cluster-packages
	@! gofmt -d $(call project_files,'*.go') | grep ''
	@for folder in $(sort $(dir $(call project_files,'*.go'))); do \
	  $(GO) vet "$$folder"*.go || exit; \
	done

-include $(NODE_OBJECTS:.o=.d)
