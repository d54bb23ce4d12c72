package seal

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestAWrongReplyIsNeverStored(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		service := s.open(Config{AuthorityURL: s.authorityURL})
		s.add(1)
		for fault, want := range map[tsatest.Fault]string{
			tsatest.Down: "HTTP 503", tsatest.Garbage: "not a granted", tsatest.Rejects: "rejected",
			tsatest.WrongHash: "the hash differs", tsatest.WrongNonce: "the nonce differs", tsatest.NoNonce: "the nonce differs",
			tsatest.BadSignature: "verification failure", tsatest.NoCertificate: "lacks its signer's certificate", tsatest.WrongPurpose: "not one for timestamping",
		} {
			s.authority.Fail(fault)
			_, seals, err := service.Prove(t.Context(), s.events(1, 1))
			must(t, err)
			s.drain(service.stampNewest)
			st := s.standing(service)
			if f := st.StampingFailure; seals[0].Stamp != nil || st.Unstamped != 1 || f == nil || !strings.Contains(f.Message, want) || !f.Since.Equal(start) {
				t.Errorf("want no stamp and %q since the start; got %+v, %+v", want, st, f)
			}
			s.advance(askAgainAfter)
		}
		if st := s.standing(s.open(Config{})); st.StampingFailure != nil || st.Unstamped != 0 {
			t.Errorf("with the authority taken out of the settings: %+v", st)
		}
		s.authority.Fail(tsatest.None)
		s.drain(service.stampNewest)
		if f, err := service.failure(t.Context(), workStamping); err != nil || f != nil || s.standing(service).Unstamped != 0 {
			t.Errorf("after the authority came back: %+v, %v", f, err)
		}
	})
}

func TestABacklogDelaysNoPackageAndFloodsNoAuthority(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		s := newSite(t, cfg)
		service := s.open(Config{AuthorityURL: s.authorityURL})
		for seq := range int64(6) {
			s.add(1)
			must(t, service.sealThrough(t.Context(), seq+1))
		}
		step := func(what string, requests, unstamped int) {
			t.Helper()
			if got, left := s.authority.Requests(), s.standing(service).Unstamped; got != requests || left != unstamped {
				t.Fatalf("%s: %d requests and %d unstamped, want %d and %d", what, got, left, requests, unstamped)
			}
		}
		s.authority.Fail(tsatest.Down)
		s.drain(service.stampNewest)
		step("down", 1, 6)

		s.authority.Fail(tsatest.None)
		for range 2 {
			if _, seals, err := service.Prove(t.Context(), s.events(2, 2)); err != nil || seals[0].Stamp == nil {
				t.Fatalf("got %+v, %v", seals, err)
			}
		}
		step("a package, twice", 2, 5)

		s.drain(s.open(Config{AuthorityURL: s.authorityURL}).stampNewest)
		step("another replica leaves the seal that was just asked for", 6, 1)
		s.advance(askAgainAfter)
		s.drain(service.stampNewest)
		step("later", 7, 0)
	})
}

func TestAPackageDoesNotWaitForASilentAuthority(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	s.authority.Fail(tsatest.Silent)
	service := s.open(Config{AuthorityURL: s.authorityURL})
	s.add(1)
	_, seals, err := service.Prove(t.Context(), s.events(1, 1))
	// Had it waited for the client's own timeout, that would be recorded as a failure.
	if st := s.standing(service); err != nil || seals[0].Stamp != nil || st.StampingFailure != nil {
		t.Errorf("got %+v, %+v, %v", seals, st, err)
	}
}

func TestTheAuthoritysCredentialsAreSentAndNeverQuoted(t *testing.T) {
	t.Parallel()
	var user, password string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		user, password, _ = r.BasicAuth()
		panic(http.ErrAbortHandler)
	}))
	_, err := requestStamp(t.Context(), strings.Replace(server.URL, "//", "//secret-a:secret-b@", 1)+"?key=secret-c", nil)
	server.Close()
	if err == nil || strings.Contains(err.Error(), "secret") || user != "secret-a" || password != "secret-b" {
		t.Errorf("sent %q and %q, and got %v", user, password, err)
	}
}

func TestADamagedStampIsAnErrorAndNoPanic(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	stamp, err := requestStamp(t.Context(), s.authorityURL, []byte("text"))
	must(t, err)
	for i := range stamp.reply {
		if _, err := ParseStamp(stamp.reply[:i], []byte("text")); err == nil {
			t.Fatalf("its first %d bytes pass", i)
		}
	}
}

func TestOpenSSLAsTheAuthority(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	shell(t, dir, `
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout root.key -out root.pem -subj /CN=Root
		openssl req -newkey rsa:2048 -nodes -keyout tsa.key -out tsa.csr -subj /CN=Authority
		echo extendedKeyUsage=critical,timeStamping > extensions
		openssl x509 -req -in tsa.csr -CA root.pem -CAkey root.key -extfile extensions -out tsa.pem
		printf '%s\n' '[tsa]' default_tsa=one '[one]' serial=serial signer_cert=tsa.pem signer_key=tsa.key \
			signer_digest=sha256 default_policy=2.999.1 digests=sha256 accuracy=secs:1 clock_precision_digits=3 > tsa.cnf`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, _ := io.ReadAll(r.Body)
		if err := os.WriteFile(filepath.Join(dir, "query"), query, 0o600); err != nil {
			t.Error(err)
		}
		shell(t, dir, `openssl ts -reply -config tsa.cnf -queryfile query -out reply`)
		http.ServeFile(w, r, filepath.Join(dir, "reply"))
	}))
	defer server.Close()

	s := newSite(t, dbtest.SQLite(t))
	s.add(2)
	service := s.open(Config{AuthorityURL: server.URL})
	_, seals, err := service.Prove(t.Context(), s.events(1, 2))
	must(t, err)
	reply, _ := os.ReadFile(filepath.Join(dir, "reply"))
	if len(reply) == 0 || string(seals[0].Stamp) != string(reply) {
		t.Fatalf("the whole reply was not kept: %+v", s.standing(service).StampingFailure)
	}
	stamp, err := ParseStamp(reply, seals[0].Text())
	must(t, err)
	root, _ := os.ReadFile(filepath.Join(dir, "root.pem"))
	roots, err := ParseCertificates(root)
	must(t, err)
	must(t, stamp.CheckIssuer(roots))
	others, _ := ParseCertificates(s.authority.RootPEM())
	wantError(t, stamp.CheckIssuer(others), "unknown authority")
	if time.Since(stamp.Time).Abs() > time.Hour {
		t.Errorf("stamped at %s", stamp.Time)
	}
}

func TestTryAuthorityComparesClocks(t *testing.T) {
	t.Parallel()
	s := newSite(t, dbtest.SQLite(t))
	for skew, want := range map[time.Duration]string{0: "Autoridad de sellado de prueba", -time.Hour: "1h0m0s apart"} {
		f, err := TryAuthority(t.Context(), s.authorityURL, func() time.Time { return start.Add(skew) })
		if err != nil || !strings.Contains(f.Text, want) || f.Warning != (skew != 0) {
			t.Errorf("got %+v, %v; want %q", f, err, want)
		}
	}
}
