package trace

import (
	"math"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

const (
	// The WGS 84 ellipsoid.
	equatorRadius       = 6378137.0
	eccentricitySquared = 6.69437999014e-3

	// farthest is the distance from the origin, in metres, at which the projection shrinks lengths by 3%.
	farthest = 1.5e6
	// fastestInDegrees is a little over 500 m/s, in degrees per second. In m/s it is slower than anything that travels.
	fastestInDegrees = 0.005
)

func couldBeDegrees(p mobility.Point) bool { return math.Abs(p.X) <= 180 && math.Abs(p.Y) <= 90 }

// unitEvidence is what a file says about its x and y, apart from their values.
type unitEvidence struct {
	// geometry means well-known text, in which the longitude comes first if there is one.
	markedDegrees, geometry bool
	// speedSum and speeds add up the stated speeds above 0.
	speedSum float64
	speeds   int
}

func (e *unitEvidence) addSpeed(speed float64) {
	if speed > 0 {
		e.speedSum += speed
		e.speeds++
	}
}

// chooseUnit decides between metres and degrees for sorted samples whose coordinates are called x and y.
func (r *reading) chooseUnit(evidence unitEvidence) error {
	if r.spec.Degrees != nil {
		r.degrees = *r.spec.Degrees
		return nil
	}
	box, pace := r.extent()
	fits := couldBeDegrees(box.Min) && couldBeDegrees(box.Max)
	size := math.Hypot(box.Max.X-box.Min.X, box.Max.Y-box.Min.Y)
	// As metres, a town's degrees would be a crawl, or nodes that all stand within a step of each other.
	huddled := pace == 0 && size > 0 && size < 1 && math.Hypot(box.Min.X, box.Min.Y) > 1
	tiny := fits && pace > 0 && pace < fastestInDegrees
	latitudeFirst := max(-box.Min.X, box.Max.X) <= 90 && max(-box.Min.Y, box.Max.Y) <= 180
	switch {
	case fits && pace > 0 && evidence.speeds > 0:
		// The ratio is near 1 for metres and near 1e-5 for degrees.
		r.degrees = pace/(evidence.speedSum/float64(evidence.speeds)) < 1e-3
		if r.degrees {
			r.notef("x and y are degrees, going by the stated speeds")
		} else if evidence.markedDegrees {
			r.warn(lang.Text("it is marked as degrees, but its stated speeds show that x and y are metres, " +
				"and they are read so; mobility.degrees overrides that"))
		}
	case evidence.markedDegrees, evidence.geometry && fits && (tiny || pace == 0 && size < 3):
		r.degrees = true
	case tiny, huddled && (fits || latitudeFirst && r.table != nil):
		return r.errorf("x and y (%g to %g, %g to %g) could be metres or degrees; set mobility.degrees to true or "+
			"false, or give a table's columns as lat and lon", box.Min.X, box.Max.X, box.Min.Y, box.Max.Y)
	}
	return nil
}

// extent returns the box of all samples, and the median speed of moves that could be in degrees, in degrees a second.
func (r *reading) extent() (box mobility.Box, pace float64) {
	const enough = 200
	box = mobility.EmptyBox()
	var speeds []float64
	for _, n := range r.nodes {
		room := len(speeds) + enough
		for i, sample := range n.samples {
			box = box.With(sample.Point)
			if i == 0 || len(speeds) == room || !couldBeDegrees(sample.Point) {
				continue
			}
			previous := n.samples[i-1]
			if step := math.Hypot(sample.X-previous.X, sample.Y-previous.Y); step > 0 {
				speeds = append(speeds, step/(sample.At-previous.At).Seconds())
			}
		}
	}
	return box, quantile(speeds, 0.5)
}

// project turns degrees into metres east and north on the plane that touches the Earth at the origin.
func (r *reading) project(world *mobility.World, origin mobility.Point) error {
	for _, track := range world.Tracks {
		for _, waypoint := range track.Waypoints {
			if !couldBeDegrees(waypoint.Point) {
				return r.errorf("node %s is at longitude %s, latitude %s at %s, and these are not degrees; if they are metres, "+
					"set mobility.degrees to false",
					track.Name, FormatMetres(waypoint.X), FormatMetres(waypoint.Y), r.spellTime(waypoint.At))
			}
		}
	}
	r.own(world)
	centre := fromEarthCentre(origin)
	sinLon, cosLon := math.Sincos(origin.X * math.Pi / 180)
	sinLat, cosLat := math.Sincos(origin.Y * math.Pi / 180)
	for _, track := range world.Tracks {
		for i := range track.Waypoints {
			waypoint := &track.Waypoints[i]
			away := fromEarthCentre(waypoint.Point).Minus(centre)
			if away.Distance(mobility.Point{}) > farthest {
				return r.errorf("node %s is at longitude %g, latitude %g at %s, "+
					"more than the limit of %g km from the first sample (%g, %g); remove the stray one",
					track.Name, waypoint.X, waypoint.Y, r.spellTime(waypoint.At), farthest/1000, origin.X, origin.Y)
			}
			waypoint.X = cosLon*away.Y - sinLon*away.X
			waypoint.Y = cosLat*away.Z - sinLat*(cosLon*away.X+sinLon*away.Y)
		}
	}
	r.notef("degrees become metres east and north of latitude %g, longitude %g", origin.Y, origin.X)
	return nil
}

func fromEarthCentre(degrees mobility.Point) mobility.Point {
	sinLon, cosLon := math.Sincos(degrees.X * math.Pi / 180)
	sinLat, cosLat := math.Sincos(degrees.Y * math.Pi / 180)
	radius := equatorRadius / math.Sqrt(1-eccentricitySquared*sinLat*sinLat)
	z := radius * (1 - eccentricitySquared) * sinLat
	return mobility.Point{X: radius * cosLat * cosLon, Y: radius * cosLat * sinLon, Z: z}
}
