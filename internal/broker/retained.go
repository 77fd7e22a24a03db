package broker

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"electsim/internal/badinput"
)

const (
	// retainedKeepAlive makes the broker publish the will of a device that has lost power within 15 s.
	retainedKeepAlive = 10 * time.Second
	redialPeriod      = 2 * time.Second
	atLeastOnce       = 1
)

// CheckTopic refuses a topic on which some brokers do not allow publishing.
func CheckTopic(topic string) error {
	unfit := func(r rune) bool {
		return strings.ContainsRune("+#*>", r) || unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
	}
	if topic == "" || len(topic) > 1000 || topic[0] == '$' || strings.ContainsFunc(topic, unfit) {
		return badinput.Errorf("--topic %q: a topic has 1 to 1000 bytes, no space or wildcard, and no $ in front",
			topic)
	}
	return nil
}

// Retained keeps the latest of a series of messages on a topic, whenever the broker can be reached.
type Retained struct {
	Address Address
	Topic   string
	// Will is the topic's message until the first Set, and again once this process has gone.
	Will []byte
	// Notify is called when the connection is lost, and when it is back.
	Notify func(text string)

	mutex   sync.Mutex
	latest  []byte
	changed chan struct{}
}

// Set replaces the message. It never blocks.
func (r *Retained) Set(payload []byte) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.latest = payload
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}

// current returns the message, and a channel that is closed when it is replaced.
func (r *Retained) current() ([]byte, <-chan struct{}) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.changed = make(chan struct{})
	if r.latest == nil {
		return r.Will, r.changed
	}
	return r.latest, r.changed
}

// Serve publishes until the context ends.
func (r *Retained) Serve(ctx context.Context) {
	failing := false
	for {
		err := r.publishUntilLost(ctx, func() {
			if failing {
				r.Notify(fmt.Sprintf("publishing to %v again", r.Address))
			}
			failing = false
		})
		if ctx.Err() != nil {
			return
		}
		if !failing {
			r.Notify(fmt.Sprintf("%v; the node goes on, and keeps trying", explain(r.Address, err)))
		}
		failing = true
		select {
		case <-time.After(redialPeriod):
		case <-ctx.Done():
			return
		}
	}
}

func (r *Retained) publishUntilLost(ctx context.Context, published func()) error {
	socket, err := dial(ctx, r.Address)
	if err != nil {
		return err
	}
	alive, end := context.WithCancelCause(ctx)
	defer end(nil)
	client := mqtt.NewClient(mqtt.NewClientOptions().
		AddBroker(r.Address.String()).
		SetCustomOpenConnectionFn(func(*url.URL, mqtt.ClientOptions) (net.Conn, error) { return socket, nil }).
		SetProtocolVersion(mqtt311).
		SetClientID(r.clientID()).
		SetUsername(r.Address.user).SetPassword(r.Address.password).
		SetAutoReconnect(false).
		SetKeepAlive(retainedKeepAlive).SetWriteTimeout(dialTimeout).
		SetBinaryWill(r.Topic, r.Will, atLeastOnce, true).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { end(err) }).
		SetLogger(slog.New(slog.DiscardHandler)))
	defer client.Disconnect(0)
	// The socket closes first, without a DISCONNECT packet, so that the broker publishes the will.
	defer func() { _ = socket.Close() }()

	await := func(token mqtt.Token) error {
		select {
		case <-token.Done():
			return token.Error()
		case <-alive.Done():
			return context.Cause(alive)
		case <-time.After(dialTimeout):
			return fmt.Errorf("no answer in %v", dialTimeout)
		}
	}
	if err := await(client.Connect()); err != nil {
		return r.Address.loginError(err)
	}
	for {
		payload, changed := r.current()
		if err := await(client.Publish(r.Topic, atLeastOnce, true, payload)); err != nil {
			return err
		}
		published()
		select {
		case <-changed:
		case <-alive.Done():
			return context.Cause(alive)
		}
	}
}

// clientID is a digest of the topic and the will, so that a new connection replaces a dead one that the broker has
// not yet noticed. The old connection's will could otherwise come late, and overwrite a newer message.
func (r *Retained) clientID() string {
	sum := sha256.Sum256(append([]byte(r.Topic), r.Will...))
	return "electsim" + hex.EncodeToString(sum[:7])
}
