package cluster

import (
	"net/http"

	"citygen/serve/reply"
)

var errCityDeleted = reply.Refuse(http.StatusNotFound, "no_such_city", "The operator is deleting that city. /api/cities lists the others.")

// Condemn returns the rooms on a city. If there are none, no node can make one from then on, until
// the city is added again or this node leaves.
func (n *Node) Condemn(digest string) (rooms []string, err error) {
	err = n.changeLeases(n.life, func(l *leases) error {
		city := get[listedCity](n.board, cityPrefix+digest)
		if rooms = n.roomsOn(l, digest); city == nil || len(rooms) > 0 || l.Condemned[city.Blob] == n.id {
			return nil
		}
		condemned := map[string]string{}
		for _, listed := range all[listedCity](n.board) {
			if by := l.Condemned[listed.Blob]; by != "" {
				condemned[listed.Blob] = by
			}
		}
		condemned[city.Blob] = n.id
		l.Condemned = condemned
		l.Epoch++ // So that it is written.
		return nil
	})
	return rooms, err
}

// offers reports whether a room may be made on a city.
func (n *Node) offers(l *leases, digest string) bool {
	city := get[listedCity](n.board, cityPrefix+digest)
	return city != nil && n.member(l.Condemned[city.Blob]) == nil
}
