// Joins the first room, or with ?city=DIGEST shows that city with no room.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ClientMessageSchema, ServerMessageSchema } from "./gen/wire_pb";
import { openViewer } from "./world/viewer";
import { type View, World } from "./world/world";

function join(): void {
  const socket = new WebSocket(new URL("/ws", location.href.replace(/^http/, "ws")));
  const send = (body: MessageInitShape<typeof ClientMessageSchema>["body"]) => socket.send(toBinary(ClientMessageSchema, create(ClientMessageSchema, { body })));
  const subscribe = ({ rect, lod, floor, follow }: View) => {
    const [minX, minY, maxX, maxY] = rect.map((metres) => Math.round(metres * 100));
    send({ case: "subscribe", value: { rect: { minX, minY, maxX, maxY }, lod, floor, follow } });
  };
  let world: World | undefined;
  socket.binaryType = "arraybuffer";
  socket.onopen = () => send({ case: "join", value: { nickname: `Guest ${Date.now() % 10000}`, clientVersion: 1 } });
  socket.onmessage = async ({ data }: MessageEvent<ArrayBuffer>) => {
    const { body } = fromBinary(ServerMessageSchema, new Uint8Array(data));
    if (body.case === "welcome") {
      world = await World.create(document.body, body.value.cityManifestUrl);
      world.setSpeed(body.value.clock?.speed ?? 1);
      world.on.view = subscribe;
      world.on.pick = (subject) => {
        world?.select({ resident: subject?.resident, building: subject?.building?.id });
        world?.follow(subject?.resident);
      };
    }
    if (body.case === "clock") world?.setSpeed(body.value.held ? 0 : body.value.speedAchieved);
    if (body.case === "snapshot") world?.applySnapshot(body.value);
    if (body.case === "delta") world?.applyDelta(body.value);
    if (body.case === "snapshot" || body.case === "delta") send({ case: "ack", value: { tick: body.value.tick } });
  };
}

const city = new URLSearchParams(location.search).get("city");
if (city) await openViewer(document.body, `/cities/${encodeURIComponent(city)}/manifest.json`, navigator.language);
else join();
