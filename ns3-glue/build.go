package ns3glue

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/ns3-glue/ns3"
)

//go:embed src
var embedded embed.FS

// BuildOptions choose the program to build.
type BuildOptions struct {
	// Program is the path of a user's own C++ file. Empty means the built-in radio.
	Program string
	// Stock leaves out all code that depends on ns-3's internals, and shows in the program's Version.
	Stock bool
	// Notify, if set, is told before a compilation.
	Notify func(string)
}

// Program is a compiled radio, of which any number of runs can be started at once.
type Program struct {
	// Version is ns-3's, such as 3.37, or "3.37 (stock)" under BuildOptions.Stock.
	Version string
	// Digest identifies a user's own source and its headers. It is empty for the built-in radio.
	Digest string
	// Path is the executable.
	Path string

	servers forkServers
	// installation and recipe are what it was compiled from.
	installation *ns3.Installation
	recipe       ns3.Recipe
}

// Build compiles a program into the user's cache, or finds it there.
func Build(ctx context.Context, options BuildOptions) (*Program, error) {
	return build(ctx, options, nil)
}

func build(ctx context.Context, options BuildOptions, compilerFlags []string) (*Program, error) {
	recipe, err := recipeFor(options)
	if err != nil {
		return nil, err
	}
	recipe.Flags = append(recipe.Flags, compilerFlags...)
	installation, err := ns3.Find()
	if err != nil {
		return nil, err
	}
	path, err := installation.Compile(ctx, recipe)
	if options.Program != "" && errors.Is(err, ns3.ErrCompile) {
		err = badinput.Mark(err)
	}
	if err != nil {
		return nil, err
	}
	program := &Program{
		Version: installation.Version, Digest: recipe.Outside, Path: path,
		installation: installation, recipe: recipe,
	}
	if options.Stock {
		program.Version += " (stock)"
	}
	return program, nil
}

// BuildRouting does now the compilation that the first run with Config.Routing would wait for.
func (p *Program) BuildRouting(ctx context.Context) error {
	_, err := p.pathWithRouting(ctx)
	return err
}

// pathWithRouting compiles the same program with the routing protocols, or finds it in the cache. They are a
// build of their own because loading their libraries would add half to the start-up time of every run.
func (p *Program) pathWithRouting(ctx context.Context) (string, error) {
	if p.installation == nil {
		return "", errors.New("only a program that Build returned can route")
	}
	recipe := p.recipe
	recipe.Name += "-with-routing"
	recipe.Flags = append(slices.Clone(recipe.Flags), "-DELECTSIM_ROUTING")
	if recipe.Modules != nil {
		recipe.Modules = slices.Concat([]string{"aodv", "olsr", "internet"}, recipe.Modules)
	}
	return p.installation.Compile(ctx, recipe)
}

// StockChangesLog reports whether a radio can give another log on the stock channel. The stock
// channel draws fading and shadowing for nodes too far to be reached, and so uses up other random numbers.
func (p *Program) StockChangesLog(radio scenario.Radio) bool {
	usesFastChannel := p.Digest == "" && len(radio.Attributes) == 0
	return usesFastChannel && (radio.Fading == "nakagami" || radio.Shadowing > 0)
}

func recipeFor(options BuildOptions) (ns3.Recipe, error) {
	sources, err := fs.Sub(embedded, "src")
	if err != nil {
		return ns3.Recipe{}, err
	}
	recipe := ns3.Recipe{Name: "radio", Sources: sources, Notify: options.Notify}
	if options.Program == "" {
		recipe.Units = []string{"main.cc"}
		recipe.Modules = []string{"wifi", "propagation", "mobility", "network", "core"}
		if options.Stock {
			recipe.Name, recipe.Flags = "stock-radio", []string{"-DELECTSIM_STOCK"}
		}
		return recipe, nil
	}
	files, digest, err := ProgramFiles(options.Program)
	if err != nil {
		return recipe, err
	}
	recipe.Name, recipe.Units = filepath.Base(files[0]), []string{files[0], "electsim-helper.cc"}
	recipe.Outside = digest
	return recipe, nil
}

// ProgramFiles returns the absolute paths of a user's program and of the headers that it includes, and their digest.
func ProgramFiles(program string) (files []string, digest string, err error) {
	path, err := filepath.Abs(program)
	if err != nil {
		return nil, "", err
	}
	if !slices.Contains([]string{".cc", ".cpp", ".cxx"}, filepath.Ext(path)) {
		return nil, "", badinput.Errorf("the ns-3 program %s has to be C++ source, with a name that ends in .cc", program)
	}
	text, err := withHeaders(path, &files)
	if err != nil {
		return nil, "", badinput.Errorf("reading the ns-3 program: %w", err)
	}
	return files, fmt.Sprintf("%x", sha256.Sum256(text)), nil
}

var quotedInclude = regexp.MustCompile(`(?m)^\W*#\s*include\s*"([^"]+)"`)

// withHeaders returns a source file followed by the user's files that it includes, so that a
// change to any of them makes a new program.
func withHeaders(path string, read *[]string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	*read = append(*read, path)
	for _, match := range quotedInclude.FindAllStringSubmatch(string(text), -1) {
		header := match[1]
		if !filepath.IsAbs(header) {
			header = filepath.Join(filepath.Dir(path), header)
		}
		if slices.Contains(*read, header) {
			continue
		}
		// A header that is not beside the file is ns-3's or ours, or the compiler will name it.
		more, err := withHeaders(header, read)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		text = append(text, more...)
	}
	return text, nil
}
