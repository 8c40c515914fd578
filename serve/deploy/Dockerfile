# Build from the repository's root: docker build -f serve/deploy/Dockerfile -t citygen .
FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /citygen ./cmd/citygen

# Alpine brings root certificates, for Overpass, and BusyBox's wget, for the health check.
FROM alpine:3
RUN adduser -D -H -u 10001 citygen && mkdir /data && chown citygen /data
COPY --from=build /citygen /usr/local/bin/citygen
COPY samples/andorra-la-vella.osm.pbf /usr/share/citygen/
USER 10001
ENV CITYGEN_LISTEN=:3000 CITYGEN_DATA=/data CITYGEN_LOG_FORMAT=json
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=10m --retries=4 \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:3000/readyz"]
ENTRYPOINT ["citygen"]
CMD ["serve", "/usr/share/citygen/andorra-la-vella.osm.pbf"]
