package serve

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"strconv"

	"github.com/klauspost/compress/gzhttp"

	"citygen/formats/city"
	"citygen/serve/room"
)

//go:embed index.html
var indexHTML string

var indexPage = template.Must(template.New("index").Parse(indexHTML))

// CityInfo is an entry of /api/cities.
type CityInfo struct {
	Name        string     `json:"name"`
	Digest      string     `json:"digest"`
	ManifestURL string     `json:"manifest_url"`
	Bounds      [4]float64 `json:"bounds"`
	Buildings   int        `json:"buildings"`
	Beds        int        `json:"beds"`
	Bytes       int64      `json:"bytes"`
	Attribution string     `json:"attribution"`
}

func (s *Server) routes() http.Handler {
	compressed := http.NewServeMux()
	compressed.HandleFunc("GET /{$}", s.serveIndex)
	compressed.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	compressed.HandleFunc("GET /readyz", s.serveReadiness)
	compressed.HandleFunc("GET /api/cities", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.cityInfos()) })
	compressed.HandleFunc("GET /api/rooms", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.roomStatuses()) })
	compressed.HandleFunc("GET /api/rooms/{id}", s.serveRoom)
	compressed.HandleFunc("GET /cities/{digest}/{path...}", s.serveCityFile)

	mux := http.NewServeMux()
	mux.Handle("/", guarded(gzhttp.GzipHandler(compressed)))
	mux.Handle("GET /ws", s.gateway) // Outside any middleware, since it takes the socket over.
	return mux
}

// guarded keeps browsers from running or caching anything that was not meant for it.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // It fails only when the client has gone.
}

func (s *Server) cityInfos() []CityInfo {
	infos := make([]CityInfo, len(s.cities))
	for i, c := range s.cities {
		infos[i] = CityInfo{c.Name, c.Digest, room.ManifestURL(c), c.Bounds, c.Summary.Buildings, c.Summary.Beds, c.Bytes(), c.Attribution}
	}
	return infos
}

func (s *Server) serveIndex(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = indexPage.Execute(w, map[string]any{"Rooms": s.roomStatuses(), "Cities": s.cityInfos(), "Attribution": city.Attribution})
}

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	for _, status := range s.roomStatuses() {
		if status.State == room.Preparing {
			http.Error(w, fmt.Sprintf("room %s is %s, at %s", status.ID, status.State, status.Clock), http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ok")
}

func (s *Server) serveRoom(w http.ResponseWriter, r *http.Request) {
	text := r.URL.Query().Get("after")
	after, err := strconv.ParseUint(text, 10, 32)
	if text != "" && err != nil {
		http.Error(w, fmt.Sprintf("after must be a tick, from 0 to %d.", uint32(math.MaxUint32)), http.StatusBadRequest)
		return
	}
	detail, err := s.rooms.Get(r.PathValue("id"), uint32(after))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	writeJSON(w, detail)
}
