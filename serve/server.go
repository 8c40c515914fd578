// Package serve puts cities and their rooms on the network: HTTP for what never changes and for
// lists, and a WebSocket for what moves. docs/protocol.md describes both.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"citygen/formats/city"
	"citygen/serve/gateway"
	"citygen/serve/room"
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
	rooms   []*room.Room
	gateway *gateway.Gateway
	// readers is held to read a city's files, and taken for good before Serve returns.
	readers sync.RWMutex
}

// New returns a server with no cities.
func New(limits gateway.Limits) *Server {
	s := new(Server)
	s.gateway = gateway.New(s.findRoom, limits)
	return s
}

// Add puts a city in the catalog with a room of its own, unless it is there already. The city must
// stay open until Serve returns.
func (s *Server) Add(c *city.City, opts room.Options) {
	if s.findCity(c.Digest) != nil {
		return
	}
	id := slug(c.Name)
	for n := 2; s.findRoom(id) != nil; n++ {
		id = fmt.Sprintf("%s-%d", slug(c.Name), n)
	}
	s.cities, s.rooms = append(s.cities, c), append(s.rooms, room.New(id, c, opts))
}

// slug makes a room's id, which people type and put in addresses, from a name.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	if len(words) == 0 {
		return "room"
	}
	return fmt.Sprintf("%.40s", strings.Join(words, "-"))
}

func (s *Server) findCity(digest string) *city.City {
	if i := slices.IndexFunc(s.cities, func(c *city.City) bool { return c.Digest == digest }); i >= 0 {
		return s.cities[i]
	}
	return nil
}

// findRoom takes "" for the first room.
func (s *Server) findRoom(id string) *room.Room {
	if i := slices.IndexFunc(s.rooms, func(r *room.Room) bool { return id == "" || r.Status().ID == id }); i >= 0 {
		return s.rooms[i]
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
	for _, r := range s.rooms {
		id := r.Status().ID
		if err := r.Prepare(running, func(done, total int64) { observer.Preparing(id, done, total) }); err != nil {
			stop(err)
			break
		}
		parts.Go(func() {
			if err := r.Run(running); err != nil {
				slog.Error("closed a room", "cause", err)
			}
		})
	}
	if running.Err() == nil {
		observer.Ready(s.roomStatuses())
	}
	<-running.Done()

	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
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

func (s *Server) roomStatuses() []room.Status {
	statuses := make([]room.Status, len(s.rooms))
	for i, r := range s.rooms {
		statuses[i] = r.Status()
	}
	return statuses
}
