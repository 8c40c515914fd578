package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

func TestACredentialsFileLetsANodeIn(t *testing.T) {
	identity := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		pair, err := create()
		must(t, err)
		public, _ := pair.PublicKey()
		return pair, public
	}
	operator, operatorID := identity(nkeys.CreateOperator)
	account, accountID := identity(nkeys.CreateAccount)
	_, systemID := identity(nkeys.CreateAccount)
	user, userID := identity(nkeys.CreateUser)

	accounts, ours := new(server.MemAccResolver), jwt.NewAccountClaims(accountID)
	ours.Limits.DiskStorage = -1
	for _, claims := range []*jwt.AccountClaims{ours, jwt.NewAccountClaims(systemID)} {
		signed, err := claims.Encode(operator)
		must(t, errors.Join(err, accounts.Store(claims.Subject, signed)))
	}
	url := startNATS(t, &server.Options{TrustedOperators: []*jwt.OperatorClaims{jwt.NewOperatorClaims(operatorID)}, SystemAccount: systemID, AccountResolver: accounts})

	signed, err := jwt.NewUserClaims(userID).Encode(account)
	must(t, err)
	seed, _ := user.Seed()
	content, err := jwt.FormatUserConfig(signed, seed)
	file := filepath.Join(t.TempDir(), "city.creds")
	must(t, errors.Join(err, os.WriteFile(file, content, 0o600)))

	opts := Options{URLs: url, Replicas: 1, Listen: ":0", Lease: time.Minute}
	if _, err := Connect(t.Context(), opts); err == nil {
		t.Fatal("NATS wants no credentials, so the test proves nothing")
	}
	opts.Credentials = file
	n, err := Connect(t.Context(), opts)
	must(t, err)
	defer n.Close()
	must(t, own(t, n, 1).Put("вила", "save", text("good")))
}
