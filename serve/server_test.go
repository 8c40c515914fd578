package serve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/internal/testkit/testcity"
	"citygen/pipeline"
	"citygen/serve"
	"citygen/serve/bots"
	"citygen/serve/gateway"
	"citygen/serve/room"
	"citygen/serve/stream"
	"citygen/simulator"
)

// site is a server on a loopback socket. Its room stays unready until open is called.
type site struct {
	*testing.T
	url            *url.URL
	proceed, ready chan struct{}
}

func (s site) Preparing(string, int64, int64) { <-s.proceed }
func (s site) Ready([]room.Status)            { close(s.ready) }
func (s site) open()                          { close(s.proceed); <-s.ready }

func start(t *testing.T, c *city.City) site {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}, make(chan struct{}), make(chan struct{})}
	server := serve.New(gateway.DefaultLimits)
	for range 2 {
		server.Add(c, room.Options{World: simulator.Options{Residents: 20_000}, Speed: 5})
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx, listener, s) }()
	t.Cleanup(func() {
		if stop(); <-ended != nil {
			t.Error("the server did not stop cleanly")
		}
	})
	return s
}

type answer struct {
	header     http.Header
	body       []byte
	compressed bool
}

func (s site) get(path string, wantStatus int, headers ...string) answer {
	s.Helper()
	request, _ := http.NewRequestWithContext(s.Context(), http.MethodGet, "http://"+s.url.Host+path, nil)
	if len(headers) > 0 {
		request.Header.Set(headers[0], headers[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != wantStatus {
		s.Errorf("%s: status %d, want %d; %v", path, response.StatusCode, wantStatus, err)
	}
	return answer{response.Header, body, response.Uncompressed}
}

func TestRoutes(t *testing.T) {
	c := testcity.OpenDir(t, testcity.Build(t, pipeline.Options{Input: testcity.Sample(t), Name: "<b>Вила</b> Nova"}))
	s := start(t, c)
	s.get("/healthz", http.StatusOK)
	s.get("/readyz", http.StatusServiceUnavailable)
	s.open()
	s.get("/readyz", http.StatusOK)
	if page := string(s.get("/", http.StatusOK).body); strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;b&gt;Вила") || !strings.Contains(page, "OpenStreetMap contributors") {
		t.Errorf("the page is %s", page)
	}

	var rooms []room.Status
	var cities []serve.CityInfo
	var manifest city.Manifest
	if json.Unmarshal(s.get("/api/rooms", http.StatusOK).body, &rooms) != nil || len(rooms) != 1 || rooms[0].ID != "b-вила-b-nova" {
		t.Fatalf("the rooms are %+v", rooms)
	}
	s.get("/api/rooms/"+rooms[0].ID+"?after=x", http.StatusBadRequest)
	s.get("/api/rooms/hall", http.StatusNotFound)
	if json.Unmarshal(s.get("/api/cities", http.StatusOK).body, &cities) != nil || len(cities) != 1 {
		t.Fatalf("the cities are %+v", cities)
	}
	if json.Unmarshal(s.get(cities[0].ManifestURL, http.StatusOK).body, &manifest) != nil || manifest.ComputeDigest() != c.Digest {
		t.Errorf("the manifest has digest %s", manifest.ComputeDigest())
	}

	base := "/cities/" + c.Digest + "/"
	table := s.get(base+city.Places.Path(), http.StatusOK)
	stored, _ := os.ReadFile(filepath.Join(c.Dir, city.Places.Path()))
	if !bytes.Equal(table.body, stored) || !table.compressed || !strings.Contains(table.header.Get("Cache-Control"), "immutable") {
		t.Errorf("got %d of %d bytes, compressed %v, with %v", len(table.body), len(stored), table.compressed, table.header)
	}
	s.get(base+city.Places.Path(), http.StatusNotModified, "If-None-Match", table.header.Get("ETag"))

	if os.WriteFile(filepath.Join(c.Dir, "unlisted"), nil, 0o600) != nil || os.WriteFile(filepath.Join(c.Dir, city.ReportPath), nil, 0o600) != nil {
		t.Fatal("cannot alter the city")
	}
	s.get(base+city.ReportPath, http.StatusInternalServerError)
	for _, path := range []string{base, base + "unlisted", base + "tables", base + "..%2fcity%2funlisted", base + "%00", "/cities/00/manifest.json"} {
		if cache := s.get(path, http.StatusNotFound).header.Get("Cache-Control"); cache != "no-store" {
			t.Errorf("%s may be cached: %s", path, cache)
		}
	}
}

func TestBotsWatchAndReport(t *testing.T) {
	s := start(t, testcity.Open(t))
	s.open()
	opts := bots.Options{Server: s.url, Clients: 4, Duration: 2 * time.Second, View: 300 * geom.Metre}
	r, err := bots.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if r.Errors+r.Disconnects > 0 || r.VisibleMean == 0 || r.KBPerSMax < r.KBPerSMean || r.BytesPerMovingEntityS == 0 || r.TickP50Ms == 0 || r.SpeedAchieved == 0 {
		t.Errorf("the report is %+v", r)
	}
	opts.View = 2 * stream.ViewSideMax
	if r, err = bots.Run(t.Context(), opts); err != nil || r.Errors != 4 || r.Disconnects != 0 || len(r.Problems) != 1 {
		t.Errorf("refused views gave %+v, %v", r, err)
	}
	opts.Room = "hall"
	if _, err := bots.Run(t.Context(), opts); err == nil {
		t.Error("bots joined a room that does not exist")
	}
}
