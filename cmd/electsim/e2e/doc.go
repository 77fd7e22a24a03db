// Package e2e tests electsim from outside, with the real program, ns-3 and Mosquitto. It needs Linux.
package e2e
