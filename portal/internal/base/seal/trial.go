package seal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// maxSkew is how far the portal's clock may be from the authority's without a warning.
const maxSkew = time.Minute

// Finding is the outcome of a trial that did not fail, in words for the operator.
type Finding struct {
	Text    string
	Warning bool
}

// TryKey signs with the key that [Open] would use, and looks at its
// certificate's dates. It makes no key, and changes nothing.
func TryKey(ctx context.Context, db *store.DB, keyFile, certFile string) (Finding, error) {
	key, err := existingKey(ctx, db, keyFile, certFile)
	if errors.Is(err, store.ErrNotFound) {
		return Finding{Text: "PORTAL_SEAL_KEY is not set, so serve makes a key and keeps it in the database."}, nil
	} else if err != nil {
		return Finding{}, err
	}
	certificate, now, text := key.Certificate(), db.Now(), []byte("gdi-portal check\n")
	end := certificate.NotAfter.Format(time.DateOnly)
	switch signature, err := key.Sign(text); {
	case err != nil:
		return Finding{}, fmt.Errorf("the key does not sign: %w", err)
	case !CheckSignature(certificate, text, signature):
		return Finding{}, errors.New("the key's signature does not verify with its certificate")
	case !ValidAt(certificate, now):
		return Finding{}, fmt.Errorf("the certificate is valid only from %s to %s", certificate.NotBefore.Format(time.DateOnly), end)
	case certificate.NotAfter.Sub(now) < RenewWithin:
		return Finding{Warning: true, Text: "The certificate expires on " + end + ". Replace PORTAL_SEAL_CERT before then."}, nil
	case keyFile == "":
		return Finding{Text: "The portal's own key signs. Its certificate's SHA-256 is " + Fingerprint(certificate) + "."}, nil
	}
	return Finding{Text: fmt.Sprintf("The key signs as %q until %s. Its certificate's SHA-256 is %s.", certificate.Subject, end, Fingerprint(certificate))}, nil
}

// TryAuthority asks for one stamp, which is not kept, and compares its time with now.
func TryAuthority(ctx context.Context, authorityURL string, now func() time.Time) (Finding, error) {
	stamp, err := requestStamp(ctx, authorityURL, []byte("gdi-portal check\n"))
	if err != nil {
		return Finding{}, err
	}
	if skew := now().Sub(stamp.Time).Abs(); skew > maxSkew {
		return Finding{Warning: true, Text: fmt.Sprintf("The authority's clock and this machine's are %s apart. Events are dated by this machine's.", skew.Round(time.Second))}, nil
	}
	return Finding{Text: fmt.Sprintf("The timestamping authority answers, as %.200q.", stamp.Signer.Subject)}, nil
}
