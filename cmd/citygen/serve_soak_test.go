//go:build linux

package main

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"citygen/geometry/geom"
	"citygen/internal/testkit/testcity"
	"citygen/schemas/wire"
	"citygen/serve/bots"
	"citygen/serve/room"
)

var soak = flag.Duration("soak", 0, "how long TestSoak runs, from 3m; by default it is skipped")

// TestSoak has 150 bots come and go in five rooms, in waves. After each wave a room is closed, for
// the next to reopen. In the last third the server must hold about as much as before.
func TestSoak(t *testing.T) {
	const wave, roomCount, residents = 28 * time.Second, 5, 3000
	if *soak < 3*time.Minute {
		t.Skip("give -soak=10m")
	}
	c := testcity.Open(t)
	s := startServer(t, t.TempDir(), c.Dir, fmt.Sprint("--residents=", residents), "--log-level=warn", "--save-every-s=10", "--resume-s=1", "--connects-per-minute=10000", "--address-share-percent=100")
	for range roomCount - 1 {
		s.call(http.MethodPost, "/api/rooms", fmt.Sprintf(`{"city": %q, "residents": %d}`, c.Digest, residents), http.StatusCreated)
	}
	rooms := decoded[[]room.Status](t, s.call(http.MethodGet, "/api/rooms", "", http.StatusOK))
	address, _ := url.Parse(s.url)

	held, joins := map[string][]float64{}, make([]int, roomCount)
	for n, began := 0, time.Now(); time.Since(began) < *soak; n++ {
		var playing sync.WaitGroup
		for i, status := range rooms {
			playing.Go(func() {
				speed := []int{1, 5, 20}[(n+i)%3]
				report, err := bots.Run(t.Context(), bots.Options{
					Server: address, Room: status.ID, Clients: 30, Duration: wave, Stay: 8 * time.Second, View: 300 * geom.Metre, Lod: wire.Lod_LOD_FLOOR, Speed: &speed,
				})
				if err != nil || report.Errors+report.Disconnects > 0 {
					t.Errorf("wave %d in room %s: %v %+v", n, status.ID, err, report)
					return
				}
				joins[i] += report.Joins
			})
		}
		playing.Wait()
		time.Sleep(2 * time.Second) // Dropped seats lapse.
		now := s.holdings()
		for what, amount := range now {
			held[what] = append(held[what], amount)
		}
		t.Logf("after wave %d: %v", n, now)
		s.call(http.MethodPost, "/api/admin/rooms/"+rooms[n%roomCount].ID+"/close", "", http.StatusOK)
	}
	t.Logf("joins by room: %v", joins)
	for _, what := range slices.Sorted(maps.Keys(held)) {
		amounts := held[what]
		third := len(amounts) / 3
		before, after := slices.Max(amounts[:len(amounts)-third]), slices.Max(amounts[len(amounts)-third:])
		if t.Logf("%s: at most %.0f, and then %.0f", what, before, after); after > before*1.1+3 {
			t.Errorf("%s has grown: %v", what, amounts)
		}
	}
}

// holdings measures what a leak would add to.
func (s *runningServer) holdings() map[string]float64 {
	read := func(name string) string {
		content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.process.Process.Pid, name))
		return string(content)
	}
	figure := func(text, name string) float64 {
		found := regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindStringSubmatch(text)
		if found == nil {
			s.Fatalf("the server does not report %s", name)
		}
		value, _ := strconv.ParseFloat(found[1], 64)
		return value
	}
	metrics := string(s.call(http.MethodGet, "/metrics", "", http.StatusOK))
	return map[string]float64{
		"anonymous MiB": float64(int(figure(read("status"), "RssAnon:")) >> 10), "mappings": float64(strings.Count(read("maps"), "\n")),
		"goroutines": figure(metrics, "go_goroutines"), "files": figure(metrics, "process_open_fds"),
	}
}
