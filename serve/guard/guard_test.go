package guard_test

import (
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"citygen/serve/guard"
)

func TestForwardedAddressesCountOnlyFromProxies(t *testing.T) {
	trust := guard.Trust{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:5", []string{"192.0.2.9"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"192.0.2.66, 192.0.2.9"}, "192.0.2.9"},
		{"[::ffff:10.0.0.1]:5", []string{"192.0.2.66", "192.0.2.9:77, 10.0.0.2"}, "192.0.2.9"},
		{"10.0.0.1:5", []string{"192.0.2.66, junk"}, "10.0.0.1"},
		{"[2001:db8:1:2:3:4:5:6]:5", nil, "2001:db8:1:2::"},
	} {
		if got := trust.Address(&http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}); got.String() != c.want {
			t.Errorf("%v gave %v", c, got)
		}
	}
}

func TestOrigins(t *testing.T) {
	trust := guard.Trust{Origins: []string{"https://front.test"}}
	for origin, want := range map[string]bool{
		"": true, "http://City.test:3000": true, "https://front.test": true,
		"null": false, "http://city.test": false, "http://front.test": false, "https://front.test.evil.test": false,
	} {
		if trust.AllowsOrigin(&http.Request{Host: "city.test:3000", Header: http.Header{"Origin": {origin}}}) != want {
			t.Errorf("%q: want %v", origin, want)
		}
	}
}

var one, other = netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")

func TestRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := guard.NewRate(2, time.Hour)
		take := func(address netip.Addr, want time.Duration) {
			t.Helper()
			if got := r.Take(address); got != want {
				t.Errorf("wait %v, want %v", got, want)
			}
		}
		take(one, 0)
		take(one, 0)
		take(one, 30*time.Minute)
		take(other, 0)
		r.Refund(one)
		take(one, 0)
		time.Sleep(40 * time.Minute)
		take(one, 0)
		take(one, 20*time.Minute)
		time.Sleep(100 * time.Hour) // Nothing is saved up.
		take(one, 0)
		take(one, 0)
		take(one, 30*time.Minute)
	})
}

func TestCount(t *testing.T) {
	c := guard.NewCount(1)
	release, first := c.Hold(one)
	_, second := c.Hold(one)
	_, elsewhere := c.Hold(other)
	release()
	_, again := c.Hold(one)
	release()
	if _, extra := c.Hold(one); !first || second || !elsewhere || !again || extra {
		t.Error(first, second, elsewhere, again, extra)
	}
}

func TestATunnelOnThisMachineIsAProxy(t *testing.T) {
	networks := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"), netip.MustParsePrefix("192.0.2.0/24")}
	for _, c := range []struct {
		sender, host string
		straight     bool
	}{
		{"127.0.0.1:9", "localhost:3000", true}, {"127.0.0.1:9", "127.0.0.1", true}, {"[::1]:9", "[::1]:3000", true}, {"127.0.0.1:9", "0.0.0.0:3000", true},
		{"192.0.2.1:9", "citygen:3000", true}, {"127.0.0.1:9", "city.example.org", false}, {"[::1]:9", "198.51.100.1:3000", false}, {"198.51.100.1:9", "localhost", false},
	} {
		if got := guard.ComesStraightFrom(&http.Request{RemoteAddr: c.sender, Host: c.host, ProtoMajor: 1, ProtoMinor: 1}, networks); got != c.straight {
			t.Errorf("%+v gave %v", c, got)
		}
	}
	if guard.ComesStraightFrom(&http.Request{RemoteAddr: "127.0.0.1:9", Host: "127.0.0.1:3000", ProtoMajor: 1}, networks) {
		t.Error("an nginx with only proxy_pass is taken for a scraper")
	}
}
