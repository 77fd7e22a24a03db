package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Save writes one file outside a results folder, and returns its path. If a file with other content has that name,
// the new one gets a number, as in name-2.yaml.
func Save(path string, data []byte) (string, error) {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; exists(path); n++ {
		if there, err := os.ReadFile(path); err == nil && bytes.Equal(there, data) {
			return path, nil
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	err := create(path, bytes.NewReader(data))
	if err != nil && !errors.Is(err, fs.ErrExist) {
		_ = os.Remove(path) // Half a file would be taken for the user's.
	}
	return path, err
}
