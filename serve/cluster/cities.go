package cluster

import (
	"context"
	"errors"
	"io"

	"citygen/serve/cities"
)

// Cities returns the cluster's cities.
func (n *Node) Cities() cities.Remote { return cityStore{n} }

// cityStore lists a city on the board once its archive is in the object store.
type cityStore struct{ node *Node }

const archivePrefix, notePrefix = "cities/", "notes/"

func (s cityStore) Watch(list func([]cities.Info)) {
	s.node.board.watch(cityPrefix, func() {
		var infos []cities.Info
		for _, info := range all[cities.Info](s.node.board) {
			infos = append(infos, *info)
		}
		list(infos)
	})
}

func (s cityStore) Upload(ctx context.Context, info cities.Info, archive func(io.Writer) error) error {
	if _, err := s.node.blobs.put(ctx, archivePrefix+info.Digest, archive); err != nil {
		return err
	}
	return set(ctx, s.node, cityPrefix+info.Digest, &info)
}

func (s cityStore) Download(digest string) (io.ReadCloser, error) {
	return s.node.blobs.open(archivePrefix + digest)
}

func (s cityStore) Delete(digest string) error {
	if err := set[cities.Info](s.node.life, s.node, cityPrefix+digest, nil); err != nil {
		return err
	}
	return s.node.blobs.remove(archivePrefix + digest)
}

func (s cityStore) Note(name string) ([]byte, error) {
	note, err := s.node.blobs.open(notePrefix + name)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(note)
	return content, errors.Join(err, note.Close())
}

func (s cityStore) SetNote(name string, content []byte) error {
	_, err := s.node.blobs.put(s.node.life, notePrefix+name, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
	return err
}

func (s cityStore) DeleteNote(name string) error { return s.node.blobs.remove(notePrefix + name) }
