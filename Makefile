# make run [SCENARIO=my.yaml] [TRACE=city.fcd.xml] [FLAGS='--set repetitions=30']
SHELL = bash -o pipefail
SCENARIO ?= thesis
export SCENARIO TRACE

NEED = bash scripts/need.sh
RUN_PACKAGES = g++ $(if $(ELECTSIM_NS3_PREFIX),,libns3-dev libgsl-dev)
TEST_PACKAGES = $(RUN_PACKAGES) mosquitto python3-paho-mqtt python3-scipy chromium tshark iproute2 \
	poppler-utils lmodern texlive-latex-recommended texlive-fonts-recommended texlive-lang-french \
	texlive-luatex texlive-xetex pandoc
GOLANGCI_LINT = bin/golangci-lint-v2.15.0
# These three are older than the checks on Python, and stay out of them.
UNCHECKED_PYTHON = ':!agent/python/electsim_agent.py' ':!agent/python/flooding.py' ':!analysis/testdata/check_with_scipy.py'

.PHONY: run build go test test-long test-compose test-slurm test-ns3 test-hwsim test-dist test-archive check-table fuzz lint bench bench-udp dist

run: build
	@$(NEED) $(RUN_PACKAGES)
	@bin/electsim run "$$SCENARIO" $(if $(TRACE),--trace "$$TRACE") $(FLAGS)

build: go
	go build -o bin/electsim ./cmd/electsim

go:
	@command -v go >/dev/null || { echo 'Install Go 1.26 or later from https://go.dev/dl, or use `docker compose up`.' >&2; exit 1; }

# The packages whose goroutines share data run under the race detector. Those of LONG_RACE do so only in test-long.
RACE = ./agent ./bridge/fleet ./internal/broker/... ./internal/interrupt ./internal/store ./realnet/...
LONG_RACE = ./analysis/internal/runs ./campaign ./live

test: go
	@$(NEED) $(TEST_PACKAGES)
	go test $$(go list ./... | grep -v -x -F "$$(go list $(RACE))")
	go test -race $(RACE)

# The same tests at full length: 10,000 schedules per algorithm, 50 kills per part, 20 seeds under loss.
test-long: go
	@$(NEED) $(TEST_PACKAGES)
	ELECTSIM_LONG=1 go test -timeout 3h ./...
	go test -race -timeout 1h $(RACE) $(LONG_RACE)

# make check-table [ALGORITHMS='^vkt']: searches the algorithms that match, and writes their rows in docs/check.md.
ALGORITHMS ?= .
check-table: export PATTERN = $(value ALGORITHMS)
check-table: go
	go test ./campaign/check -run TestTable -timeout 3h -v -table "$$PATTERN"

# make fuzz [FUZZTIME=10s]
fuzz: go
	@bash scripts/fuzz.sh $(FUZZTIME)

# make test-compose [VERSIONS='v5 v2 v1']
test-compose: go
	@bash scripts/test-compose.sh $(VERSIONS)

test-slurm: build
	@$(NEED) $(RUN_PACKAGES) slurm-wlm munge
	@bash scripts/test-slurm.sh

# make test-ns3 [SUITES='trixie testing']: the radio on the ns-3 of other Debian releases. It needs root.
SUITES ?= trixie testing
test-ns3: go
	@$(NEED) mmdebstrap
	@for suite in $(SUITES); do bash scripts/test-ns3.sh $$suite || exit; done

# `electsim node` on Linux's own 802.11, in a QEMU guest.
test-hwsim: go
	@$(NEED) qemu-system-x86 busybox-static iw kmod cpio
	@bash scripts/test-hwsim.sh

dist: go
	@bash scripts/dist.sh

# The package, in a fresh Debian root. It needs root.
test-dist: dist
	@$(NEED) mmdebstrap
	@bash scripts/test-dist.sh $(FLAGS)

# An archive, in a fresh Debian root. It needs root.
test-archive: go
	@$(NEED) $(RUN_PACKAGES) mmdebstrap
	@bash scripts/test-archive.sh

lint: $(GOLANGCI_LINT)
	@$(NEED) clang-format shellcheck flake8 mypy eslint node-typescript
	go vet ./...
	$(GOLANGCI_LINT) run
	git ls-files -z '*.cc' '*.h' | xargs -0 clang-format --dry-run --Werror
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
	bash scripts/lint-js.sh
	git ls-files -z '*.py' $(UNCHECKED_PYTHON) | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 120
	git ls-files -z '*.py' $(UNCHECKED_PYTHON) ':!*/testdata/*' | \
		xargs -0 /usr/bin/python3 -m mypy --strict --ignore-missing-imports --cache-dir /dev/null

$(GOLANGCI_LINT): | go
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(subst bin/golangci-lint-,,$@)
	mv bin/golangci-lint $@

bench: go
	@$(NEED) $(RUN_PACKAGES) mosquitto
	go run ./cmd/bench $(FLAGS)
	go test -p 1 -run '^$$' -bench . ./... | grep -v -E '^(\?|ok|PASS|goos|goarch|cpu)'

# The lag of 120 moving nodes on the udp radio. It is a part of `make bench`.
bench-udp: go
	go test -run '^$$' -bench RealTime ./cmd/electsim/e2e
