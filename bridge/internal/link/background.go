package link

import (
	"time"

	"electsim/internal/radio"
	"electsim/internal/units"
)

// longestWaitSeconds is past the end of any run, and keeps a tiny rate's wait from overflowing.
const longestWaitSeconds = 1e9

// scheduleBackground has the station broadcast other people's traffic as a Poisson process.
func (st *Station) scheduleBackground() {
	wait := units.Seconds(min(st.backgroundRandom.ExpFloat64()/st.Background.Rate, longestWaitSeconds))
	st.later(st.Clock.Now()+max(wait, time.Nanosecond), func() {
		st.Radio.Send(radio.Frame{
			At: st.promptLane.admit(st.afterProcessing()), From: st.ID, To: radio.Everyone,
			Class: radio.BackgroundFrame, Data: make([]byte, st.Background.Bytes),
		})
		st.scheduleBackground()
	})
}
