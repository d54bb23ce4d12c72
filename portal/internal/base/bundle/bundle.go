// Package bundle writes and verifies evidence packages: ZIP files that prove
// some events of the ledger, and the files whose hashes those events hold, to
// someone who has only openssl. It knows the format, and no notice or filing.
package bundle

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// The files that are about a package's subject.
const (
	Receipt  = "constancia.pdf"
	Document = "documento.pdf"
	Callback = "aviso.json"
	Filing   = "presentacion.json"
)

// The files that every package has, besides its seals.
const (
	readmeFile      = "LEAME.txt"
	eventsFile      = "eventos.jsonl"
	proofsFile      = "pruebas.json"
	certificateFile = "certificado.pem"
	manifestFile    = "manifiesto.txt"
	signatureFile   = "manifiesto.sig"
)

// The limits of a package, which neither writing nor verifying goes past.
const (
	maxSize   = 512 << 20 // zipped or not
	maxFiles  = 5000
	maxEvents = 5000
)

// fileName is any name that a package may have, and that needs no quoting in a shell.
var fileName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// sealFile names one of a seal's files: txt, sig, tsr or pem.
func sealFile(number int64, extension string) string {
	return fmt.Sprintf("sello-%d.%s", number, extension)
}

// event is what packages need of one. Later releases may add types and keys.
type event struct {
	Type string `json:"type"`
	Data struct {
		CallbackSHA256 string `json:"callback_sha256"`
		ContentSHA256  string `json:"content_sha256"`
		PDFSHA256      string `json:"pdf_sha256"`
		DocumentID     string `json:"document_id"`
	} `json:"data"`

	place ledger.Evidence
}

func parseEvent(line []byte) (e event, err error) {
	if e.place, err = ledger.CheckLine(line); err == nil {
		err = json.Unmarshal(line, &e)
	}
	return e, err
}

// tie binds a file to the events that hold its hash.
type tie struct {
	File, Key string
	// optional says that the file may have no such event, as a filing of an earlier release has none.
	optional bool
	hash     func(e event, all []event) string
}

var ties = []tie{
	{File: Callback, Key: "callback_sha256", hash: func(e event, _ []event) string {
		if e.Type != ledger.NoticeAvailable {
			return ""
		}
		return e.Data.CallbackSHA256
	}},
	{File: Filing, Key: "content_sha256", optional: true, hash: func(e event, _ []event) string { return e.Data.ContentSHA256 }},
	{File: Document, Key: "pdf_sha256", hash: func(e event, all []event) string {
		// Any PDF was archived by some event. It must be the document that the others are about.
		if !slices.ContainsFunc(all, func(other event) bool {
			return other.Type != ledger.DocumentArchived && other.Data.DocumentID == e.Data.DocumentID
		}) {
			return ""
		}
		return e.Data.PDFSHA256
	}},
}

// check reports whether an event holds sum, the file's SHA-256, and fails if one should.
func (t tie) check(sum string, events []event) (held bool, err error) {
	expected := !t.optional
	for _, e := range events {
		hash := t.hash(e, events)
		if hash == sum {
			return true, nil
		}
		expected = expected || hash != ""
	}
	if expected {
		return false, fmt.Errorf("its SHA-256 is not the %s of the events in %s", t.Key, eventsFile)
	}
	return false, nil
}
