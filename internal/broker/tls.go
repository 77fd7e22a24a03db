package broker

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync/atomic"

	"electsim/internal/badinput"
)

// Each of these variables names a PEM file.
const (
	caVariable          = "ELECTSIM_BROKER_CA"
	certificateVariable = "ELECTSIM_BROKER_CERT"
	keyVariable         = "ELECTSIM_BROKER_KEY"
)

// tlsSettings is how an mqtts:// broker is reached.
type tlsSettings struct {
	config *tls.Config
	// certificate is the client's own. It is empty if the user gave none.
	certificate tls.Certificate
	// requested is set once the broker has asked for a client certificate.
	requested atomic.Bool
}

// readTLSSettings reads the files that the environment names.
func readTLSSettings(server string) (*tlsSettings, error) {
	s := &tlsSettings{config: &tls.Config{ServerName: server}}
	s.config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		s.requested.Store(true)
		return &s.certificate, nil
	}
	if path := os.Getenv(caVariable); path != "" {
		trusted, err := os.ReadFile(path)
		if err != nil {
			return nil, badinput.Errorf("%s: %w", caVariable, err)
		}
		s.config.RootCAs = x509.NewCertPool()
		if !s.config.RootCAs.AppendCertsFromPEM(trusted) {
			return nil, badinput.Errorf("%s: %s holds no PEM certificate", caVariable, path)
		}
	}
	certificate, key := os.Getenv(certificateVariable), os.Getenv(keyVariable)
	if certificate == "" && key != "" {
		return nil, badinput.Errorf("%s is set, so set %s to its certificate too", keyVariable, certificateVariable)
	}
	if certificate != "" {
		var err error
		// One file may hold both.
		if s.certificate, err = tls.LoadX509KeyPair(certificate, cmp.Or(key, certificate)); err != nil {
			return nil, badinput.Errorf("%s and %s must name a PEM certificate and its unencrypted key: %w",
				certificateVariable, keyVariable, err)
		}
	}
	return s, nil
}

// errClientCertificate marks a connection that the broker closed after it had asked for a client certificate.
var errClientCertificate = errors.New("it asked for a client certificate, and then closed the connection")

// loginError takes an error from before the broker's first MQTT packet, and adds errClientCertificate where that is
// the likely cause. The error itself cannot tell: under TLS 1.3 it is often a bare "connection reset by peer".
func (a Address) loginError(err error) error {
	closed := errors.As(err, new(*net.OpError)) || errors.Is(err, io.EOF)
	if a.tls != nil && a.tls.requested.Load() && closed {
		return fmt.Errorf("%w (%w)", errClientCertificate, err)
	}
	return err
}

// clientAdvice says what to do about errClientCertificate.
func (s *tlsSettings) clientAdvice() string {
	if len(s.certificate.Certificate) == 0 {
		return fmt.Sprintf("set %s and %s to the PEM files of a certificate and its key",
			certificateVariable, keyVariable)
	}
	return fmt.Sprintf("check that the broker trusts the certificate in %s, and that it has not expired",
		certificateVariable)
}

// serverAdvice says what to do about a broker's certificate that failed verification.
func serverAdvice(err error) string {
	if errors.As(err, new(x509.UnknownAuthorityError)) {
		return fmt.Sprintf("set %s to the PEM file of the authority that signed its certificate", caVariable)
	}
	mismatch, ok := errors.AsType[x509.HostnameError](err)
	if !ok {
		return "check its certificate, and this computer's clock"
	}
	kind := "DNS"
	if net.ParseIP(mismatch.Host) != nil {
		kind = "IP"
	}
	return fmt.Sprintf("its certificate needs the subjectAltName %s, since a Common Name does not count; "+
		"make it again with: openssl req -addext subjectAltName=%s:%[1]s ...", mismatch.Host, kind)
}
