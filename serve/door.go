package serve

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"citygen/serve/guard"
	"citygen/serve/reply"
	"citygen/serve/settings"
)

// So many HTTP connections may be open, or more for many players. Without a limit, they could take
// the files that rooms need for saving.
const socketsMax, socketsPerPlayer = 8192, 8

// door is the first to see every socket and request. It bounds what one address can hold open, and
// answers for the server while that starts.
type door struct {
	trust             guard.Trust
	sockets, requests *guard.Count
	allSockets        *guard.Count // Under the zero address.
	unheeded          sync.Once
	releases          sync.Map // By net.Conn.
	inside            atomic.Pointer[inside]
}

type inside struct{ routes, gateway http.Handler }

func newDoor(s *settings.Settings) *door {
	return &door{
		trust: s.Trust(), sockets: guard.NewCount(s.RequestsPerAddress + 1), requests: guard.NewCount(s.RequestsPerAddress),
		allSockets: guard.NewCount(max(socketsMax, socketsPerPlayer*s.MaxConnections)),
	}
}

func (d *door) open(routes, gateway http.Handler) { d.inside.Store(&inside{routes, gateway}) }

// watchSocket hangs up on an address that holds too many; one more than it may have requests lets
// it hear why. A proxy's sockets are many clients', and the gateway counts those that it takes over.
func (d *door) watchSocket(socket net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		if release, ok := d.admit(socket); ok {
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

func (d *door) admit(socket net.Conn) (release func(), ok bool) {
	releaseAny, ok := d.allSockets.Hold(netip.Addr{})
	address, isProxy := d.trust.Peer(socket.RemoteAddr().String())
	if !ok || isProxy {
		return releaseAny, ok
	}
	releaseOwn, ok := d.sockets.Hold(address)
	if !ok {
		releaseAny()
		return nil, false
	}
	return func() { releaseAny(); releaseOwn() }, true
}

// noteProxy tells the operator, once, of the commonest mistake in setting one up.
func (d *door) noteProxy(r *http.Request) {
	if _, trusted := d.trust.Peer(r.RemoteAddr); !trusted && r.Header.Get("X-Forwarded-For") != "" {
		d.unheeded.Do(func() {
			slog.Warn("ignoring X-Forwarded-For; if its sender is your proxy, list it in trusted_proxies, or all its visitors share one address's limits", "sender", r.RemoteAddr)
		})
	}
}

// share lets the pages of allowed origins read answers, and reports whether a request only asks for that.
func (d *door) share(w http.ResponseWriter, r *http.Request) (preflight bool) {
	if len(d.trust.Origins) > 0 {
		w.Header().Add("Vary", "Origin")
	}
	if !d.trust.Lists(r.Header.Get("Origin")) {
		return false
	}
	w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	if r.Method == http.MethodOptions {
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
	}
	return r.Method == http.MethodOptions
}

var errNotReady = reply.Refuse(http.StatusServiceUnavailable, "not_ready", "The server is starting or stopping. Try again in a moment.")

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Browsers may run and cache nothing, unless a handler says otherwise.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if strings.Contains(r.Header.Get("Range"), ",") { // Many ranges cost more than the whole.
		r.Header.Del("Range")
	}
	d.noteProxy(r)
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch inside := d.inside.Load(); {
	case d.share(w, r):
		w.WriteHeader(http.StatusNoContent)
	case r.URL.Path == "/healthz" && reads:
		fmt.Fprintln(w, "ok")
	case inside == nil:
		reply.Fail(w, errNotReady)
	case r.URL.Path == "/ws":
		inside.gateway.ServeHTTP(w, r)
	case !reads && !d.trust.AllowsOrigin(r):
		reply.Fail(w, reply.ErrBadOrigin)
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
