// Package ns3 finds the machine's ns-3 and compiles programs against it.
//
// [Find] returns the system's installation, or the one that ELECTSIM_NS3_PREFIX names. [Installation.Compile] keeps
// each executable in the user's cache under a digest of its inputs, so a program is compiled once. [ModeOf] gives
// ns-3's names for a Wi-Fi standard and rate.
package ns3

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
)

// PrefixVariable names the environment variable that selects an ns-3 built from source.
const PrefixVariable = "ELECTSIM_NS3_PREFIX"

const (
	oldestMinor = 37
	// developmentMinor stands for ns-3-dev, which is newer than every release.
	developmentMinor = 999
)

// Installation is one ns-3 with its headers and shared libraries.
type Installation struct {
	// Version is spelt like 3.37.
	Version string
	Prefix  string
	// libraryPattern is a library's path, with * in place of the module's name.
	libraryPattern string
	minor          int
}

var (
	// ns-3 installs libns3.43-wifi-default.so; Debian has libns3-wifi.so, a link to libns3-wifi.so.43.
	ownName    = regexp.MustCompile(`^libns3\.((\d+)(?:\.\d+)?)-`)
	debianName = regexp.MustCompile(`\.so\.((\d+))$`)
)

// Find returns the ns-3 under PrefixVariable, or else the system's.
func Find() (*Installation, error) {
	if prefix := os.Getenv(PrefixVariable); prefix != "" {
		found, err := findUnder(prefix)
		if found == nil && err == nil {
			err = badinput.Errorf("%s is %s, but ns-3's include/ns3/wifi-phy.h and lib/libns3*-wifi*.so are not there; "+
				"give the folder that `./ns3 configure --prefix` named, after `./ns3 install`", PrefixVariable, prefix)
		}
		return found, err
	}
	for _, prefix := range []string{"/usr", "/usr/local", "/opt/homebrew"} {
		if found, err := findUnder(prefix); found != nil || err != nil {
			return found, err
		}
	}
	return nil, badinput.Errorf("ns-3 is not installed; on Debian or Ubuntu run `sudo apt-get install libns3-dev g++`, "+
		"or set %s to the prefix of an ns-3 built from source", PrefixVariable)
}

// findUnder returns the newest ns-3 under a prefix, or nil.
func findUnder(prefix string) (*Installation, error) {
	prefix, err := filepath.Abs(prefix)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(prefix, "include", "ns3", "wifi-phy.h")); err != nil {
		// Before 3.36, as on Ubuntu 22.04, the headers' folder is named after the version.
		for _, header := range glob(prefix, "include/ns3.*/ns3/wifi-phy.h") {
			return nil, tooOld(prefix, strings.TrimPrefix(filepath.Base(filepath.Dir(filepath.Dir(header))), "ns"))
		}
		return nil, nil
	}
	var all []*Installation
	for _, pattern := range []string{"lib*/libns3*-wifi*.so", "lib/*/libns3*-wifi*.so", "lib/libns3*-wifi*.dylib"} {
		for _, library := range glob(prefix, pattern) {
			if !strings.Contains(filepath.Base(library), "-test") {
				all = append(all, describe(prefix, library))
			}
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	newest := slices.MaxFunc(all, func(a, b *Installation) int { return cmp.Compare(a.minor, b.minor) })
	if newest.minor < oldestMinor {
		return nil, tooOld(prefix, newest.Version)
	}
	return newest, nil
}

func tooOld(prefix, version string) error {
	return badinput.Errorf("the ns-3 under %s is version %s, and electsim needs 3.%d or later. Use `docker compose up`, "+
		"move to Debian 12 or Ubuntu 24.04, or set %s to the prefix of one built from source",
		prefix, version, oldestMinor, PrefixVariable)
}

// describe reads the version from the Wi-Fi library's name, since a build from source has no version header.
func describe(prefix, library string) *Installation {
	dir, name := filepath.Split(library)
	found := &Installation{
		Version: "3-dev", Prefix: prefix, minor: developmentMinor,
		libraryPattern: dir + strings.Replace(name, "-wifi", "-*", 1),
	}
	match := ownName.FindStringSubmatch(name)
	if target, err := filepath.EvalSymlinks(library); match == nil && err == nil {
		match = debianName.FindStringSubmatch(target)
	}
	if match != nil {
		found.Version = "3." + match[1]
		found.minor, _ = strconv.Atoi(match[2])
	}
	return found
}

// libraries returns the files of some modules, or of all if none is named.
func (in *Installation) libraries(modules []string) []string {
	dir, pattern := filepath.Split(in.libraryPattern)
	if len(modules) == 0 {
		return slices.DeleteFunc(glob(dir, pattern),
			func(path string) bool { return strings.Contains(filepath.Base(path), "-test") })
	}
	var paths []string
	for _, module := range modules {
		paths = append(paths, dir+strings.Replace(pattern, "*", module, 1))
	}
	return paths
}

// standard is the C++ that ns-3's headers are written in. Those of 3.37 do not compile as anything newer.
func (in *Installation) standard() string {
	switch {
	case in.minor < 41:
		return "c++17"
	case in.minor < 46:
		return "c++20"
	default:
		return "c++23"
	}
}

// glob matches inside a folder whose own name may hold any character.
func glob(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern) // Only a malformed pattern is an error.
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches
}
