package testkit

import (
	"container/heap"
	"math"
	"slices"
)

// Unreachable is the cost that Dijkstra gives a state to which there is no way.
const Unreachable = math.MaxInt64

// Dijkstra returns the least cost from start to each of count states, by the textbook method.
// It is the oracle for faster searches. arcs calls reach for every way out of a state.
func Dijkstra(count, start int, arcs func(from int, reach func(to int, cost int64))) []int64 {
	costs, open := slices.Repeat([]int64{Unreachable}, count), &frontier{{start, 0}}
	for costs[start] = 0; open.Len() > 0; {
		here := heap.Pop(open).(reached)
		if here.cost > costs[here.state] {
			continue
		}
		arcs(here.state, func(to int, cost int64) {
			if here.cost+cost < costs[to] {
				costs[to] = here.cost + cost
				heap.Push(open, reached{to, costs[to]})
			}
		})
	}
	return costs
}

type reached struct {
	state int
	cost  int64
}

type frontier []reached

func (f *frontier) Len() int           { return len(*f) }
func (f *frontier) Less(i, j int) bool { return (*f)[i].cost < (*f)[j].cost }
func (f *frontier) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier) Push(x any)         { *f = append(*f, x.(reached)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
