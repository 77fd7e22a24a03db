package tuning

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// model predicts a figure of settings that were not tried. It is a Gaussian process on the unit cube: a plane, plus
// a smooth departure from it, plus noise. The figures are logarithms, so the plane alone fits a cost that is inverse
// to a period.
type model struct {
	points [][]float64
	// figures have had mean taken off, and are divided by spread.
	figures      *mat.VecDense
	mean, spread float64
	// errors has the noise that each figure is known to have, beside the noise that is fitted.
	errors []float64

	// lengths says, for each setting, how far it must move to change the departure.
	lengths      []float64
	bend, noise  float64
	factor       mat.Cholesky
	coefficients mat.VecDense
}

// slopeVariance lets one setting explain all of a figure: over the unit interval that takes a slope of √12.
const slopeVariance = 6

// fit chooses the model's own parameters by their posterior probability, changing one at a time.
func fit(points [][]float64, figures, errors []float64) *model {
	m := &model{points: points, errors: errors, figures: mat.NewVecDense(len(figures), nil)}
	m.mean, m.spread = stat.PopMeanStdDev(figures, nil)
	m.spread = max(m.spread, 1e-6)
	for i, figure := range figures {
		m.figures.SetVec(i, (figure-m.mean)/m.spread)
	}
	// Each parameter is its usual value times e to one of these powers.
	powers := make([]float64, len(points[0])+2)
	best := m.surprise(powers)
	for _, step := range []float64{1, 1, 1, 0.5, 0.5} {
		for i := range powers {
			for _, change := range []float64{step, -step} {
				powers[i] += change
				if surprise := m.surprise(powers); surprise < best {
					best = surprise
					break
				}
				powers[i] -= change
			}
		}
	}
	m.surprise(powers)
	return m
}

// surprise gives the model these parameters, and returns the negative logarithm of their probability.
func (m *model) surprise(powers []float64) float64 {
	m.bend, m.noise, m.lengths = 0.7*math.Exp(powers[0]), 0.05*math.Exp(powers[1]), nil
	for _, power := range powers[2:] {
		m.lengths = append(m.lengths, math.Exp(power))
	}
	covariances := mat.NewSymDense(len(m.points), nil)
	for i, a := range m.points {
		for j, b := range m.points[:i] {
			covariances.SetSym(i, j, m.covariance(a, b))
		}
		relativeError := m.errors[i] / m.spread
		covariances.SetSym(i, i, m.covariance(a, a)+m.noise*m.noise+relativeError*relativeError)
	}
	if !m.factor.Factorize(covariances) || m.factor.SolveVecTo(&m.coefficients, m.figures) != nil {
		return math.Inf(1)
	}
	return (mat.Dot(m.figures, &m.coefficients) + m.factor.LogDet() + floats.Dot(powers, powers)) / 2
}

// covariance is that of a plane, plus the Matérn 5/2 kernel.
func (m *model) covariance(a, b []float64) float64 {
	plane, squares := 1.0, 0.0
	for i, length := range m.lengths {
		plane += slopeVariance * (a[i] - 0.5) * (b[i] - 0.5)
		squares += (a[i] - b[i]) * (a[i] - b[i]) / (length * length)
	}
	distance := math.Sqrt(5 * squares)
	return plane + m.bend*m.bend*(1+distance+distance*distance/3)*math.Exp(-distance)
}

// predict returns the figure that is expected at a point.
func (m *model) predict(point []float64) float64 {
	sum := 0.0
	for i, known := range m.points {
		sum += m.coefficients.AtVec(i) * m.covariance(point, known)
	}
	return m.mean + m.spread*sum
}

// deviation returns the standard deviation of that prediction.
func (m *model) deviation(point []float64) float64 {
	covariances := mat.NewVecDense(len(m.points), nil)
	for i, known := range m.points {
		covariances.SetVec(i, m.covariance(point, known))
	}
	var weights mat.VecDense
	_ = m.factor.SolveVecTo(&weights, covariances) // fit has solved with the same matrix.
	return m.spread * math.Sqrt(max(m.covariance(point, point)-mat.Dot(covariances, &weights), 0))
}
