package npy

import (
	"io"
	"os"
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/parallel"
)

// chunkBytes is what one goroutine reads at a time: two huge pages, so that few are shared.
const chunkBytes = 4 << 20

// readFull is io.ReadFull. A regular file is mostly a copy from the system's cache,
// which several threads make faster.
func readFull(source io.Reader, dst []byte) (int, error) {
	file, isFile := source.(*os.File)
	workers := parallel.Workers(int64(len(dst)))
	if !isFile || len(dst) <= chunkBytes || workers == 1 {
		return io.ReadFull(source, dst)
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if info, statErr := file.Stat(); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return io.ReadFull(source, dst)
	}
	failures := make([]error, layout.CeilDiv(len(dst), chunkBytes))
	parallel.Run(workers, len(failures), func(q *parallel.Queue, _ bool) {
		for chunk := range q.Tasks {
			rest := dst[chunk*chunkBytes:]
			_, failures[chunk] = file.ReadAt(rest[:min(len(rest), chunkBytes)], start+int64(chunk)*chunkBytes)
		}
	})
	if chunk := slices.IndexFunc(failures, func(err error) bool { return err != nil }); chunk >= 0 {
		return chunk * chunkBytes, failures[chunk]
	}
	_, err = file.Seek(start+int64(len(dst)), io.SeekStart)
	return len(dst), err
}
