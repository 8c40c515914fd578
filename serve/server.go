// Package serve puts cities and their rooms on the network: HTTP for what never changes and for
// lists, and a WebSocket for what moves. docs/protocol.md describes both.
package serve

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/serve/gateway"
	"citygen/serve/guard"
	"citygen/serve/room"
	"citygen/serve/rooms"
	"citygen/serve/saves"
)

const (
	requestTimeout  = 10 * time.Second
	responseTimeout = 5 * time.Minute // The largest table, on a slow line.
	idleTimeout     = time.Minute
	shutdownTimeout = 5 * time.Second
	headerBytesMax  = 32 << 10
)

// Server is a catalog of cities, and rooms on them. Add the cities, then Serve.
type Server struct {
	cities  []*city.City
	named   []rooms.Request
	rooms   *rooms.Manager
	gateway *gateway.Gateway
	// readers is held to read a city's files, and taken for good before Serve returns.
	readers sync.RWMutex
}

// New returns a server with no cities. Each room's world has the packs that extend gives its city.
func New(data string, limits rooms.Limits, extend func(*city.City, []string) (*catalog.Catalog, error)) (*Server, error) {
	s := new(Server)
	storage, err := saves.OpenFolder(filepath.Join(data, "rooms"))
	if err != nil {
		return nil, err
	}
	s.rooms, err = rooms.New(rooms.Options{Limits: limits, Storage: storage, Packs: extend, Acquire: func(digest string) (*city.City, func(), error) {
		if c := s.findCity(digest); c != nil {
			return c, func() {}, nil
		}
		return nil, nil, errors.New("it was not named")
	}})
	s.gateway = gateway.New(s.rooms, gateway.DefaultLimits, guard.Trust{})
	return s, err
}

// Add puts a city in the catalog with a room of its own, unless it is there already. The city must
// stay open until Serve returns.
func (s *Server) Add(c *city.City, request rooms.Request) {
	if request.City = c.Digest; s.findCity(c.Digest) == nil {
		s.cities, s.named = append(s.cities, c), append(s.named, request)
	}
}

func (s *Server) findCity(digest string) *city.City {
	if i := slices.IndexFunc(s.cities, func(c *city.City) bool { return c.Digest == digest }); i >= 0 {
		return s.cities[i]
	}
	return nil
}

// Observer is told how the rooms' preparation goes, on Serve's goroutine.
type Observer interface {
	Preparing(id string, done, total int64)
	// Ready says that every room can be joined.
	Ready(rooms []room.Status)
}

// Serve answers on a listener at once, prepares the rooms one at a time, and runs them until ctx is
// done. It then tells the players, closes every socket and returns nil.
func (s *Server) Serve(ctx context.Context, listener net.Listener, observer Observer) error {
	running, stop := context.WithCancelCause(ctx)
	web := &http.Server{
		Handler: s.routes(), MaxHeaderBytes: headerBytesMax,
		ReadTimeout: requestTimeout, WriteTimeout: responseTimeout, IdleTimeout: idleTimeout,
	}
	var parts sync.WaitGroup
	parts.Go(func() { stop(web.Serve(listener)) })
	for _, request := range s.named {
		if _, err := s.rooms.Ensure(running, request, func(r room.Status) { observer.Preparing(r.ID, int64(1000*r.Progress), 1000) }); err != nil && running.Err() == nil {
			stop(err)
		}
	}
	if running.Err() == nil {
		observer.Ready(s.roomStatuses())
	}
	<-running.Done()

	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := s.rooms.Shutdown(deadline); err != nil {
		slog.Error("could not save every room", "cause", err)
	}
	s.gateway.Close()
	if web.Shutdown(deadline) != nil {
		_ = web.Close()
	}
	parts.Wait()
	s.readers.Lock()
	if cause := context.Cause(running); !errors.Is(cause, context.Cause(ctx)) {
		return cause
	}
	return nil
}

func (s *Server) roomStatuses() []room.Status { return s.rooms.List() }
