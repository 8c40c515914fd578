// Package gateway connects WebSocket clients to rooms. Each connection has one reader and one
// writer, deadlines on both, and a bounded queue, so that no client can hold up another.
package gateway

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/lxzan/gws"
	"golang.org/x/time/rate"

	"citygen/serve/room"
)

// Limits bound what clients can cost.
type Limits struct {
	Connections       int
	MessageBytes      int
	MessagesPerSecond int           // Twice as many may come at once.
	Join              time.Duration // To send Join.
	Silence           time.Duration // Without any message or pong. The server pings three times in it.
	Write             time.Duration // For the network to take one message.
}

// DefaultLimits are well above what a browser needs.
var DefaultLimits = Limits{Connections: 1024, MessageBytes: 4096, MessagesPerSecond: 200, Join: 10 * time.Second, Silence: 30 * time.Second, Write: 10 * time.Second}

// Gateway is the handler of /ws.
type Gateway struct {
	findRoom func(id string) *room.Room
	limits   Limits
	upgrader *gws.Upgrader

	stopping context.Context
	stop     context.CancelFunc
	mu       sync.Mutex
	open     int
	serving  sync.WaitGroup
}

// New returns a Gateway to the rooms that findRoom knows. It returns nil for any other id.
func New(findRoom func(id string) *room.Room, limits Limits) *Gateway {
	g := &Gateway{findRoom: findRoom, limits: limits}
	g.upgrader = gws.NewUpgrader(events{}, &gws.ServerOption{ReadMaxPayloadSize: limits.MessageBytes})
	g.stopping, g.stop = context.WithCancel(context.Background())
	return g
}

// ServeHTTP serves one client until it goes. w must be an http.Hijacker.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !sameOrigin(r) {
		http.Error(w, "Pages of other sites may not connect to this server.", http.StatusForbidden)
		return
	}
	if !g.admit() {
		http.Error(w, "The server cannot take another connection. Try again later.", http.StatusServiceUnavailable)
		return
	}
	defer g.dismiss()
	socket, err := g.upgrader.Upgrade(w, r)
	if err != nil {
		return // The upgrader has answered.
	}
	perSecond := g.limits.MessagesPerSecond
	newConnection(g, socket, rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)).serve()
}

// Close tells every client that the server is stopping, and waits for their sockets to close.
// http.Server.Shutdown does not know of them.
func (g *Gateway) Close() {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.serving.Wait()
}

// Connections returns how many clients are connected.
func (g *Gateway) Connections() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.open
}

func (g *Gateway) admit() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open >= g.limits.Connections || g.stopping.Err() != nil {
		return false
	}
	g.open++
	g.serving.Add(1)
	return true
}

func (g *Gateway) dismiss() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open--
	g.serving.Done()
}

// sameOrigin accepts this server's own pages, and programs, which send no origin.
func sameOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	return header == "" || err == nil && strings.EqualFold(origin.Host, r.Host)
}
