package gateway

import (
	"maps"
	"sync"
	"sync/atomic"

	"citygen/schemas/wire"
)

// Traffic is what a gateway has carried since it started, without WebSocket headers.
type Traffic struct {
	BytesSent, BytesReceived       int64
	MessagesSent, MessagesReceived int64
	Closed                         map[wire.ErrorCode]int64 // Connections, by the reason they were told.
}

type traffic struct {
	bytesSent, bytesReceived       atomic.Int64
	messagesSent, messagesReceived atomic.Int64

	mu      sync.Mutex
	reasons map[wire.ErrorCode]int64
}

func (t *traffic) sent(bytes int) {
	t.bytesSent.Add(int64(bytes))
	t.messagesSent.Add(1)
}

func (t *traffic) received(bytes int) {
	t.bytesReceived.Add(int64(bytes))
	t.messagesReceived.Add(1)
}

func (t *traffic) closed(code wire.ErrorCode) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reasons == nil {
		t.reasons = map[wire.ErrorCode]int64{}
	}
	t.reasons[code]++
}

// Traffic returns the totals so far.
func (g *Gateway) Traffic() Traffic {
	t := &g.traffic
	t.mu.Lock()
	defer t.mu.Unlock()
	return Traffic{t.bytesSent.Load(), t.bytesReceived.Load(), t.messagesSent.Load(), t.messagesReceived.Load(), maps.Clone(t.reasons)}
}
