package election

import "math"

// Vector is a position in metres or a velocity in metres a second. Z is 0 on the ground.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Minus returns the vector from w to v.
func (v Vector) Minus(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Length is a distance, or a speed.
func (v Vector) Length() float64 {
	// The conversions forbid fused multiply-adds, which would round differently on Arm.
	return math.Sqrt(float64(v.X*v.X) + float64(v.Y*v.Y) + float64(v.Z*v.Z))
}
