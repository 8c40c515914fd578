package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"citygen/serve/cities"
	"citygen/serve/cluster"
	"citygen/serve/gateway"
	"citygen/serve/guard"
	"citygen/serve/settings"
)

// node is what a server has besides, in a cluster.
type node struct {
	*cluster.Node
	rooms   *cluster.Rooms
	relayed *gateway.Gateway // For the players who come through other nodes.
}

// connect puts the cluster's cities and jobs in place of the data folder's.
func (s *server) connect(ctx context.Context, store *storage) error {
	s.Progress("connecting to NATS", 0, 0)
	connected, err := cluster.Connect(ctx, s.Cluster())
	if err != nil {
		return err
	}
	s.node, store.jobs = &node{Node: connected}, connected.Jobs()
	s.Catalog = cities.OpenRemote(connected.Cities(), store.scratch, s.CitiesQuota(), s.CopiesLimit())
	return nil
}

func (n *node) close() {
	if n.relayed != nil {
		n.relayed.Close()
	}
	n.Close()
}

// joinCluster begins to take rooms, and returns the routes for visitors. A player's limits are
// kept by the node that they connect to.
func (s *server) joinCluster(routes http.Handler) http.Handler {
	n, limits := s.node, s.GatewayLimits()
	limits.Connections, limits.PerAddress, limits.ConnectsPerMinute = math.MaxInt32, math.MaxInt32, math.MaxInt32
	limits.MessagesPerSecond *= 10 // A relay may deliver in bursts.
	n.relayed = gateway.New(n.rooms, limits, guard.Trust{Proxies: []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0"), netip.MustParsePrefix("::/0")}})
	s.Gateway.Locate = n.rooms.Locate

	peers, visitors := http.NewServeMux(), http.NewServeMux()
	peers.Handle("/", routes)
	peers.Handle("/ws", n.relayed)
	n.rooms.Serve(peers)

	visitors.Handle("/", routes)
	for _, pattern := range []string{"GET /api/rooms/{id}", "/api/admin/rooms/{id}/{action}"} {
		visitors.Handle(pattern, n.rooms.Forward(routes))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.needsNews(r.URL.Path) {
			n.Refresh(r.Context())
		}
		visitors.ServeHTTP(w, r)
	})
}

// needsNews reports whether an answer depends on what other nodes have just done.
func (s *server) needsNews(path string) bool {
	if file, ok := strings.CutPrefix(path, "/cities/"); ok {
		digest, _, _ := strings.Cut(file, "/")
		_, err := s.Catalog.Find(digest)
		return err != nil
	}
	return strings.HasPrefix(path, "/api/")
}

// Imported is what a cluster has of a data folder.
type Imported struct {
	Cities int               `json:"cities"`
	Rooms  map[string]string `json:"rooms"` // Each room's id in the cluster, by its id in the folder.
}

// Import copies the cities and rooms of a stopped server into a cluster, but for those that it has.
func Import(ctx context.Context, s *settings.Settings, dir string) (done Imported, err error) {
	if _, err := os.Stat(filepath.Join(dir, "rooms")); err != nil {
		return done, fmt.Errorf("%s is not a server's data folder: %w", dir, err)
	}
	store, err := openData(dir)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, store.close()) }()
	options := s.Cluster()
	options.Listen = "127.0.0.1:0" // Nobody will call, and a node may have the address that is set.
	n, err := cluster.Connect(ctx, options)
	if err != nil {
		return done, err
	}
	defer n.Close()
	local, err := cities.Open(store.cities, store.scratch, 0)
	if err != nil {
		return done, err
	}
	defer local.Close()
	remote := cities.OpenRemote(n.Cities(), store.scratch, 0, 0)
	for _, info := range local.List() {
		folder := store.cities.Dir(info.Digest)
		if _, absent := remote.Find(info.Digest); absent != nil {
			err = cities.Upload(ctx, n.Cities(), folder, false)
		}
		for _, recipe := range local.Recipes(info.Digest) {
			err = cmp.Or(err, remote.Remember(info.Digest, recipe))
		}
		if err != nil {
			return done, fmt.Errorf("%s: %w", folder, err)
		}
		done.Cities++
	}
	done.Rooms, err = n.ImportRooms(ctx, store.rooms)
	return done, err
}
