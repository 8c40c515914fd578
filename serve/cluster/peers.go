package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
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
	secretHeader = "Citygen-Node"
	// peerName is in every node's certificate. What tells nodes apart is the certificate itself.
	peerName = "citygen-node"
)

// newCertificate returns one that signs itself. Others trust it because they have read it from NATS.
func newCertificate() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return tls.Certificate{}, err
	}
	form := &x509.Certificate{DNSNames: []string{peerName}, NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(100, 0, 0)}
	signed, err := x509.CreateCertificate(rand.Reader, form, form, public, private)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: private}, err
}

// link is the way to a member.
type link struct {
	gateway.Peer
	transport *http.Transport
	cut       context.CancelFunc
}

func (n *Node) linkTo(m *member) *link {
	trusted := x509.NewCertPool()
	if certificate, err := x509.ParseCertificate(m.Certificate); err == nil { // Otherwise no call succeeds.
		trusted.AddCert(certificate)
	}
	config := &tls.Config{RootCAs: trusted, ServerName: peerName, MinVersion: tls.VersionTLS13}
	l := &link{
		Peer:      gateway.Peer{Address: m.Address, TLS: config, Header: http.Header{secretHeader: {m.Secret}}},
		transport: &http.Transport{TLSClientConfig: config, IdleConnTimeout: time.Minute, DisableCompression: true}, // It takes no proxy from the environment.
	}
	l.Alive, l.cut = context.WithCancel(n.life)
	context.AfterFunc(l.Alive, l.transport.CloseIdleConnections)
	return l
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
			r.links[m.ID] = r.node.linkTo(m)
		}
	}
}

// peer returns nil for a node that is not a member.
func (r *Rooms) peer(node string) *link {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.links[node]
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
	server.ErrorLog = slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)                                                           // Such as a handshake that a port check gave up.
	_ = server.Serve(tls.NewListener(n.listener, &tls.Config{Certificates: []tls.Certificate{n.certificate}, MinVersion: tls.VersionTLS13})) // Until that is closed.
	_ = server.Close()
}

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
			Transport: peer.transport,
			Rewrite: func(p *httputil.ProxyRequest) {
				p.SetURL(&url.URL{Scheme: "https", Host: peer.Address})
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
