package broker

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"electsim/internal/badinput"
)

// The environment keeps secrets off the command line, where every user of a machine can read them.
const (
	userVariable     = "ELECTSIM_BROKER_USER"
	passwordVariable = "ELECTSIM_BROKER_PASSWORD"
)

// Address says where a broker is and how to log in. String leaves out the user and password.
type Address struct {
	host           string
	user, password string
	// tls is nil for plain TCP.
	tls *tlsSettings
	// embedded marks the broker in this process.
	embedded bool
}

// Loopback is the address on which the embedded broker listens.
const Loopback = "127.0.0.1"

// Local returns the address of the embedded broker.
func Local(port int, user, password string) Address {
	return Address{host: net.JoinHostPort(Loopback, strconv.Itoa(port)), user: user, password: password, embedded: true}
}

func (a Address) String() string {
	if a.tls != nil {
		return "mqtts://" + a.host
	}
	return "mqtt://" + a.host
}

// ParseAddress reads mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT] or HOST:PORT. No error quotes the
// text, since a mistyped URL may have its password anywhere.
func ParseAddress(text string) (Address, error) {
	const form = "--broker: give a URL such as mqtt://HOST:1883 or mqtts://USER:PASSWORD@HOST:8883"
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") && strings.Contains(text, ":") {
		text = "mqtt://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		if strings.Contains(text, "@") {
			return Address{}, badinput.Errorf("%s; percent-encode special characters in a password, or set %s",
				form, passwordVariable)
		}
		return Address{}, badinput.Errorf("%s", form)
	}
	password, _ := u.User.Password()
	address := Address{
		user:     cmp.Or(u.User.Username(), os.Getenv(userVariable)),
		password: cmp.Or(password, os.Getenv(passwordVariable)),
	}
	if address.user == "" && address.password != "" {
		return Address{}, badinput.Errorf("the broker's password needs a user: put USER@ in the URL, or set %s",
			userVariable)
	}
	port := u.Port()
	switch u.Scheme {
	case "mqtt", "tcp":
		port = cmp.Or(port, "1883")
	case "mqtts", "ssl", "tls":
		port = cmp.Or(port, "8883")
		if address.tls, err = readTLSSettings(u.Hostname()); err != nil {
			return Address{}, err
		}
	default:
		return Address{}, badinput.Errorf("%s; other schemes are not supported", form)
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return Address{}, badinput.Errorf("%s; a port is at most 65535", form)
	}
	address.host = net.JoinHostPort(u.Hostname(), port)
	return address, nil
}
