package trace

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/trace/internal/scan"
)

const gpxRoot = "gpx"

// gpxReader makes a node of every track that has points.
type gpxReader struct {
	*reading
	untimed tally

	// tracks are those of the file being read, and point is the <trkpt> being read.
	tracks     []*node
	newSegment bool
	point      gpxPoint
	text       []byte
}

type gpxPoint struct {
	lon, lat, elevation, time string
}

func newGPXReader(r *reading) reader {
	r.sampled, r.calendar, r.degrees = true, true, true
	return &gpxReader{reading: r}
}

func (r *gpxReader) read(in *scan.Input) error {
	r.tracks = nil
	err := in.EachToken(gpxRoot, func(token xml.Token, path []string) error {
		if len(path) < 2 || path[1] != "trk" {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			return r.open(strings.Join(path[1:], "/"), token)
		case xml.CharData:
			if len(r.text) <= scan.HeadBytes {
				r.text = append(r.text, token...)
			}
		case xml.EndElement:
			return r.close(in, strings.Join(path[1:], "/"))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.nameTracks(in)
}

func (r *gpxReader) open(element string, tag xml.StartElement) error {
	r.text = r.text[:0]
	switch {
	case element == "trk":
		r.tracks = append(r.tracks, &node{})
		return r.countSample()
	case element == "trk/trkseg":
		r.newSegment = true
	case element == "trk/trkseg/trkpt":
		r.point = gpxPoint{lon: scan.Attribute(tag, "lon"), lat: scan.Attribute(tag, "lat")}
	case tag.Name.Local == "trkpt":
		return fmt.Errorf("a <trkpt> is not directly inside a <trkseg>")
	}
	return nil
}

func (r *gpxReader) close(in *scan.Input, element string) error {
	track := r.tracks[len(r.tracks)-1]
	switch element {
	case "trk/name":
		track.name = strings.Join(strings.Fields(string(r.text)), " ")
	case "trk/trkseg/trkpt/ele":
		r.point.elevation = strings.TrimSpace(string(r.text))
	case "trk/trkseg/trkpt/time":
		r.point.time = strings.TrimSpace(string(r.text))
	case "trk/trkseg/trkpt":
		if r.point.time == "" {
			r.untimed.add(in.Place())
			return nil
		}
		return r.addPoint(track)
	}
	return nil
}

func (r *gpxReader) addPoint(track *node) error {
	position, err := r.parseFix(r.point.lon, r.point.lat, r.point.elevation)
	if err != nil {
		return err
	}
	// GPX times are UTC unless they say otherwise, so those with and without a zone can mix.
	at, _, err := r.dates.Parse(r.point.time)
	if err != nil {
		return err
	}
	if r.newSegment {
		track.gaps, r.newSegment = append(track.gaps, at), false
	}
	return r.add(track, at, position)
}

// nameTracks calls a file's only track by the file's name, since devices give every track the same.
func (r *gpxReader) nameTracks(in *scan.Input) error {
	tracks := slices.DeleteFunc(r.tracks, func(track *node) bool { return len(track.samples) == 0 })
	if len(tracks) == 0 {
		return in.FileErrorf("it has no track points with times; waypoints and routes are not movement")
	}
	for i, track := range tracks {
		name := stem(in.Path)
		if len(tracks) > 1 {
			name = cmp.Or(track.name, name+"-"+strconv.Itoa(i+1))
		}
		n, err := r.newNode(name)
		if err != nil {
			return in.FileErrorf("%w", err)
		}
		n.samples, n.gaps = track.samples, track.gaps
	}
	return nil
}

func (r *gpxReader) finish() error {
	r.sortSamples()
	r.warnOf(r.untimed, lang.Text("a track point has no time, and is left out (%v)"))
	r.warnIfTracksNeverOverlap()
	return r.checkDates()
}
