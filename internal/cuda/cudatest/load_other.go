//go:build !(linux && amd64)

package cudatest

import "github.com/cumulus/cumulus/internal/cuda/standin"

// loadDriver says why there is no stand-in; package cuda may yet find a card.
func loadDriver() error {
	_, err := standin.Build()
	return err
}
