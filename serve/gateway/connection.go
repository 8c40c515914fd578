package gateway

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/lxzan/gws"
	"golang.org/x/time/rate"
	"google.golang.org/protobuf/proto"

	"citygen/schemas/wire"
	"citygen/serve/room"
)

const (
	// repliesMax answers may wait for the writer. A client that lets more pile up loses them.
	repliesMax = 16
	// farewell is how long a closing connection gets to take its reason.
	farewell = time.Second
	// closeStatusBase plus an error's code is the WebSocket close status.
	closeStatusBase = 4000
	sessionKey      = "connection"
)

var errLeft = errors.New("the client said goodbye")

type answer struct {
	opcode  gws.Opcode
	payload []byte
}

// connection is one client. Only its writer writes to the socket, always with a deadline.
type connection struct {
	gateway *Gateway
	socket  *gws.Conn
	address netip.Addr
	ctx     context.Context
	end     context.CancelCauseFunc // With a *wire.Error, if the client is to be told.
	replies chan answer
	seated  chan (<-chan []byte) // An outbox. Unbuffered, so that no answer overtakes the Welcome.

	// The rest belongs to the reader.
	limiter *rate.Limiter
	seat    *room.Seat
	relay   *relay // In place of a seat, if the room runs on a peer.
	joining *time.Timer
	silence *time.Timer
}

func newConnection(g *Gateway, socket *gws.Conn, address netip.Addr, limiter *rate.Limiter) *connection {
	c := &connection{gateway: g, socket: socket, address: address, limiter: limiter, replies: make(chan answer, repliesMax), seated: make(chan (<-chan []byte))}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	socket.Session().Store(sessionKey, c)
	return c
}

func (c *connection) serve() {
	limits, network := c.gateway.limits, c.socket.NetConn()
	_ = network.SetDeadline(time.Time{}) // In place of the HTTP server's.
	c.silence = time.AfterFunc(limits.Silence, func() {
		c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_SILENT, "Nothing has come from the client for %v. Join again.", limits.Silence))
	})
	defer c.silence.Stop()
	c.joining = time.AfterFunc(limits.Join, func() {
		c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_JOIN_TIMEOUT, "Send Join within %v of connecting.", limits.Join))
	})
	defer c.joining.Stop()
	defer context.AfterFunc(c.gateway.stopping, func() {
		c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_SERVER_STOPPING, "The server is stopping. Join again in a moment."))
	})()

	var running sync.WaitGroup
	written := make(chan struct{})
	running.Go(c.read)
	running.Go(func() { defer close(written); c.write() })
	<-c.ctx.Done()
	select { // Behind a stalled write even a close frame waits, so the socket is closed from here.
	case <-written:
	case <-time.After(farewell):
	}
	_ = network.Close()
	running.Wait()
}

// vacate gives up the seat. It is held for a client whose connection was lost, but not for one
// who left or was sent away.
func (c *connection) vacate() {
	cause := context.Cause(c.ctx)
	if _, refused := errors.AsType[*wire.Error](cause); refused || errors.Is(cause, errLeft) {
		c.seat.Close(nil)
	} else {
		c.seat.Drop()
	}
}

// read recovers for itself: gws panics on some malformed frames, outside its own Recovery option.
func (c *connection) read() {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Warn("dropped a connection whose frame could not be handled", "address", c.address, "cause", cause)
			c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_MESSAGE, "The WebSocket frame is malformed."))
		}
		c.end(nil)
	}()
	c.socket.ReadLoop()
}

func (c *connection) write() {
	pings := time.NewTicker(c.gateway.limits.Silence / 3)
	defer pings.Stop()
	var outbox <-chan []byte
	for c.ctx.Err() == nil {
		select {
		case outbox = <-c.seated:
			c.send(gws.OpcodeBinary, <-outbox)
		case message := <-outbox:
			c.send(gws.OpcodeBinary, message)
		case r := <-c.replies:
			c.send(r.opcode, r.payload)
		case <-pings.C:
			c.send(gws.OpcodePing, nil)
		case <-c.ctx.Done():
		}
	}
	if reason, _ := errors.AsType[*wire.Error](context.Cause(c.ctx)); reason != nil {
		for range len(outbox) { // An acknowledgement may be among them.
			c.send(gws.OpcodeBinary, <-outbox)
		}
		last := proto.CloneOf(reason)
		last.Fatal = true
		c.gateway.traffic.closed(last.Code)
		c.send(gws.OpcodeBinary, wire.Encode(&wire.ServerMessage_Error{Error: last}))
		_ = c.socket.WriteClose(closeStatusBase+uint16(last.Code), []byte(last.Code.String()))
	}
}

func (c *connection) send(opcode gws.Opcode, payload []byte) {
	_ = c.socket.NetConn().SetWriteDeadline(time.Now().Add(c.gateway.limits.Write))
	if err := c.socket.WriteMessage(opcode, payload); err != nil {
		c.end(err)
		return
	}
	c.gateway.traffic.sent(len(payload))
}

func (c *connection) reply(opcode gws.Opcode, payload []byte) {
	select {
	case c.replies <- answer{opcode, payload}:
	default:
	}
}
