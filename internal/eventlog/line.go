package eventlog

// Line returns an event as it stands in a log, with its line end.
func Line(event *Event) ([]byte, error) { return appendLine(nil, event) }
