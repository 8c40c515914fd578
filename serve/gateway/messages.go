package gateway

import (
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"citygen/schemas/wire"
)

// events passes what a socket reads to its connection.
type events struct{ gws.BuiltinEventHandler }

// heard returns a socket's connection, unless that is closing or has just sent too much.
func heard(socket *gws.Conn) (*connection, bool) {
	stored, _ := socket.Session().Load(sessionKey)
	c := stored.(*connection)
	if !c.limiter.Allow() {
		c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_TOO_FAST, "Send at most %d messages a second.", c.gateway.limits.MessagesPerSecond))
	}
	_ = socket.NetConn().SetReadDeadline(time.Now().Add(c.gateway.limits.Silence))
	return c, c.ctx.Err() == nil
}

func (events) OnPing(socket *gws.Conn, payload []byte) {
	if c, ok := heard(socket); ok {
		c.reply(gws.OpcodePong, payload)
	}
}

func (events) OnPong(socket *gws.Conn, _ []byte) { heard(socket) }

func (events) OnMessage(socket *gws.Conn, received *gws.Message) {
	defer received.Close() // Its bytes are pooled; decoding copies what it keeps.
	c, ok := heard(socket)
	if !ok {
		return
	}
	var message wire.ClientMessage
	if received.Opcode != gws.OpcodeBinary || proto.Unmarshal(received.Bytes(), &message) != nil {
		c.end(wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_MESSAGE, "Each message must be binary, and hold a ClientMessage of protocol version %d.", wire.Version))
	} else if refusal := c.handle(&message); refusal != nil {
		c.end(refusal)
	}
}

// handle acts on a message, or returns why the connection must end.
func (c *connection) handle(message *wire.ClientMessage) *wire.Error {
	if joining := message.GetJoin() != nil; joining != (c.seat == nil) {
		return wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_MESSAGE, "Send Join first, and only once.")
	}
	switch body := message.Body.(type) {
	case *wire.ClientMessage_Join:
		return c.join(body.Join)
	case *wire.ClientMessage_Subscribe:
		if refusal := c.seat.Subscribe(body.Subscribe); refusal != nil {
			c.reply(gws.OpcodeBinary, wire.Encode(&wire.ServerMessage_Error{Error: refusal}))
		}
	case *wire.ClientMessage_Inspect:
		c.seat.Inspect(body.Inspect, func(encoded []byte) { c.reply(gws.OpcodeBinary, encoded) })
	case *wire.ClientMessage_Ack:
		c.seat.Ack(body.Ack.Tick)
	case *wire.ClientMessage_Ping:
		status := c.room.Status()
		c.reply(gws.OpcodeBinary, wire.Encode(&wire.ServerMessage_Pong{Pong: &wire.Pong{Token: body.Ping.Token, Tick: status.Tick, TimeMs: status.TimeMs}}))
	default:
		return wire.Errorf(wire.ErrorCode_ERROR_CODE_BAD_MESSAGE, "Protocol version %d has no such message.", wire.Version)
	}
	return nil
}

func (c *connection) join(request *wire.Join) (refusal *wire.Error) {
	if version := request.ClientVersion; version != wire.Version {
		remedy := "Reload the page, or upgrade the client."
		if version > wire.Version {
			remedy = "Use the client that came with this server, or ask its operator to upgrade."
		}
		return wire.Errorf(wire.ErrorCode_ERROR_CODE_VERSION, "This client speaks protocol version %d, and the server version %d. %s", version, wire.Version, remedy)
	}
	if c.room = c.gateway.findRoom(request.Room); c.room == nil {
		return wire.Errorf(wire.ErrorCode_ERROR_CODE_NO_SUCH_ROOM, "There is no room %.64q. /api/rooms lists them.", request.Room)
	}
	if c.seat, refusal = c.room.Join(request.Nickname); refusal != nil {
		return refusal
	}
	c.joining.Stop()
	c.seat.OnClose(func(reason *wire.Error) { c.end(reason) })
	select {
	case c.replies <- reply{gws.OpcodeBinary, wire.Encode(&wire.ServerMessage_Welcome{Welcome: c.seat.Welcome}), c.seat}:
	case <-c.ctx.Done():
	}
	return nil
}
