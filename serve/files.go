package serve

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"time"

	"citygen/formats/city"
)

// serveCityFile gives out the files that a city's manifest lists, straight from their mappings.
// The path is only ever looked up in that list.
func (s *Server) serveCityFile(w http.ResponseWriter, r *http.Request) {
	c, name := s.findCity(r.PathValue("digest")), r.PathValue("path")
	if c == nil || !s.readers.TryRLock() {
		http.Error(w, "There is no such city. /api/cities lists them.", http.StatusNotFound)
		return
	}
	defer s.readers.RUnlock()
	if name == city.ManifestPath {
		w.Header().Set("Cache-Control", immutable)
		writeJSON(w, c.Manifest)
		return
	}
	content, release, err := c.Map(name)
	switch {
	case errors.Is(err, city.ErrBusy):
		http.Error(w, "Too many files are being read. Try again.", http.StatusServiceUnavailable)
	case err != nil:
		if _, listed := c.File(name); !listed && errors.Is(err, fs.ErrNotExist) {
			http.Error(w, "The city's manifest lists no such file.", http.StatusNotFound)
			return
		}
		slog.Error("could not serve a city's file", "cause", err)
		http.Error(w, "The server's copy of this file is damaged.", http.StatusInternalServerError)
	default:
		defer release()
		file, _ := c.File(name)
		w.Header().Set("Cache-Control", immutable)
		w.Header().Set("ETag", `W/"`+file.SHA256+`"`) // Weak, since the encoding varies.
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

const immutable = "public, max-age=31536000, immutable"

var contentTypes = map[string]string{".arrow": "application/vnd.apache.arrow.file", ".json": "application/json"}
