package trace

import (
	"path"
	"path/filepath"
	"strconv"

	"electsim/internal/digest"
)

// Copy is one of a trace's files, and the name under which a results folder keeps it.
type Copy struct {
	// Name is a slash-separated path, in a folder that is named by the content of all the trace's files.
	Name           string
	Source, Digest string
	// Companion means that the file is found beside another, and is not to be named in the spec.
	Companion bool
}

// Copies lists the files from which the same trace can be read elsewhere.
func (t *Trace) Copies() []Copy {
	// Files that lay together stay together, since companions are found by that. The others are kept apart, since
	// their names may be the same.
	folders := map[string]string{filepath.Dir(t.files[0].path): ""}
	copies, content := make([]Copy, len(t.files)), ""
	for i, f := range t.files {
		source := filepath.Dir(f.path)
		if _, known := folders[source]; !known {
			folders[source] = "folder-" + strconv.Itoa(len(folders)+1)
		}
		copies[i] = Copy{path.Join(folders[source], filepath.Base(f.path)), f.path, f.digest, f.companion}
		content += f.digest + copies[i].Name + "\n"
	}
	folder := digest.Bytes([]byte(content))[:16]
	for i := range copies {
		copies[i].Name = path.Join(folder, copies[i].Name)
	}
	return copies
}
