package world

import "slices"

type burst struct{ loss float64 }

// AddLoss begins a burst of loss.
func (w *World) AddLoss(probability float64) (undo func()) {
	added := &burst{probability}
	w.setBursts(append(w.bursts, added))
	return func() {
		w.setBursts(slices.DeleteFunc(w.bursts, func(b *burst) bool { return b == added }))
	}
}

// SetLoss replaces the steady loss.
func (w *World) SetLoss(probability float64) {
	w.Loss = probability
	w.setBursts(w.bursts)
}

// setBursts combines the steady loss and the bursts in force as independent causes.
func (w *World) setBursts(bursts []*burst) {
	w.bursts = bursts
	survival := 1 - w.Loss
	for _, b := range bursts {
		survival *= 1 - b.loss
	}
	w.observer.LossChanged(1 - survival)
}
