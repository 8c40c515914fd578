package serve

import (
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"citygen/serve/guard"
	"citygen/serve/reply"
	"citygen/serve/settings"
)

// door is the first to see every socket and request. It bounds what one address can hold open, and
// answers for the server while that starts.
type door struct {
	trust             guard.Trust
	sockets, requests *guard.Count
	releases          sync.Map // By net.Conn.
	inside            atomic.Pointer[inside]
}

type inside struct{ routes, gateway http.Handler }

func newDoor(s *settings.Settings) *door {
	return &door{trust: s.Trust(), sockets: guard.NewCount(s.RequestsPerAddress + 1), requests: guard.NewCount(s.RequestsPerAddress)}
}

func (d *door) open(routes, gateway http.Handler) { d.inside.Store(&inside{routes, gateway}) }

// watchSocket hangs up on an address that holds too many; one more than it may have requests lets
// it hear why. A proxy's sockets are many clients', and the gateway counts those that it takes over.
func (d *door) watchSocket(socket net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		address, isProxy := d.trust.Peer(socket.RemoteAddr().String())
		if isProxy {
			return
		}
		if release, ok := d.sockets.Hold(address); ok {
			d.releases.Store(socket, release)
		} else {
			_ = socket.Close()
		}
	case http.StateClosed, http.StateHijacked:
		if release, held := d.releases.LoadAndDelete(socket); held {
			release.(func())()
		}
	}
}

var errNotReady = reply.Refuse(http.StatusServiceUnavailable, "not_ready", "The server is starting or stopping. Try again in a moment.")

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Browsers may run and cache nothing, unless a handler says otherwise.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	switch inside := d.inside.Load(); {
	case r.URL.Path == "/healthz":
		fmt.Fprintln(w, "ok")
	case inside == nil:
		reply.Fail(w, errNotReady)
	case r.URL.Path == "/ws":
		inside.gateway.ServeHTTP(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead && !d.trust.AllowsOrigin(r):
		reply.Fail(w, reply.Refuse(http.StatusForbidden, "bad_origin", "Pages of other sites may not change anything on this server."))
	default:
		release, ok := d.requests.Hold(d.trust.Address(r))
		if !ok {
			reply.Fail(w, reply.Refuse(http.StatusTooManyRequests, "too_many_requests", "Your address has too many requests under way. Wait for some to finish."))
			return
		}
		defer release()
		inside.routes.ServeHTTP(w, r)
	}
}
