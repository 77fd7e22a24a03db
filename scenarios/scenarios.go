// Package scenarios embeds the built-in scenarios and their traces in the program, so that `electsim run thesis`
// works in any folder. To add one, put its YAML file here.
package scenarios

import "embed"

// Files is this folder. Every YAML file in it can be run by its name alone.
//
//go:embed *
var Files embed.FS
