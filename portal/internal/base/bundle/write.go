package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

// Contents is what a package is about.
type Contents struct {
	// Subject is a line in Spanish, such as "Notificación RESO-2026-00000001-MSOL-OBRA".
	Subject string
	// Time is when the package is made, in the town's zone.
	Time time.Time
	// Events come from the ledger, with their Line, in any order. Repeats are dropped.
	Events []ledger.Event
	Files  []File
}

// File is one of the subject's files, or the reason why it is not there.
type File struct {
	Name string
	// Content is read once, while the package is written. Nil leaves the file out.
	Content io.Reader
	// Note is for LEAME.txt, in Spanish: why the file is left out, or else what it
	// is. [Receipt], [Document], [Callback] and [Filing] are described already.
	Note string
}

// Bundle is a package that is ready to be written.
type Bundle struct {
	contents Contents
	events   []event
	portal   string
	key      *seal.Key
	// stamping says that there is an authority, so that a missing stamp is only late.
	stamping bool
	proofs   []seal.Proof
	seals    []seal.Seal
}

// New seals and proves the events, which may take 5 s if an authority is slow.
// It is apart from [Bundle.Write] so that it can fail before a reply has begun.
func New(ctx context.Context, seals *seal.Service, c Contents) (*Bundle, error) {
	for _, f := range c.Files {
		if !fileName.MatchString(f.Name) || f.Content == nil && f.Note == "" {
			return nil, fmt.Errorf("file %q of a package needs a plain name, and its content or a note", f.Name)
		}
	}
	c.Events = slices.SortedFunc(slices.Values(c.Events), func(a, b ledger.Event) int { return cmp.Compare(a.Evidence.Seq, b.Evidence.Seq) })
	c.Events = slices.CompactFunc(c.Events, func(a, b ledger.Event) bool { return a.Evidence.Seq == b.Evidence.Seq })
	if len(c.Events) == 0 || len(c.Events) > maxEvents {
		return nil, fmt.Errorf("a package has from 1 to %d events, not %d", maxEvents, len(c.Events))
	}
	b := &Bundle{contents: c, portal: seals.PortalURL(), key: seals.Key(), stamping: seals.Stamped()}
	for _, e := range c.Events {
		parsed, err := parseEvent(e.Line)
		if err != nil {
			return nil, fmt.Errorf("seq %d: %w", e.Evidence.Seq, err)
		}
		b.events = append(b.events, parsed)
	}
	var err error
	if b.proofs, b.seals, err = seals.Prove(ctx, c.Events); err != nil {
		return nil, err
	}
	return b, nil
}

// Write streams the ZIP. It fails if a file is not the one whose hash the
// events hold. After an error what was written is no ZIP, and a reply that
// carries it should be aborted.
func (b *Bundle) Write(w io.Writer) error {
	z := &writer{zip: zip.NewWriter(w), at: b.contents.Time, sums: map[string]string{}}
	for _, f := range b.contents.Files {
		if f.Content != nil {
			z.add(f.Name, f.Content)
		}
	}
	if z.err != nil {
		return z.err
	}
	var tied []tie
	for _, t := range ties {
		if sum, ok := z.sums[t.File]; ok {
			if held, err := t.check(sum, b.events); err != nil {
				return fmt.Errorf("%s: %w", t.File, err)
			} else if held {
				tied = append(tied, t)
			}
		}
	}
	readme, err := b.readme(tied)
	if err != nil {
		return err
	}
	z.addBytes(readmeFile, readme)
	if err := b.addProofs(z); err != nil {
		return err
	}
	manifest := slices.Clone(z.manifest)
	signature, err := b.key.Sign(manifest)
	if err != nil {
		return err
	}
	z.addBytes(manifestFile, manifest)
	z.addBytes(signatureFile, signature)
	if z.err != nil {
		return z.err
	}
	return z.zip.Close()
}

// addProofs adds the events and all that proves them.
func (b *Bundle) addProofs(z *writer) error {
	var events []byte
	proofs := make([][]byte, len(b.proofs))
	for i, e := range b.contents.Events {
		events = append(append(events, e.Line...), '\n')
		var err error
		if proofs[i], err = json.Marshal(b.proofs[i]); err != nil {
			return err
		}
	}
	z.addBytes(eventsFile, events)
	// The script in LEAME.txt needs each proof on a line of its own.
	z.addBytes(proofsFile, fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(proofs, []byte(",\n"))))
	for _, s := range b.seals {
		z.addBytes(sealFile(s.Number, "txt"), s.Text())
		z.addBytes(sealFile(s.Number, "sig"), s.Signature)
		if s.Stamp != nil {
			z.addBytes(sealFile(s.Number, "tsr"), s.Stamp)
		}
		if name := b.certificateOf(s); name != certificateFile {
			z.addBytes(name, seal.EncodeCertificates(s.Certificate))
		}
	}
	z.addBytes(certificateFile, seal.EncodeCertificates(b.key.Certificate()))
	return nil
}

// certificateOf names the file that has a seal's certificate.
func (b *Bundle) certificateOf(s seal.Seal) string {
	if s.Certificate.Equal(b.key.Certificate()) {
		return certificateFile
	}
	return sealFile(s.Number, "pem")
}

// writer adds files to a ZIP and to its manifest. After an error it does nothing.
type writer struct {
	zip      *zip.Writer
	at       time.Time
	sums     map[string]string
	manifest []byte
	size     int64
	err      error
}

func (z *writer) addBytes(name string, content []byte) { z.add(name, bytes.NewReader(content)) }

func (z *writer) add(name string, content io.Reader) {
	if z.err != nil {
		return
	}
	if err := z.copy(name, content); err != nil {
		z.err = fmt.Errorf("add %s to a package: %w", name, err)
	}
}

func (z *writer) copy(name string, content io.Reader) error {
	if _, repeated := z.sums[name]; repeated {
		return errors.New("it has one already")
	}
	header := &zip.FileHeader{Name: name, Modified: z.at, Method: zip.Deflate}
	if path.Ext(name) == ".pdf" {
		header.Method = zip.Store // compressed already
	}
	entry, err := z.zip.CreateHeader(header)
	if err != nil {
		return err
	}
	sum := sha256.New()
	n, err := io.Copy(io.MultiWriter(entry, sum), content)
	if err != nil {
		return err
	}
	z.sums[name] = hex.EncodeToString(sum.Sum(nil))
	z.manifest = fmt.Appendf(z.manifest, "%s  %s\n", z.sums[name], name)
	if z.size += n; z.size > maxSize || len(z.sums) > maxFiles {
		return errTooLarge
	}
	return nil
}
