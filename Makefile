export CGO_ENABLED := 0

.PHONY: build demo test lint generate bench torture dist

build:
	go build -o bin/ ./cmd/citygen

demo: build
	bin/citygen build samples/andorra-la-vella.osm.pbf -o out/andorra-la-vella --force
	@echo "Open http://127.0.0.1:3000/?room=andorra-la-vella#select=anybody to follow somebody through the morning."
	bin/citygen serve out/andorra-la-vella --data out/data

# The property tests are seeded here, and draw fresh seeds in torture.
test:
	RAPID_SEED=1 go test ./...

# Needs golangci-lint. Its cache holds absolute paths, so each checkout has its own.
lint:
	GOLANGCI_LINT_CACHE=$(CURDIR)/.cache/lint golangci-lint run ./...

# Needs buf.
generate:
	go generate ./...

bench:
	go test -run '^$$' -bench . -benchmem -p 1 ./... -timeout 60m

# The race detector needs a C compiler.
torture:
	go test -count=5 -timeout 60m ./...
	go test ./cmd/citygen -run TestKills -kills=100 -timeout 30m -v
	go test ./cmd/citygen -run TestSoak -soak=10m -timeout 30m -v
	CGO_ENABLED=1 go test -race -timeout 30m ./serve/...
	CGO_ENABLED=1 go test -race -timeout 30m ./cmd/citygen -run 'Cluster|DeadNode'

TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Needs tar, zip and shasum.
dist:
	.ci/dist $(TARGETS)
