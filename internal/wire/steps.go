package wire

// The steps that carry inputs, and their answers, have two forms: JSON, and the binary records of a batch.

// EncodeStep returns a step as a record if binary is set, and otherwise as JSON. It fails as Encode does.
func EncodeStep(binary bool, session string, seq int64, inputs []Input) ([]byte, error) {
	if binary {
		return encodeRecord(stepRecord, session, seq, inputs, (*coder).input)
	}
	step := &Message{Type: StepMessage, Session: session, Seq: seq, Inputs: make([]InputJSON, len(inputs))}
	for i := range inputs {
		step.Inputs[i] = inputs[i].JSON()
	}
	return Encode(step)
}

// EncodeAnswer returns the answer to a decoded step, in the step's own form. It fails as Encode does.
func EncodeAnswer(step *Message, actions []Action) ([]byte, error) {
	if IsBatch(step.Payload) {
		return encodeRecord(answerRecord, step.Session, step.Seq, actions, (*coder).action)
	}
	answer := &Message{Type: AnswerMessage, Session: step.Session, Seq: step.Seq}
	for i := range actions {
		answer.Actions = append(answer.Actions, actions[i].JSON())
	}
	return Encode(answer)
}

// ReadInputs returns the inputs of a decoded step, in the memory of buffer if they fit.
func (m *Message) ReadInputs(buffer []Input) ([]Input, error) {
	if IsBatch(m.Payload) {
		return decodeBody(m.body, buffer, (*coder).input)
	}
	buffer = buffer[:0]
	for i := range m.Inputs {
		buffer = append(buffer, m.Inputs[i].Input())
	}
	return buffer, nil
}

// ReadActions returns the actions of a decoded answer, in the memory of buffer if they fit.
func (m *Message) ReadActions(buffer []Action) ([]Action, error) {
	if IsBatch(m.Payload) {
		return decodeBody(m.body, buffer, (*coder).action)
	}
	buffer = buffer[:0]
	for i := range m.Actions {
		action, err := m.Actions[i].Action()
		if err != nil {
			return nil, err
		}
		buffer = append(buffer, action)
	}
	return buffer, nil
}
