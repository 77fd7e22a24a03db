// Package shell writes commands for a POSIX shell.
package shell

import (
	"slices"
	"strings"
)

// Words joins words so that the shell reads each as one word of plain text.
func Words(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=_"
	spelt := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			spelt[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(spelt, " ")
}
