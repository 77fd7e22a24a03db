package live

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// policy lets the page load nothing and call nobody but this server, and lets no other page frame it.
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; " +
	"connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard refuses the requests that another site has made a browser send. Such a site shows in Origin or, if it has
// pointed its own name at this machine, in Host. If there is a token, it also refuses every address without it.
func guard(listen string, bound net.IP, token string, next http.Handler) http.Handler {
	ownName := hostName(listen)
	isOurs := func(name string) bool {
		if ip := net.ParseIP(name); ip != nil {
			return ip.IsLoopback() || bound.IsUnspecified() || ip.Equal(bound)
		}
		return name == "localhost" || name != "" && name == ownName
	}
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		// The port is not compared, because Docker or a tunnel may show this server on another.
		if !isOurs(hostName(r.Host)) {
			http.Error(w, "electsim live answers only to localhost and to the address given with --listen", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
			http.Error(w, "electsim live answers only to its own page", http.StatusForbidden)
			return
		}
		if token != "" && subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(token)) != 1 {
			http.Error(w, "open the whole address that electsim live printed, with its ?token=", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func hostName(hostAndPort string) string {
	return strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
}
