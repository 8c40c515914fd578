// Package guard tells who sent a request and from which page, and limits what one address may do.
package guard

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// networkBitsV6 is the part of an IPv6 address that names a subscriber, who may pick the rest freely.
const networkBitsV6 = 64

// Trust says whom the server believes. The zero value trusts no proxy and no other site.
type Trust struct {
	Proxies []netip.Prefix // Their X-Forwarded-For is believed.
	Origins []string       // Such as "https://city.example.org", besides the request's own host.
}

// Address returns the key under which a client is limited: its IPv4 address or its IPv6 network.
// It follows X-Forwarded-For from the right for as long as the sender is a trusted proxy, since
// a client can write whatever it likes on the left.
func (t Trust) Address(r *http.Request) netip.Addr {
	address := parseAddress(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		sender := parseAddress(strings.TrimSpace(hop))
		if !sender.IsValid() || !within(address, t.Proxies) {
			break
		}
		address = sender
	}
	return keyOf(address)
}

// Peer returns the key of a socket's far end, given as HOST:PORT, and whether that is a trusted proxy.
func (t Trust) Peer(remote string) (key netip.Addr, isProxy bool) {
	address := parseAddress(remote)
	return keyOf(address), within(address, t.Proxies)
}

func within(address netip.Addr, networks []netip.Prefix) bool {
	return slices.ContainsFunc(networks, func(p netip.Prefix) bool { return p.Contains(address) })
}

func keyOf(address netip.Addr) netip.Addr {
	if address.Is6() {
		return netip.PrefixFrom(address, networkBitsV6).Masked().Addr()
	}
	return address
}

// parseAddress takes an address with or without a port, and returns the zero one for anything else.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

// AllowsOrigin accepts this server's own pages, those of the trusted origins, and programs, which
// send no origin.
func (t Trust) AllowsOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	return header == "" || err == nil && origin.Host != "" && strings.EqualFold(origin.Host, r.Host) || t.Lists(header)
}

// Lists reports whether an origin is one of the trusted.
func (t Trust) Lists(origin string) bool {
	return slices.ContainsFunc(t.Origins, func(trusted string) bool { return strings.EqualFold(strings.TrimSuffix(trusted, "/"), origin) })
}

// ComesStraightFrom reports whether a request's sender is in some networks, and is no proxy by all
// that can be told. A tunnel on this machine adds no header, but passes on the public name that was asked for.
// Nor does an nginx with no settings, but it speaks HTTP/1.0, as no scraper does.
func ComesStraightFrom(r *http.Request, networks []netip.Prefix) bool {
	forwarded := slices.ContainsFunc([]string{"X-Forwarded-For", "Forwarded", "X-Real-Ip", "Via"}, func(name string) bool { return r.Header.Get(name) != "" })
	sender, host := parseAddress(r.RemoteAddr), (&url.URL{Host: r.Host}).Hostname()
	tunnelled := sender.IsLoopback() && !strings.EqualFold(host, "localhost") && !parseAddress(host).IsLoopback() && !parseAddress(host).IsUnspecified()
	return !forwarded && !tunnelled && r.ProtoAtLeast(1, 1) && within(sender, networks)
}
