package trace

import (
	"encoding/xml"
	"errors"
	"slices"

	"electsim/internal/trace/internal/scan"
)

const graphMLRoot = "graphml"

// graphMLReader reads the nodes, by their ids, and the edges. Their data is left out.
type graphMLReader struct{ meetings }

func newGraphMLReader(r *reading) reader { return &graphMLReader{meetings: meetings{reading: r}} }

func (r *graphMLReader) read(in *scan.Input) error {
	r.knownStill = true
	graphs := 0
	// open is the <node> being read, unless a graph inside it has shown it to be a group of nodes.
	var open *string
	return in.EachToken(graphMLRoot, func(token xml.Token, path []string) error {
		if slices.Contains(path, "data") {
			return nil
		}
		if tag, ok := token.(xml.EndElement); ok && tag.Name.Local == "node" && open != nil {
			_, err := r.node(*open)
			open = nil
			return err
		}
		tag, ok := token.(xml.StartElement)
		if !ok {
			return nil
		}
		switch tag.Name.Local {
		case "graph":
			open = nil
			r.directed = r.directed || scan.Attribute(tag, "edgedefault") == "directed"
			if len(path) == 2 {
				graphs++
			}
			if graphs > 1 {
				return errors.New("here begins a second graph; keep one in each file")
			}
		case "node":
			open = new(scan.Attribute(tag, "id"))
		case "edge":
			source, target := scan.Attribute(tag, "source"), scan.Attribute(tag, "target")
			if source == "" || target == "" {
				return errors.New("the <edge> has no target or no source")
			}
			return r.link(source, target)
		case "hyperedge":
			return errors.New("a <hyperedge> is not a link between two nodes")
		}
		return nil
	})
}
