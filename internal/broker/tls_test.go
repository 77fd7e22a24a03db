package broker

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// writeCertificate writes a self-signed NAME.crt, its NAME.key, and NAME.pem with both.
func writeCertificate(t *testing.T, name string, lifetime time.Duration, altNames ...net.IP) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: Loopback, Organization: []string{name}}, IPAddresses: altNames,
		NotAfter: time.Now().Add(lifetime), IsCA: true, BasicConstraintsValid: true,
	}
	signed := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})
	writeFile(t, name+".crt", certificatePEM)
	writeFile(t, name+".key", keyPEM)
	writeFile(t, name+".pem", slices.Concat(certificatePEM, keyPEM))
}

// startMosquitto starts a TLS broker with the certificate NAME.crt, and returns its URL.
func startMosquitto(t *testing.T, name, settings string) string {
	listener := must(net.Listen("tcp", Loopback+":0"))
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	config := fmt.Sprint(address.Port, ".conf")
	writeFile(t, config, fmt.Appendf(nil, "user %s\nallow_anonymous true\nlistener %d %s\n"+
		"certfile %s.crt\nkeyfile %[4]s.key\n%s\n",
		must(user.Current()).Username, address.Port, Loopback, name, settings))
	program, err := exec.LookPath("mosquitto")
	if err != nil {
		program = "/usr/sbin/mosquitto" // which is not on most users' PATH
	}
	broker := exec.CommandContext(t.Context(), program, "-c", config)
	if err := broker.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = broker.Wait() })
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			_ = conn.Close()
			return "mqtts://" + address.String()
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func TestCertificates(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCertificate(t, "good", time.Hour, net.ParseIP(Loopback))
	writeCertificate(t, "expired", -time.Hour, net.ParseIP(Loopback))
	writeCertificate(t, "cn", time.Hour)
	writeCertificate(t, "client", time.Hour)
	open := startMosquitto(t, "good", "")
	cnOnly, expired := startMosquitto(t, "cn", ""), startMosquitto(t, "expired", "")
	strict := startMosquitto(t, "good", "cafile client.crt\nrequire_certificate true")

	for _, c := range []struct{ name, url, ca, certificate, key, want string }{
		{"trusted", open, "good.crt", "", "", ""},
		{"another authority", open, "client.crt", "", "", "set " + caVariable},
		{"only a Common Name", cnOnly, "cn.crt", "", "", "-addext subjectAltName=IP:127.0.0.1"},
		{"expired", expired, "expired.crt", "", "", "has expired"},
		{"no client certificate", strict, "good.crt", "", "", "set " + certificateVariable + " and " + keyVariable},
		{"client certificate", strict, "good.crt", "client.crt", "client.key", ""},
		{"both in one file", strict, "good.crt", "client.pem", "", ""},
		{"unknown client", strict, "good.crt", "cn.crt", "cn.key", "trusts the certificate in " + certificateVariable},
		{"another key", strict, "good.crt", "client.crt", "cn.key", "does not match"},
		{"no key", strict, "good.crt", "client.crt", "", keyVariable + " must name"},
		{"only a key", strict, "good.crt", "", "client.key", "set " + certificateVariable},
	} {
		t.Setenv(caVariable, c.ca)
		t.Setenv(certificateVariable, c.certificate)
		t.Setenv(keyVariable, c.key)
		address, err := ParseAddress(c.url)
		if err == nil {
			var conn *Conn
			member := Member{Group: "g", Name: "n", Receive: func(*Conn, string, *wire.Message, error) {}}
			if conn, err = Dial(t.Context(), address, member); err == nil {
				conn.Close()
			}
		}
		switch {
		case c.want == "" && err == nil:
		case c.want == "" || !badinput.Is(err) || !strings.Contains(err.Error(), c.want):
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		case c.name != "another authority" && strings.Contains(err.Error(), caVariable):
			t.Errorf("%s: the advice names a setting that is right: %v", c.name, err)
		}
	}
}
