package broker

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"electsim/internal/badinput"
	"electsim/internal/wire"
)

// Everyone addresses all members of a group, the sender included.
const Everyone = "all"

// DefaultGroup is the group of campaigns and hosts that name none.
const DefaultGroup = "default"

const (
	dialTimeout   = 5 * time.Second
	keepAlive     = time.Minute
	mqtt311       = 4
	subscribeFail = 0x80
)

// topicLevel allows only the characters that all brokers treat alike.
var topicLevel = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// CheckGroup refuses a name that cannot be one level of a topic.
func CheckGroup(group string) error {
	if !topicLevel.MatchString(group) {
		return badinput.Errorf("--group %q: a name has 1 to 64 letters, digits, '-' or '_'", group)
	}
	return nil
}

// Member is a campaign or an agent host, as a broker knows it.
type Member struct {
	Group, Name string
	// Receive gets each message for the member or for Everyone, one at a time, so it must not wait for a later
	// message. With an error, the message holds what could be read of it. It also gets the parts that do not yet
	// complete a message, since they show that their sender is alive.
	Receive func(conn *Conn, from string, message *wire.Message, err error)
}

func (m Member) topic(to, from string) string {
	return "electsim/" + m.Group + "/" + to + "/" + from
}

// Conn is one connection of a member. It never reconnects, because messages in flight would be lost unnoticed.
type Conn struct {
	member Member
	client mqtt.Client
	socket net.Conn
	// alive ends with the connection, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc
	// sending keeps the parts of one message together.
	sending    sync.Mutex
	parts      assembler
	assembling atomic.Bool
}

// Dial connects and subscribes. An error that another try would repeat is marked as bad input.
func Dial(ctx context.Context, address Address, member Member) (*Conn, error) {
	c := &Conn{member: member, parts: assembler{}}
	c.alive, c.end = context.WithCancelCause(context.Background())
	if err := c.connect(ctx, address); err != nil {
		c.Abort(err)
		return nil, explain(address, err)
	}
	return c, nil
}

func (c *Conn) connect(ctx context.Context, address Address) (err error) {
	if c.socket, err = dial(ctx, address); err != nil {
		return err
	}
	c.client = mqtt.NewClient(c.options(address))
	if err := c.await(ctx, c.client.Connect()); err != nil {
		return address.loginError(err)
	}
	topics := map[string]byte{c.member.topic(Everyone, "+"): 0, c.member.topic(c.member.Name, "+"): 0}
	subscription := c.client.SubscribeMultiple(topics, nil)
	if err := c.await(ctx, subscription); err != nil {
		return err
	}
	for topic, code := range subscription.(*mqtt.SubscribeToken).Result() {
		if code == subscribeFail {
			return badinput.Errorf("it does not allow a subscription to %s", topic)
		}
	}
	return nil
}

func (c *Conn) options(address Address) *mqtt.ClientOptions {
	will := wire.MustEncode(&wire.Message{Type: wire.GoneMessage})
	return mqtt.NewClientOptions().
		AddBroker(address.String()).
		SetCustomOpenConnectionFn(func(*url.URL, mqtt.ClientOptions) (net.Conn, error) { return c.socket, nil }).
		SetProtocolVersion(mqtt311).
		SetClientID("electsim"+rand.Text()[:15]). // every broker accepts 23 letters and digits
		SetUsername(address.user).SetPassword(address.password).
		SetAutoReconnect(false).
		SetKeepAlive(keepAlive).SetPingTimeout(keepAlive).
		SetBinaryWill(c.member.topic(Everyone, c.member.Name), will, 0, false).
		SetDefaultPublishHandler(c.receive).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { c.Abort(err) }).
		SetLogger(slog.New(slog.DiscardHandler))
}

// explain turns the failure of a connection into a message that says what to do.
func explain(address Address, err error) error {
	switch {
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		return badinput.Errorf("the broker %v refused the user name or password; give them in the URL, or in %s and %s",
			address, userVariable, passwordVariable)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return badinput.Errorf("the broker %v is not trusted (%w); %s", address, err, serverAdvice(err))
	case errors.Is(err, errClientCertificate):
		return badinput.Errorf("cannot log in to the broker %v: %w; %s", address, err, address.tls.clientAdvice())
	}
	return fmt.Errorf("cannot reach the broker %v: %w", address, err)
}

func (c *Conn) await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-c.alive.Done():
		return c.Err()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(dialTimeout):
		return fmt.Errorf("no answer in %v", dialTimeout)
	}
}

func (c *Conn) receive(_ mqtt.Client, publish mqtt.Message) {
	from := publish.Topic()[strings.LastIndexByte(publish.Topic(), '/')+1:]
	if publish.Retained() || !topicLevel.MatchString(from) {
		return
	}
	message, err := wire.Decode(publish.Payload())
	if err == nil && message.Type == wire.PartMessage {
		c.assembling.Store(true)
		defer c.assembling.Store(false)
		if whole := c.parts.add(from, &message.Part); whole != nil {
			message, err = wire.Decode(whole)
		}
	}
	c.member.Receive(c, from, message, err)
}

// Assembling reports that a large message is being put together. Other messages wait behind it, so their senders
// must not be timed out meanwhile.
func (c *Conn) Assembling() bool { return c.assembling.Load() }

// Send publishes an encoded message at QoS 0. It returns no error, since the agent protocol detects loss by itself.
// If the broker does not read, Send blocks until the connection ends.
func (c *Conn) Send(to string, payload []byte) {
	if len(payload) <= maxPublishBytes {
		c.publish(to, payload)
		return
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	for part := range split(payload) {
		c.publish(to, part)
	}
}

// Done is closed when the connection has ended, and Err then says why.
func (c *Conn) Done() <-chan struct{} { return c.alive.Done() }
func (c *Conn) Err() error            { return context.Cause(c.alive) }

// Close ends the connection in the normal way.
func (c *Conn) Close() { c.Abort(net.ErrClosed) }

// Abort drops the connection. The broker then publishes the will, which tells the group that the member has gone.
func (c *Conn) Abort(cause error) {
	c.end(cause)
	if c.socket != nil {
		_ = c.socket.Close()
	}
	if c.client != nil {
		c.client.Disconnect(0)
	}
}
