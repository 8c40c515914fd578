package access

import (
	"cmp"
	"slices"

	"citygen/formats/city"
	"citygen/internal/geom"
	"citygen/pipeline/streets/walkways"
)

const (
	// townMin is the length of the least piece of network that counts as streets, rather than as a scrap.
	townMin = int64(600 * geom.Metre)
	// backLand is how far from the network a building is joined with its own tile. Those further
	// away are joined with their whole settlement, so that they share one long path.
	backLand = 100 * geom.Metre
)

// connectTile gives doors to a group of buildings: those on a street first, then those further and
// further back, which share the paths laid so far. It returns those that are left.
func (c *crew) connectTile(group []int, all []Access) (left []int) {
	var behind []int
	for _, i := range group {
		b := &c.Buildings[i]
		if all[i].Doors = c.mappedDoors(b); len(all[i].Doors) > 0 {
			continue
		}
		c.gather(b.Footprint.Bounds().Grown(frontageReach))
		c.wallSites(b)
		if door, ok := c.front(); ok {
			all[i].Doors = []Door{door}
		} else {
			behind = append(behind, i)
		}
	}
	c.sortByDistance(behind)
	for _, i := range behind {
		centre := c.Buildings[i].Centre
		if spot, ok := c.nearest(centre); !ok || spot.At.Dist(centre) > backLand || !c.reach(i, all) {
			left = append(left, i)
		}
	}
	c.addTenantDoors(group, all)
	return left
}

func (c *crew) addTenantDoors(group []int, all []Access) {
	for _, i := range group {
		if len(all[i].Doors) > 0 {
			all[i].Doors = c.tenantDoors(&c.Buildings[i], all[i].Doors)
		}
	}
}

// sortByDistance puts the buildings nearest to a target or a new path first.
func (c *crew) sortByDistance(group []int) {
	keys := make([]uint64, len(group))
	for k, i := range group {
		distance := geom.Reach
		if spot, ok := c.nearest(c.Buildings[i].Centre); ok {
			distance = spot.At.Dist(c.Buildings[i].Centre)
		}
		keys[k] = uint64(distance)<<32 | uint64(i)
	}
	slices.Sort(keys)
	for k, key := range keys {
		group[k] = int(uint32(key))
	}
}

// reach joins a building by a path round the obstacles, or failing that through them.
func (c *crew) reach(i int, all []Access) bool {
	c.wallSites(&c.Buildings[i])
	door, ok := c.roundabout()
	if !ok {
		door, ok = c.breakThrough(i)
	}
	if ok {
		all[i].Doors = []Door{door}
	}
	return ok
}

// settlements groups buildings that stand in neighbouring tiles.
func (t *Town) settlements(remote []int) [][]int {
	slices.Sort(remote)
	const unseen = 0
	settlement := map[geom.Tile]int{}
	for _, i := range remote {
		settlement[geom.TileOf(t.Buildings[i].Centre)] = unseen
	}
	for k, i := range remote {
		for todo := []geom.Tile{geom.TileOf(t.Buildings[i].Centre)}; len(todo) > 0; todo = todo[1:] {
			if number, ok := settlement[todo[0]]; ok && number == unseen {
				settlement[todo[0]] = k + 1
				todo = slices.AppendSeq(todo, geom.Around(todo[0].Box().Centre(), geom.TileSize).Tiles())
			}
		}
	}
	return groupBy(remote, func(a, b int) int {
		return cmp.Compare(settlement[geom.TileOf(t.Buildings[a].Centre)], settlement[geom.TileOf(t.Buildings[b].Centre)])
	})
}

// spread joins buildings, nearest first, for as long as the new paths bring more within reach. It returns the rest.
func (c *crew) spread(group []int, all []Access) []int {
	const roundsMax = 4
	group = slices.Clone(group)
	for round, waiting := 0, 0; round < roundsMax && len(group) != waiting; round++ {
		c.sortByDistance(group)
		waiting = len(group)
		group = slices.DeleteFunc(group, func(i int) bool { return c.reach(i, all) })
	}
	return group
}

// settle grows lanes through a settlement that has no streets, out from any scraps of path that
// are mapped there, or else from its largest building.
func (c *crew) settle(group []int, all []Access) {
	for group = c.spread(group, all); len(group) > 0; {
		first := slices.MaxFunc(group, func(a, b int) int {
			return cmp.Or(cmp.Compare(c.Buildings[a].Footprint.Area(), c.Buildings[b].Footprint.Area()), cmp.Compare(b, a))
		})
		laid := len(c.edges)
		all[first].Doors = []Door{c.found(first)}
		group = slices.DeleteFunc(group, func(i int) bool { return i == first })
		if len(c.edges) > laid {
			group = c.spread(group, all)
		}
	}
}

// found gives a building a door, and if there is room a short lane from it for others to join.
func (c *crew) found(i int) Door {
	const lane = 4 * geom.Metre
	c.Report.Add(ownLanes, c.Buildings[i].Ref)
	c.wallSites(&c.Buildings[i])
	for _, length := range [...]geom.Cm{lane, step} {
		for _, s := range c.sites {
			if end := s.At.Add(s.Out.WithLen(length)); c.opensOut(s.Door) && c.open(geom.Segment{A: s.step(), B: end}) {
				c.add(walkways.Edge{Line: geom.Line{s.At, end}, Kind: city.WalkGeneratedPath})
				return s.Door
			}
		}
	}
	return c.sites[0].Door
}

// joinIslands lays a path from each separate piece of the network to a larger one close by.
// It returns the edges that doors should join: scraps that stay apart are left out.
func (t *Town) joinIslands() *walkways.Index {
	const scrapReach, startsMax = 60 * geom.Metre, 256
	pieces := t.Net.Pieces()
	largest := slices.Max(append(pieces.Length, 0))
	var apart []int
	for i := range t.Net.Edges {
		if e := &t.Net.Edges[i]; joinable(e) && pieces.Length[pieces.Of[e.From]] < largest {
			apart = append(apart, i)
		}
	}
	pieceOf := func(edge int) uint32 { return pieces.Of[t.Net.Edges[edge].From] }
	islands := groupBy(apart, func(a, b int) int { return cmp.Compare(pieceOf(a), pieceOf(b)) })
	t.work(t.Net.Index(joinable), len(islands), func(c *crew, job int) {
		own := pieces.Length[pieceOf(islands[job][0])]
		if own < townMin {
			c.search.limit = scrapReach
		}
		c.want = func(e *walkways.Edge) bool {
			return pieces.Length[pieces.Of[e.From]] > max(own, min(townMin, largest-1))
		}
		c.search.reset()
		for k := 0; k < len(islands[job]); k += len(islands[job])/startsMax + 1 {
			line := t.Net.Edges[islands[job][k]].Line
			for _, end := range [2]geom.Point{line[0], line[len(line)-1]} {
				if t.Field.Free(end) {
					c.search.startAt(end, 0, 0)
				}
			}
		}
		if line, to, _, ok := c.find(); ok {
			c.lay(line, to)
		}
	})
	pieces = t.Net.Pieces()
	least := min(townMin, slices.Max(append(pieces.Length, 0)))
	return t.Net.Index(func(e *walkways.Edge) bool { return joinable(e) && pieces.Length[pieces.Of[e.From]] >= least })
}
