package serve_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"citygen/internal/testkit/testcity"
	"citygen/serve/client"
	"citygen/serve/packs"
	"citygen/serve/room"
	"citygen/serve/settings"
)

func TestOpeningRooms(t *testing.T) {
	opts := options(t, quarter(t, "town"))
	opts.MaxRooms, opts.MaxResidents, opts.RoomsPerHour, opts.AllowedOrigins = 3, 500, 1, []settings.URL{"https://front.test/"}
	opts.TrustedProxies = []settings.Network{"127.0.0.0/8"}
	s, named := start(t, opts)
	const post = "POST /api/rooms"
	with := func(fields string) string { return `{"city": "` + named[0].CityDigest + `"` + fields + `}` }

	for body, code := range map[string]string{
		"": "bad_request", with("") + "x": "bad_request", with(`, "owner": 1`): "bad_request", with(`, "seed": -1`): "bad_request", with(`, "seed": 1.5`): "bad_request",
		with(`, "residents": 501`): "bad_population", with(`, "residents": -1`): "bad_population", with(`, "packs": ["/etc"]`): "bad_packs",
	} {
		s.refuses(post, body, http.StatusBadRequest, code)
	}
	if wrong := s.refuses(post, with(`, "residents": "5"`), http.StatusBadRequest, "bad_request"); !strings.Contains(string(wrong.body), "residents cannot be this string") {
		t.Errorf("a string for a number gave %s", wrong.body)
	}
	if wrong := s.refuses(post, with(`, "seed": "abc"`), http.StatusBadRequest, "bad_request"); !strings.Contains(string(wrong.body), "seed must be") {
		t.Errorf("a word for a seed gave %s", wrong.body)
	}
	s.refuses(post, `{"city": "../x"}`, http.StatusNotFound, "no_such_city")
	s.refuses(post, with(strings.Repeat(" ", 20_000)), http.StatusRequestEntityTooLarge, "too_large")
	s.refuses(post, with(""), http.StatusUnsupportedMediaType, "not_json", "Content-Type", "text/plain")
	s.refuses(post, with(""), http.StatusForbidden, "bad_origin", "Origin", "https://elsewhere.test")

	// None of those used up the address's one room.
	created := s.call(post, with(`, "seed": "18446744073709551615", "residents": 100`), http.StatusCreated, "Origin", "https://front.test")
	waitUntil(t, "the room opens", func() bool { return as[room.Status](t, s.get(created.header.Get("Location"))).State == room.Open })
	if r := as[room.Status](t, s.get(created.header.Get("Location"))); r.Seed != 1<<64-1 || r.Residents != 100 || !slices.Equal(r.Packs, []string{"core"}) {
		t.Errorf("the room is %+v", r)
	}
	if s.refuses(post, with(""), http.StatusTooManyRequests, "too_often").header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.call(post, `{"city": "town", "seed": 7}`, http.StatusCreated, "X-Forwarded-For", "192.0.2.1", "Origin", "http://"+s.url.Host)
	s.refuses(post, with(""), http.StatusConflict, "too_many_rooms", "X-Forwarded-For", "192.0.2.2")
	s.refuses("GET /api/rooms/town?after=x", "", http.StatusBadRequest, "bad_request")
	s.refuses("GET /api/rooms/hall", "", http.StatusNotFound, "no_such_room")
}

func TestAForwardedAddressFromAStrangerIsIgnored(t *testing.T) {
	opts := options(t)
	opts.PostsPerMinute = 1
	s, _ := start(t, opts)
	s.refuses("POST /api/rooms", "", http.StatusBadRequest, "bad_request", "X-Forwarded-For", "192.0.2.1")
	s.refuses("POST /api/jobs", "", http.StatusTooManyRequests, "too_often", "X-Forwarded-For", "192.0.2.2")
}

func TestPacksOnOffer(t *testing.T) {
	dir, opts := t.TempDir(), options(t, quarter(t, "town"))
	err := os.CopyFS(dir, fstest.MapFS{
		"words/localizations/ru.jsonc": {Data: []byte(`{"words": {"title": "Слова"}, "labels": {"uses": {"school": "Гимназия"}}}`)},
		"more/pack.jsonc":              {Data: []byte(`{"requires": ["words", "core"]}`)},
		"edits/edits.jsonc":            {Data: []byte(`{"overrides": {"way/1": {"building": "school"}}}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	s, named := start(t, opts)
	s.stop()
	opts.Cities, opts.Packs = nil, []string{filepath.Join(dir, "more"), filepath.Join(dir, "words"), filepath.Join(dir, "edits")}
	s, _ = start(t, opts)

	offered := as[[]packs.Info](t, s.get("/api/packs?lang=ru-RU"))
	if len(offered) != 4 {
		t.Fatalf("offered: %+v", offered)
	}
	core, words, more, edits := offered[0], offered[1], offered[2], offered[3]
	if !core.Required || core.Labels["uses"]["school"] == "" || words.Title != "Слова" || len(words.Labels["uses"]) != 1 || words.Labels["uses"]["school"] != "Гимназия" ||
		words.ShapesCity || !slices.Equal(more.Requires, []string{"words"}) || !edits.ShapesCity {
		t.Errorf("offered: %+v", offered[1:])
	}
	with := func(id string) string { return `{"city": "` + named[0].CityDigest + `", "packs": ["` + id + `"]}` }
	if r := as[room.Status](t, s.call("POST /api/rooms", with("more"), http.StatusCreated)); !slices.Equal(r.Packs, []string{"core", "words", "more"}) {
		t.Errorf("the room has packs %v", r.Packs)
	}
	if refusal := s.refuses("POST /api/rooms", with("edits"), http.StatusBadRequest, "bad_packs"); strings.Contains(string(refusal.body), dir) || !strings.Contains(string(refusal.body), "edits") {
		t.Errorf("a path leaked, or the pack is not named: %s", refusal.body)
	}
}

func TestAnEditedPackIsAnotherPack(t *testing.T) {
	opts := options(t, quarter(t, "town"))
	opts.Packs, opts.Residents = []string{filepath.Join(t.TempDir(), "idle")}, 100
	if err := os.Mkdir(opts.Packs[0], 0o700); err != nil {
		t.Fatal(err)
	}
	roomWith := func(content string) room.Status {
		if err := os.WriteFile(filepath.Join(opts.Packs[0], "people.jsonc"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s, named := start(t, opts)
		s.stop()
		return named[0]
	}
	const first, edited = `{"people": {"employed_percent": 10}}`, `{"people": {"employed_percent": 20}}`
	for _, c := range []struct{ content, want string }{{first, "town"}, {edited, "town-2"}, {first + " // A comment.", "town"}} {
		if got := roomWith(c.content); got.ID != c.want || got.State != room.Open {
			t.Errorf("%s gave %+v, want %s", c.content, got, c.want)
		}
	}

	// Without snapshots, the journal leads the seed to the same state only with the same packs.
	snapshots, _ := filepath.Glob(filepath.Join(opts.Data, "rooms", "*", "*.save"))
	for _, path := range snapshots {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	opts.Cities = nil
	s, _ := start(t, opts)
	for id, want := range map[string]bool{"town": true, "town-2": false} {
		player, err := client.Join(t.Context(), s.url, id, "Ada")
		if err == nil {
			player.Drop()
		}
		if (err == nil) != want || !want && !strings.Contains(err.Error(), "packs have changed") {
			t.Errorf("joining %s gave %v", id, err)
		}
	}
}

func TestACityWithNoWayOutGetsNoRoom(t *testing.T) {
	c := testcity.FromXML(t, `<osm><node id="1" lat="47" lon="9"/><node id="2" lat="47" lon="9.00015"/><node id="3" lat="47.0001" lon="9.00015"/><node id="4" lat="47.0001" lon="9"/>
		<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="1"/><tag k="building" v="house"/></way></osm>`)
	opts := options(t)
	if err := os.CopyFS(filepath.Join(opts.Data, "cities", c.Digest), os.DirFS(c.Dir)); err != nil || c.Summary.Beds == 0 {
		t.Fatal(err, c.Summary)
	}
	s, _ := start(t, opts)
	s.refuses("POST /api/rooms", `{"city": "`+c.Digest+`"}`, http.StatusBadRequest, "bad_population")
}

func TestPagesOfAllowedOriginsMayReadAnswers(t *testing.T) {
	const allowing = "Access-Control-Allow-Origin"
	opts := options(t)
	opts.AllowedOrigins = []settings.URL{"https://front.test"}
	s, _ := start(t, opts)
	if asked := s.call("OPTIONS /api/rooms", "", http.StatusNoContent, "Origin", "https://front.test"); !strings.Contains(asked.header.Get("Access-Control-Allow-Headers"), "Content-Type") {
		t.Errorf("a preflight gave %v", asked.header)
	}
	s.refuses("OPTIONS /api/rooms", "", http.StatusForbidden, "bad_origin", "Origin", "https://elsewhere.test")
	for origin, want := range map[string]string{"https://front.test": "https://front.test", "https://elsewhere.test": "", "": ""} {
		if header := s.get("/api/rooms", "Origin", origin).header; header.Get(allowing) != want || !slices.Contains(header.Values("Vary"), "Origin") {
			t.Errorf("%q got %v", origin, header)
		}
	}
}

func TestMetricsArePrivate(t *testing.T) {
	opts := options(t)
	s, _ := start(t, opts)
	s.get("/metrics")
	s.refuses("GET /metrics", "", http.StatusForbidden, "private", "X-Forwarded-For", "127.0.0.1")
	s.get("/metrics", append([]string{"X-Forwarded-For", "192.0.2.1"}, asOperator...)...)
	opts.Data, opts.MetricsFrom, opts.AdminToken = t.TempDir(), []settings.Network{"192.0.2.0/24"}, ""
	s, _ = start(t, opts)
	s.refuses("GET /metrics", "", http.StatusForbidden, "private", "Authorization", "Bearer ")
}
