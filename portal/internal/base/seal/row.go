package seal

import (
	"crypto/x509"
	"errors"
	"fmt"
)

const selectRows = `
	SELECT number, last_seq, statement, signature, stamp, leaves, der
	FROM seals LEFT JOIN seal_certificates ON sha256 = certificate `

// row is a seal as stored, with its certificate.
type row struct {
	Number      int64  `db:"number"`
	LastSeq     int64  `db:"last_seq"`
	Text        []byte `db:"statement"`
	Signature   []byte `db:"signature"`
	Stamp       []byte `db:"stamp"`
	Leaves      []byte `db:"leaves"`
	Certificate []byte `db:"der"`
}

func (r row) damaged(cause error) error { return fmt.Errorf("seal %d: %w", r.Number, cause) }

func (r row) statement() (Statement, error) {
	s, err := ParseStatement(r.Text)
	if err == nil && (s.Number != r.Number || s.Last != r.LastSeq) {
		err = errors.New("the number or last_seq column differs from its text")
	}
	if err != nil {
		return Statement{}, r.damaged(err)
	}
	return s, nil
}

// open returns the seal and its tree, if all their parts agree.
func (r row) open() (Seal, *tree, error) {
	statement, err := r.statement()
	if err != nil {
		return Seal{}, nil, err
	}
	certificate, err := x509.ParseCertificate(r.Certificate)
	if err != nil || !CheckSignature(certificate, r.Text, r.Signature) {
		return Seal{}, nil, r.damaged(errors.New("the signature does not match its text and certificate"))
	}
	t, err := newTree(r.Leaves)
	if err != nil || t.root != statement.Root || int64(t.size) != statement.size() || lastHash(r.Leaves) != statement.Head {
		return Seal{}, nil, r.damaged(errors.New("the hashes kept with it are not those that were signed"))
	}
	if r.Stamp != nil {
		if _, err := ParseStamp(r.Stamp, r.Text); err != nil {
			return Seal{}, nil, r.damaged(fmt.Errorf("its stamp: %w", err))
		}
	}
	return Seal{Statement: statement, Signature: r.Signature, Certificate: certificate, Stamp: r.Stamp}, t, nil
}
