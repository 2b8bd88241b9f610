# RUN=pattern picks tests, as for go test -run.
RUN ?= .
LINT := $(firstword $(wildcard .tools/bin/golangci-lint) golangci-lint)
GORELEASER := $(firstword $(wildcard .tools/bin/goreleaser) goreleaser)
LAB := test/lab/lab.sh
SCENARIOS := ui/internal/demo/fixes

.PHONY: build install dist test scenarios race generate screenshot lint e2e bench

build:
	go build -o kbtui .

# One static binary, in GOBIN or else ~/go/bin.
install:
	CGO_ENABLED=0 go install -trimpath -ldflags '-s -w' .

# Archives and their checksums, in dist/, named after the tag or else the commit. As a snapshot, it needs
# no tag and no remote, and publishes nothing.
dist:
	@command -v $(GORELEASER) >/dev/null || { echo "make dist needs GoReleaser 2: put goreleaser on the PATH, or give GORELEASER=FILE" >&2; exit 1; }
	KBTUI_VERSION=$$(git describe --tags --always --dirty || echo unknown) $(GORELEASER) release --snapshot --clean --timeout 90m

# Tests often wait, so more packages run at once than there are processors.
test:
	go test -short -p 4 -run '$(value RUN)' $$(go list ./... | grep -v '/$(SCENARIOS)$$')

# Some 500 simulated clusters, each with a fault, and the lab's logs cut at every line, of which make test tries a sample.
scenarios:
	go test -timeout 20m -run '$(value RUN)' ./$(SCENARIOS) ./probes/internal/diagnose

# The race detector makes tests ten times slower, so it gets the code that runs goroutines:
# the clients and readers whole, the engine through one test of each way that it is used, and
# the executor through its scenarios of interruption, locking and rollout.
race:
	go test -race ./kube ./sshx ./probes/internal/remote ./probes/internal/collect ./probes/internal/engine ./probes/internal/source/... ./probes/internal/store
	go test -race -run 'TestFollowing|TestWaysIntoTheAPI|TestDemoFromCauseToReport' ./ui/internal/cli ./test
	go test -race -short -run 'TestConnectionCutAtEachStep|TestNothingIsRestoredUnderARunningCommand|TestTwoOperators|TestRollout' ./$(SCENARIOS)

# The rule schema, the rule reference and the list of exported names are written by the tests that check them.
generate:
	KBTUI_GENERATE=1 go test -count=1 -run 'IsCurrent$$' -skip Screenshot ./probes/internal/rules ./test

# The README's picture is too. Its counts differ from run to run, so generate leaves it alone.
screenshot:
	KBTUI_GENERATE=1 go test -count=1 -run '^TestScreenshotIsCurrent$$' ./test

# The linter's cache holds paths, so one that two checkouts share reports the other's files.
lint:
	@command -v $(LINT) >/dev/null || { echo "make lint needs golangci-lint 2 on the PATH; .ci/run has the version in use" >&2; exit 1; }
	GOLANGCI_LINT_CACHE=$(CURDIR)/.tools/lint-cache $(LINT) run ./...

# An interrupted go test skips its clean-up, so the lab is also ended here.
e2e:
	@$(LAB) check
	@go test -tags e2e -list '$(firstword $(subst /, ,$(value RUN)))' ./test/e2e | grep -q ^Test || { echo "no end-to-end test matches $(RUN), or they do not compile" >&2; exit 1; }
	$(LAB) prepare
	trap '$(LAB) down' EXIT; trap 'exit 130' INT TERM; go test -tags e2e -count=1 -timeout 240m -v -run '$(value RUN)' ./test/e2e

# docs/performance.md says what this needs, and what it measures.
bench:
	trap '$(LAB) down' EXIT; trap 'exit 130' INT TERM; go test -tags bench -run '^$$' -bench '$(value RUN)' -benchtime 1x -timeout 60m ./test/bench
