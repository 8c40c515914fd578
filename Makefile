export CGO_ENABLED := 0

.PHONY: build demo test lint generate bench

build:
	go build -o bin/ ./cmd/citygen

demo: build
	bin/citygen build samples/andorra-la-vella.osm.pbf -o out/andorra-la-vella --force
	bin/citygen serve out/andorra-la-vella --data out/data

test:
	go test ./...

# Needs golangci-lint.
lint:
	golangci-lint run ./...

# Needs buf.
generate:
	go generate ./...

bench:
	go test -run '^$$' -bench . -benchmem -p 1 ./...
