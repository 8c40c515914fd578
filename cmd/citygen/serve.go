package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"citygen/serve"
	"citygen/serve/packs"
	"citygen/serve/room"
	"citygen/serve/settings"
)

func init() { commands = append(commands, newServeCommand) }

func newServeCommand() *cobra.Command {
	sources, check := settings.Sources{Environment: os.Environ(), Flags: map[string][]string{}}, false
	var imported string
	cmd := &cobra.Command{
		Use:   "serve [CITY or OSM file]...",
		Short: "Run cities as shared worlds, over HTTP and WebSocket",
		Long: "Run cities as shared worlds, over HTTP and WebSocket.\n\n" +
			"A flag such as --max-rooms overrides CITYGEN_MAX_ROOMS, which overrides max_rooms in the --config file.\n" +
			"CITYGEN_ADMIN_TOKEN switches the admin API on.",
		Example: "  citygen serve town.osm.pbf\n  citygen serve town --residents 1000000 --listen :3000\n  citygen serve --config citygen.jsonc --check\n" +
			"  citygen serve town.osm.pbf --nats nats://nats1:4222,nats://nats2:4222,nats://nats3:4222\n" +
			"  citygen serve --import citygen-data --nats nats://nats1:4222",
		RunE: func(cmd *cobra.Command, args []string) error {
			sources.Flags["cities"] = args
			loaded, err := settings.Load(sources)
			if err != nil {
				return usageError{err}
			}
			startLog(loaded)
			offer, warnings, err := packs.Load(loaded.Packs)
			for _, warning := range warnings {
				slog.Warn(warning.String())
			}
			if err != nil {
				return err
			}
			if check {
				return printResult(cmd, loaded.Settings, loaded.Print)
			}
			if imported != "" {
				return runImport(cmd, &loaded.Settings, imported)
			}
			return runServer(cmd, serve.Options{Settings: loaded.Settings, Offer: offer, Version: version})
		},
	}
	cmd.Flags().StringVar(&sources.File, "config", "", "read settings from this JSONC `file`")
	cmd.Flags().BoolVar(&check, "check", false, "print the settings in force, and exit")
	cmd.Flags().StringVar(&imported, "import", "", "copy a stopped server's data `folder` into the cluster at --nats, and exit")
	cmd.Flags().SortFlags = false
	for _, field := range settings.Fields() {
		if field.Flag == "" {
			continue
		}
		flag := cmd.Flags().VarPF(settingFlag{field, sources.Flags}, field.Flag, "", strings.TrimSuffix(field.Doc, "."))
		if field.Kind == reflect.Bool {
			flag.NoOptDefVal = "true"
		}
	}
	return cmd
}

// settingFlag collects a setting's values, which package settings then checks.
type settingFlag struct {
	settings.Field
	given map[string][]string
}

func (f settingFlag) String() string {
	if f.Default == "false" || f.Default == "null" {
		return ""
	}
	return strings.Trim(f.Default, `"[]`)
}

func (f settingFlag) Type() string {
	return strings.Replace(f.Kind.String(), "slice", "stringArray", 1)
}

func (f settingFlag) Set(value string) error {
	f.given[f.Key] = append(f.given[f.Key], value)
	return nil
}

func startLog(loaded *settings.Loaded) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(loaded.LogLevel)) // The setting allows only what this reads.
	var handler slog.Handler = slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})
	if loaded.LogFormat == "json" {
		handler = slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})
	}
	slog.SetDefault(slog.New(handler))
	for _, warning := range loaded.Warnings {
		slog.Warn(warning)
	}
}

func runServer(cmd *cobra.Command, opts serve.Options) error {
	listener, err := net.Listen("tcp", string(opts.Listen)) // First, so that a port in use is known before a long build.
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	if opts.Program, err = os.Executable(); err != nil {
		return err
	}
	url, shown := addressOf(listener), newProgress()
	defer shown.clear()
	if opts.Progress = shown.show; shown.bar == nil {
		opts.Progress = logSteps()
	}
	printed := false
	opts.Ready = func(named []room.Status) {
		printed = true
		shown.clear()
		debug.FreeOSMemory() // Building and populating leave more garbage than running ever does.
		_ = printResult(cmd, map[string]any{"url": url, "rooms": named}, func(out io.Writer) { printReady(out, url, named) })
	}
	slog.Info("listening", "url", url, "version", version, "data", opts.Data)
	if err = serve.Run(cmd.Context(), listener, opts); err != nil && printed { // --json has had its one object.
		slog.Error("the server has failed", "cause", err)
		return errReported
	}
	return err
}

func runImport(cmd *cobra.Command, s *settings.Settings, dir string) error {
	if s.NATS == "" {
		return usageError{errors.New("--import copies a data folder into a cluster; name that with --nats")}
	}
	done, err := serve.Import(cmd.Context(), s, dir)
	if err != nil {
		return err
	}
	return printResult(cmd, done, func(out io.Writer) {
		fmt.Fprintf(out, "The cluster has the folder's cities (%d) and rooms (%d).\n", done.Cities, len(done.Rooms))
		for _, id := range slices.Sorted(maps.Keys(done.Rooms)) {
			if done.Rooms[id] != id {
				fmt.Fprintf(out, "Room %s is now %s, since its id was taken.\n", id, done.Rooms[id])
			}
		}
	})
}

// logSteps stands in for a progress bar where standard error is a log.
func logSteps() func(step string, done, total int64) {
	var last string
	return func(step string, _, _ int64) {
		if step != last {
			last = step
			slog.Info("starting", "step", step)
		}
	}
}

// addressOf returns an address that a browser on this machine can open.
func addressOf(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + address.String()
}

func printReady(out io.Writer, url string, named []room.Status) {
	for _, r := range named {
		if r.Problem != "" {
			fmt.Fprintf(out, "Room %s is unavailable. %s\n", r.ID, r.Problem)
		} else {
			fmt.Fprintf(out, "Room %s has %d residents, with seed %d.\n", r.ID, r.Residents, r.Seed)
		}
	}
	fmt.Fprintf(out, "Serving at %s (Ctrl+C stops it).\n", url)
}
