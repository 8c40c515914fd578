package cluster

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"citygen/serve/gateway"
	"citygen/serve/reply"
	"citygen/serve/room"
)

const (
	beatPeriod   = 500 * time.Millisecond
	secretHeader = "Citygen-Node"
)

// member is a node's heartbeat. A node holds its leases for as long as this is on the board.
type member struct {
	ID      string
	Address string
	Secret  string // What other nodes must show to it.
	Leaving bool   // It takes no further room.
}

func (n *Node) member(id string) *member { return get[member](n.board, nodePrefix+id) }

func (r *Rooms) beat(ctx context.Context) error {
	n := r.node
	data, _ := json.Marshal(member{n.id, n.listener.Addr().String(), n.secret, r.leaving.Load()}) // It holds only text.
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if _, err := n.board.kv.Put(ctx, nodePrefix+n.id, data); err != nil {
		return err
	}
	return n.board.sync(ctx)
}

// keepBeating removes a member that has been silent through a lease's worth of this node's own
// good beats. So no clocks are compared, and no lease runs out while NATS itself is away.
func (r *Rooms) keepBeating(ctx context.Context) {
	type silence struct {
		revision uint64
		beats    time.Duration
	}
	n, silences := r.node, map[string]silence{}
	every(ctx, beatPeriod, func() {
		before := silences
		if silences = map[string]silence{}; r.beat(ctx) != nil {
			return
		}
		for key, m := range all[member](n.board) {
			s := silence{revision: n.board.entry(key).revision}
			if before[key].revision == s.revision {
				s.beats = before[key].beats + 1
			}
			if silences[key] = s; s.beats*beatPeriod >= n.lease {
				attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
				if write[member](attempt, n.board, key, nil, s.revision) == nil {
					slog.Warn("a silent node has lost its leases", "node", m.ID, "address", m.Address)
				}
				cancel()
			}
		}
	})
}

func every(ctx context.Context, period time.Duration, work func()) {
	for ticks := time.Tick(period); ctx.Err() == nil; {
		work()
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// link is the way to a member.
type link struct {
	gateway.Peer
	cut context.CancelFunc
}

// relink keeps a link to each member, and cuts those to the rest.
func (r *Rooms) relink() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, l := range r.links {
		if r.node.member(id) == nil {
			time.AfterFunc(beatPeriod, l.cut) // The last words of a node that has left may be on their way.
			delete(r.links, id)
		}
	}
	for _, m := range all[member](r.node.board) {
		if r.links[m.ID] == nil {
			l := &link{Peer: gateway.Peer{Address: m.Address, Header: http.Header{secretHeader: {m.Secret}}}}
			l.Alive, l.cut = context.WithCancel(r.node.life)
			r.links[m.ID] = l
		}
	}
}

// peer returns nil for a node that is not a member.
func (r *Rooms) peer(node string) *gateway.Peer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l := r.links[node]; l != nil {
		return &l.Peer
	}
	return nil
}

// servePeers answers only those who have read this node's secret from NATS.
func (n *Node) servePeers(handler http.Handler) {
	server := &http.Server{ReadHeaderTimeout: patience, IdleTimeout: 2 * time.Minute, Handler: reply.Handler(func(w http.ResponseWriter, r *http.Request) error {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get(secretHeader)), []byte(n.secret)) != 1 {
			return reply.Refuse(http.StatusForbidden, "not_a_node", "This address is for the cluster's own nodes.")
		}
		handler.ServeHTTP(w, r)
		return nil
	})}
	_ = server.Serve(n.listener) // Until that is closed.
	_ = server.Close()
}

// direct takes no proxy from the environment.
var direct = &http.Transport{IdleConnTimeout: time.Minute, DisableCompression: true}

// Forward sends a request about the room {id} to the node that runs it, and otherwise to local.
func (r *Rooms) Forward(local http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		held := r.node.leases().Rooms[request.PathValue("id")]
		peer := r.peer(held.Node)
		if peer == nil || held.Node == r.node.id {
			local.ServeHTTP(w, request)
			return
		}
		ctx, cancel := context.WithCancel(request.Context())
		defer cancel()
		defer context.AfterFunc(peer.Alive, cancel)()
		proxy := httputil.ReverseProxy{
			Transport: direct,
			Rewrite: func(p *httputil.ProxyRequest) {
				p.SetURL(&url.URL{Scheme: "http", Host: peer.Address})
				p.Out.Header[secretHeader] = peer.Header[secretHeader]
			},
			ModifyResponse: func(answer *http.Response) error {
				for name := range w.Header() {
					answer.Header.Del(name)
				}
				return nil
			},
			ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
				if request.Method == http.MethodGet && request.PathValue("action") == "" {
					local.ServeHTTP(w, request) // What its owner last said will do.
				} else {
					reply.Fail(w, room.ErrMoved)
				}
			},
		}
		proxy.ServeHTTP(w, request.WithContext(ctx))
	})
}
