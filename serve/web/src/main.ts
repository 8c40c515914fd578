// Chooses the page by its address.
import "./ui/theme.css";
import { openAdmin } from "./ui/admin";
import { openLobby } from "./ui/lobby/lobby";
import { openRoom } from "./ui/room/room";
import { openViewer } from "./ui/viewer/viewer";
import { mountToasts } from "./ui/widgets";
import { t } from "./ui/words";

const query = new URLSearchParams(location.search);
const [room, city] = [query.get("room"), query.get("city")];

document.documentElement.lang = t.language;
if (location.pathname === "/admin") openAdmin();
else if (room) openRoom(room);
else if (city) void openViewer(city);
else openLobby();
mountToasts();
