//go:build !linux

package lockstep

func scheduleAsBatch() {}
