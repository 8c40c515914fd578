package jobs_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/proto"

	"citygen/schemas/wire"
	"citygen/serve/jobs"
	"citygen/serve/versioned"
)

// firstRelease is a job as version 1 stores it. Every later release must read it.
const firstRelease = `{"format":1,"job":{"id":"old","state":"JOB_STATE_DONE","request":{"bbox":[1.52,42.5,1.53,42.51],"name":"Вила","seed":"7","packs":["core"]},` +
	`"progress":1,"city_digest":"9c1f","room_id":"вила","created_ms":"1798891200000","attempts":1}}`

func TestAFolderReadsVersionOneAndLeavesNewerJobsAlone(t *testing.T) {
	dir, newer := t.TempDir(), strings.NewReplacer(`"format":1`, `"format":2`, `"old"`, `"new"`).Replace(firstRelease)
	if err := os.CopyFS(dir, fstest.MapFS{"old.json": {Data: []byte(firstRelease)}, "new.json": {Data: []byte(newer)}}); err != nil {
		t.Fatal(err)
	}
	want := &wire.CityJob{
		Id: "old", State: wire.JobState_JOB_STATE_DONE, Progress: 1, CityDigest: "9c1f", RoomId: "вила", CreatedMs: 1798891200000, Attempts: 1,
		Request: &wire.CreateCity{Bbox: []float64{1.52, 42.5, 1.53, 42.51}, Name: "Вила", Seed: 7, Packs: []string{"core"}},
	}
	for range 2 {
		if loaded, err := jobs.Folder(dir).Load(); err != nil || len(loaded) != 1 || !proto.Equal(loaded[0], want) || jobs.Folder(dir).Put(want) != nil {
			t.Fatalf("loaded %v, %v", loaded, err)
		}
	}
	err := jobs.Folder(dir).Put(&wire.CityJob{Id: "new"})
	if kept, _ := os.ReadFile(filepath.Join(dir, "new.json")); !errors.Is(err, versioned.ErrNewer) || string(kept) != newer {
		t.Errorf("the newer job is %s after %v", kept, err)
	}
}
