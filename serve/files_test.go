package serve_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"citygen/formats/city"
	"citygen/serve/cities"
	"citygen/serve/settings"
)

func TestCityFiles(t *testing.T) {
	opts := options(t, quarter(t, "<b>Вила</b>"))
	s, _ := start(t, opts)
	listed := as[[]cities.Info](t, s.get("/api/cities"))[0]
	if manifest := as[city.Manifest](t, s.get(listed.ManifestURL)); manifest.ComputeDigest() != listed.Digest || manifest.Name != "<b>Вила</b>" {
		t.Errorf("the manifest of %s has digest %s", manifest.Name, manifest.ComputeDigest())
	}
	if packed, plain := s.get(listed.ManifestURL), s.get(listed.ManifestURL, "Accept-Encoding", "gzip;q=0"); !packed.compressed || !bytes.Equal(packed.body, plain.body) {
		t.Errorf("the manifest came with %v, and with %v", packed.header, plain.header)
	}
	if thumbnail := s.get(listed.ThumbnailURL); thumbnail.header.Get("Content-Type") != "image/png" || !bytes.HasPrefix(thumbnail.body, []byte("\x89PNG")) {
		t.Errorf("the thumbnail has %v", thumbnail.header)
	}

	base, dir := "/cities/"+listed.Digest+"/", filepath.Join(opts.Data, "cities", listed.Digest)
	table := s.get(base + city.Places.Path())
	stored, _ := os.ReadFile(filepath.Join(dir, city.Places.Path()))
	if !bytes.Equal(table.body, stored) || !table.compressed || !strings.Contains(table.header.Get("Cache-Control"), "immutable") {
		t.Errorf("got %d of %d bytes, compressed %v, with %v", len(table.body), len(stored), table.compressed, table.header)
	}
	s.call("GET "+base+city.Places.Path(), "", http.StatusNotModified, "If-None-Match", table.header.Get("ETag"))
	s.call("GET "+base+city.Places.Path(), "", http.StatusPartialContent, "Range", "bytes=0-5")
	s.get(base+city.Places.Path(), "Range", "bytes=0-5,8-9")

	if os.WriteFile(filepath.Join(dir, "unlisted"), nil, 0o600) != nil || os.WriteFile(filepath.Join(dir, city.ReportPath), nil, 0o600) != nil {
		t.Fatal("cannot alter the city")
	}
	if damaged := s.refuses("GET "+base+city.ReportPath, "", http.StatusInternalServerError, "internal"); strings.Contains(string(damaged.body), opts.Data) {
		t.Errorf("a path leaked: %s", damaged.body)
	}
	for path, code := range map[string]string{
		base: "no_such_file", base + "unlisted": "no_such_file", base + "tables": "no_such_file", base + "%00": "no_such_file",
		base + "..%2f..%2fcitygen.lock": "no_such_file", base + "%2e%2e/%2e%2e/citygen.lock": "no_such_file", base + `..%5c..%5ccitygen.lock`: "no_such_file",
		base + "../../citygen.lock": "not_found", "/cities/00/manifest.json": "no_such_city", "/cities/%2e%2e/citygen.lock": "no_such_city",
		"/api/cities/..%2fcache%2f" + listed.Digest + "/thumbnail.png": "no_such_city", "/api/jobs/..%2fcitygen.lock": "no_such_job",
	} {
		s.refuses("GET "+path, "", http.StatusNotFound, code)
	}
}

func (s site) dial(request string) net.Conn {
	s.Helper()
	socket, err := net.Dial("tcp", s.url.Host)
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = socket.Close() })
	_ = socket.SetDeadline(time.Now().Add(5 * time.Second)) // Sooner than the server's own time-out.
	_, _ = io.WriteString(socket, request)
	return socket
}

func TestStalledClientsHoldUpOnlyTheirOwnAddress(t *testing.T) {
	opts := options(t, quarter(t, "town"))
	opts.RequestsPerAddress, opts.TrustedProxies = 40, []settings.Network{"127.0.0.1"}
	s, named := start(t, opts)
	staller, path := netip.MustParseAddr("192.0.2.1"), "/cities/"+named[0].CityDigest+"/"+city.Places.Path()
	for range opts.RequestsPerAddress { // More than there are compressors.
		socket := s.dial(fmt.Sprintf("POST /api/rooms HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: %v\r\nContent-Type: application/json\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n", staller))
		if _, err := socket.Read(make([]byte, 1)); err != nil { // The handler is now waiting for the body.
			t.Fatal(err)
		}
	}
	s.refuses("GET "+path, "", http.StatusTooManyRequests, "too_many_requests", "X-Forwarded-For", staller.String())
	if table := s.get(path, "X-Forwarded-For", "192.0.2.2"); table.compressed || !bytes.HasPrefix(table.body, []byte("ARROW1")) {
		t.Errorf("another address got %.20q, compressed %v", table.body, table.compressed)
	}
}

func TestAStalledReaderHoldsUpNothing(t *testing.T) {
	opts := options(t, quarter(t, "town"))
	s, named := start(t, opts)
	digest := named[0].CityDigest
	manifest := as[city.Manifest](t, s.get("/cities/"+digest+"/"+city.ManifestPath))
	largest := slices.MaxFunc(manifest.Files, func(a, b city.File) int { return cmp.Compare(a.Size, b.Size) })
	path := "/cities/" + digest + "/" + largest.Path

	// It asks for far more than the sockets' buffers hold, and reads one byte.
	const asked = 64 << 20
	socket := s.dial(strings.Repeat("GET "+path+" HTTP/1.1\r\nHost: a\r\n\r\n", int(asked/largest.Size)))
	if _, err := socket.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if other := s.get(path); int64(len(other.body)) != largest.Size {
		t.Errorf("another reader got %d of %d bytes", len(other.body), largest.Size)
	}
	s.call("DELETE /api/admin/rooms/town", "", http.StatusNoContent, asOperator...)
	s.call("DELETE /api/admin/cities/"+digest, "", http.StatusNoContent, asOperator...)
	s.stop()
	_ = socket.SetDeadline(time.Now().Add(time.Minute))
	if got, err := io.Copy(io.Discard, socket); got > asked/2 || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the reader was not cut off: %d bytes, %v", got, err)
	}
}

func TestAnAddressCannotHoardSockets(t *testing.T) {
	opts := options(t)
	opts.RequestsPerAddress = 2
	s, _ := start(t, opts)
	first, _, _ := s.dial(""), s.dial(""), s.dial("")
	if _, err := s.dial("").Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("a fourth socket gave %v", err)
	}
	_ = first.Close()
	waitUntil(t, "there is a place again", func() bool {
		answer, _ := io.ReadAll(s.dial("GET /healthz HTTP/1.0\r\n\r\n"))
		return bytes.HasSuffix(answer, []byte("ok\n"))
	})
}
