//go:build linux

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// mosquitto is a real broker that can be killed and started again on the same port.
type mosquitto struct {
	*process
	address *net.TCPAddr
	url     string
}

var brokers atomic.Uint32

func (l *lab) mosquitto(settings ...string) *mosquitto {
	// On a loopback address of its own, nobody else takes the port while the broker is down.
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, byte(2+brokers.Add(1)%250))}))
	m := &mosquitto{address: listener.Addr().(*net.TCPAddr), url: "mqtt://" + listener.Addr().String()}
	if err := listener.Close(); err != nil {
		l.Fatal(err)
	}
	if settings == nil {
		settings = []string{"allow_anonymous true"}
	}
	l.write("mosquitto.conf", fmt.Sprintf("user %s\nset_tcp_nodelay true\nmax_queued_messages 0\nlistener %d %s\n%s\n",
		must(user.Current()).Username, m.address.Port, m.address.IP, strings.Join(settings, "\n")))
	m.process = &process{lab: l}
	return m
}

func (m *mosquitto) up() *mosquitto {
	m.lab.Helper()
	program, err := exec.LookPath("mosquitto")
	if err != nil {
		program = "/usr/sbin/mosquitto" // which is not on most users' PATH
	}
	m.process = m.lab.start(program, "-c", "mosquitto.conf").says("running")
	return m
}

func (l *lab) agent(url string) *process {
	l.Helper()
	return l.start(electsim, "agent", "--broker", url, "--wait", patience.String())
}

// writeCertificate makes a self-signed certificate for an address.
func (l *lab) writeCertificate(ip net.IP) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		IPAddresses: []net.IP{ip}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "test broker"
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	l.write("broker.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	l.write("broker.key",
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
}

func TestPasswordAndTLS(t *testing.T) {
	const secret = "correct-horse"
	l := newLab(t)
	m := l.mosquitto("password_file passwords", "certfile broker.crt", "keyfile broker.key")
	l.writeCertificate(m.address.IP)
	l.start("mosquitto_passwd", "-b", "-c", "passwords", "ann", secret).endsWith(0)
	m.up()
	url := fmt.Sprintf("mqtts://ann:%s@%v", secret, m.address)

	processes := []*process{l.run("out", "--broker", url).endsWith(2).says("is not trusted")}
	l.env = []string{"ELECTSIM_BROKER_CA=broker.crt"}
	wrong := strings.Replace(url, "@", "2@", 1)
	processes = append(processes,
		l.run("out", "--broker", wrong).endsWith(2).says("refused the user name or password"),
		l.agent(wrong).endsWith(2).says("refused the user name or password"),
		l.start(python, pythonAgent(), "--broker", wrong).endsWith(2).says("refused"),
		l.start(python, pythonAgent(), "--broker", url).says("serves"),
		l.agent(url).says("serves"),
	)
	l.env = append(l.env, "ELECTSIM_BROKER_USER=ann", "ELECTSIM_BROKER_PASSWORD="+secret)
	processes = append(processes,
		l.run("out", "--broker", fmt.Sprint("mqtts://", m.address), "--agents", "external").endsWith(0))
	l.wantReference("out")

	for _, p := range processes {
		if strings.Contains(p.output(), secret) {
			t.Errorf("the password is in the output:\n%s", p.output())
		}
	}
	for path := range l.snapshot("out") {
		if text, _ := fs.ReadFile(os.DirFS(l.path("out")), path); strings.Contains(string(text), secret) {
			t.Errorf("the password is in %s", path)
		}
	}
}

func TestAnUnreachableBrokerIsBadInput(t *testing.T) {
	l := newLab(t)
	url := l.mosquitto().url
	runner, agent := l.run("out", "--broker", url), l.start(electsim, "agent", "--broker", url, "--wait", "1s")
	runner.endsWith(2).says("cannot reach the broker " + url)
	agent.endsWith(2).says("cannot reach the broker " + url)
	if _, err := os.Stat(l.path("out")); err == nil {
		t.Error("a results folder was made")
	}
}
