package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// admit refuses a request that may not use a route.
func (h *handler) admit(route route, x *exchange) error {
	switch {
	case h.Token == "":
		return h.refuseOtherSites(x.r)
	case route.secret && !h.hasToken(x.r):
		x.w.Header().Set("WWW-Authenticate", "Bearer")
		return refusef(http.StatusUnauthorized, `the token is missing or wrong: send "Authorization: Bearer TOKEN"`)
	}
	return nil
}

// hasToken compares digests, so that the time tells nothing of the token, not even its length.
func (h *handler) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	want, got := sha256.Sum256([]byte(h.Token)), sha256.Sum256([]byte(strings.TrimSpace(token)))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(want[:], got[:]) == 1
}

// refuseOtherSites keeps out the pages that a browser has open. A site that points its own name at the loopback
// is of the same origin to the browser, and only the Host shows it.
func (h *handler) refuseOtherSites(r *http.Request) error {
	local, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if isTCP && local.IP.IsLoopback() && !h.isOwnHost(r.Host) {
		return refusef(http.StatusForbidden, "the Host %.100q is not a name of this server: use localhost, or have the server allow that name", r.Host)
	}
	if h.origins.Check(r) != nil {
		return refusef(http.StatusForbidden, "the request comes from another site's page, which a server with no token does not answer")
	}
	return nil
}

func (h *handler) isOwnHost(host string) bool {
	name := hostName(host)
	if ip, err := netip.ParseAddr(name); err == nil && (ip.IsLoopback() || ip.IsUnspecified()) {
		return true
	}
	// HTTP/1.0, which some health checks speak, has no Host. A browser always sends one.
	return name == "" || name == "localhost" || slices.ContainsFunc(h.Hosts, func(own string) bool { return hostName(own) == name })
}

// hostName drops a port, which a tunnel may have changed, and what else does not tell two names apart.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}
