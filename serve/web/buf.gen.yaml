version: v2
clean: true
inputs:
  - directory: ../../schemas/wire
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: target=ts
