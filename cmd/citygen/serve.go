package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"citygen/formats/catalog"
	"citygen/formats/city"
	"citygen/pipeline"
	"citygen/serve"
	"citygen/serve/maps"
	"citygen/serve/room"
	"citygen/serve/rooms"
	"citygen/simulator"
)

func init() { commands = append(commands, newServeCommand) }

const (
	viewEntitiesMax = 5000
	// serveGCPercent trades a little time for memory: a server's heap is mostly an index that holds no pointers.
	serveGCPercent = 25
)

// serveSettings are what --check prints.
type serveSettings struct {
	Cities    []string `json:"cities"`
	Listen    string   `json:"listen"`
	Data      string   `json:"data"`
	Residents int      `json:"residents"`
	Seed      uint64   `json:"seed"`
	Speed     int      `json:"speed"`
	Entities  int      `json:"view_entities"`
	Packs     packDirs `json:"packs"`
}

func newServeCommand() *cobra.Command {
	settings, check := serveSettings{Speed: 1, Entities: room.DefaultEntitiesMax, Packs: packDirs{}}, false
	cmd := &cobra.Command{
		Use:     "serve [CITY or OSM file]...",
		Short:   "Run cities as shared worlds, over HTTP and WebSocket",
		Example: "  citygen serve town.osm.pbf\n  citygen serve town --residents 1000000 --listen :3000",
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, _, err := net.SplitHostPort(settings.Listen); err != nil {
				return usagef("--listen is %q; give HOST:PORT, such as 127.0.0.1:3000, or :3000 for every interface", settings.Listen)
			}
			if settings.Cities = append([]string{}, args...); check {
				return printResult(cmd, settings, settings.print)
			}
			return runServer(cmd, settings)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Listen, "listen", "127.0.0.1:3000", "the `address` to listen on")
	flags.StringVar(&settings.Data, "data", "citygen-data", "the `folder` for cities built from OSM files")
	flags.Var(boundedInt{&settings.Residents, 1, simulator.ResidentsMax}, "residents", "each room's population (default as many as the town has beds)")
	flags.Uint64Var(&settings.Seed, "seed", 0, "each room's seed")
	flags.Var(speedFlag{&settings.Speed}, "speed", fmt.Sprint("game seconds to a real second, one of ", room.Speeds))
	flags.Var(boundedInt{&settings.Entities, 1, viewEntitiesMax}, "view-entities", "the most entities in one view")
	flags.BoolVar(&check, "check", false, "print the settings in force, and exit")
	settings.Packs.addTo(cmd)
	return cmd
}

func (s serveSettings) print(out io.Writer) {
	fmt.Fprintf(out, "cities         %q\nlisten         %s\ndata           %s\nresidents      %d (0 fills the beds)\nseed           %d\nspeed          %d\nview-entities  %d\npacks          %q\n",
		s.Cities, s.Listen, s.Data, s.Residents, s.Seed, s.Speed, s.Entities, s.Packs)
}

// speedFlag is a flag that takes one of a room's speeds.
type speedFlag struct{ value *int }

func (f speedFlag) String() string { return strconv.Itoa(*f.value) }
func (speedFlag) Type() string     { return "int" }

func (f speedFlag) Set(text string) (err error) {
	if *f.value, err = strconv.Atoi(text); err != nil || !slices.Contains(room.Speeds, *f.value) {
		return fmt.Errorf("give one of %v", room.Speeds)
	}
	return nil
}

func runServer(cmd *cobra.Command, settings serveSettings) error {
	listener, err := net.Listen("tcp", settings.Listen) // First, so that a port in use is known before a long build.
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	limits, observer := rooms.DefaultLimits, serveObserver{cmd, newProgress(), addressOf(listener)}
	limits.Room.ViewEntities = settings.Entities
	server, err := serve.New(settings.Data, limits, func(c *city.City, _ []string) (*catalog.Catalog, error) { return settings.Packs.extend(cmd, c) })
	if err != nil {
		return err
	}
	defer observer.progress.clear()
	for _, path := range settings.Cities {
		c, err := openOrBuild(cmd, path, settings, observer.progress)
		if err != nil {
			return err
		}
		defer c.Close()
		server.Add(c, rooms.Request{Residents: settings.Residents, Seed: &settings.Seed, Speed: &settings.Speed})
	}
	debug.SetGCPercent(serveGCPercent)
	observer.progress.clear()
	fmt.Fprintln(cmd.ErrOrStderr(), "listening on", observer.url)
	return server.Serve(cmd.Context(), listener, observer)
}

func openOrBuild(cmd *cobra.Command, path string, settings serveSettings, shown *progress) (*city.City, error) {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; name a city's folder or an OSM file", path)
	} else if err == nil && !info.IsDir() {
		packs, err := settings.Packs.load(cmd)
		if err != nil {
			return nil, err
		}
		path, err = maps.Build(cmd.Context(), path, settings.Data, packs, func(p pipeline.Progress) { shown.show(p.Stage, p.Done, p.Total) })
		if err != nil {
			return nil, err
		}
	}
	return city.Open(path)
}

// addressOf returns an address that a browser on this machine can open.
func addressOf(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + address.String()
}

type serveObserver struct {
	cmd      *cobra.Command
	progress *progress
	url      string
}

func (o serveObserver) Preparing(id string, done, total int64) {
	o.progress.show("running "+id+" ahead to 07:30", done, total)
}

func (o serveObserver) Ready(rooms []room.Status) {
	o.progress.clear()
	debug.FreeOSMemory() // Building and populating leave more garbage than running ever does.
	_ = printResult(o.cmd, map[string]any{"url": o.url, "rooms": rooms}, func(out io.Writer) {
		for _, r := range rooms {
			fmt.Fprintf(out, "Room %s has %d residents, with seed %d.\n", r.ID, r.Residents, r.Seed)
		}
		if len(rooms) == 0 {
			fmt.Fprintln(out, "There are no rooms; name a city or an OSM file to have one.")
		}
		fmt.Fprintf(out, "Serving at %s (Ctrl+C stops it).\n", o.url)
	})
}
