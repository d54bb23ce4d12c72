package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DamageError names the first place where a chain is not what it should be.
type DamageError struct {
	Seq   int64
	Cause string
}

func (e *DamageError) Error() string { return fmt.Sprintf("seq %d: %s", e.Seq, e.Cause) }

func damage(seq int64, format string, args ...any) error {
	return &DamageError{Seq: seq, Cause: fmt.Sprintf(format, args...)}
}

// VerifyExport checks the chain in an export and returns the last head that
// held. If want is given, the chain must pass through it, and may go on.
// Layout, key order, escapes and a byte order mark make no difference. Unless
// reading fails, an error is a [*DamageError].
func VerifyExport(r io.Reader, want *Head) (Head, error) {
	v := newVerifier(want)
	events := newParser(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	for {
		event, err := events.next()
		if errors.Is(err, io.EOF) {
			return v.head, v.end()
		} else if err != nil {
			return v.head, v.unreadable(err)
		}
		if err := v.add(event); err != nil {
			return v.head, err
		}
	}
}

// Verify is [VerifyExport] for the database, where the columns that are
// searched by and the head row must also agree with the events. Events may be
// appended meanwhile.
func (l *Ledger) Verify(ctx context.Context, want *Head) (Head, error) {
	v := newVerifier(want)
	before, err := l.Head(ctx)
	if err != nil {
		return v.head, fmt.Errorf("read the ledger's head: %w", err)
	}
	v.anchors = append(v.anchors, anchor{before, "the database's head row"})
	if err := l.each(ctx, v.addRow); err != nil {
		return v.head, err
	}
	after, err := l.Head(ctx)
	if err != nil {
		return v.head, fmt.Errorf("read the ledger's head: %w", err)
	}
	if after.Seq < v.head.Seq {
		return v.head, damage(after.Seq+1, "the event lies past the database's head row")
	}
	return v.head, v.end()
}

type verifier struct {
	head    Head
	anchors []anchor
}

// anchor is a head that the chain must pass through.
type anchor struct {
	Head
	source string
}

func newVerifier(want *Head) *verifier {
	v := &verifier{head: genesis}
	if want != nil {
		v.anchors = []anchor{{*want, "the given head"}}
	}
	return v
}

func (v *verifier) addRow(r row) error {
	line := newParser(bytes.NewReader(r.Line))
	event, err := line.next()
	if errors.Is(err, io.EOF) {
		err = malformed("it is empty")
	}
	if err != nil {
		return v.unreadable(err)
	}
	if _, err := line.next(); !errors.Is(err, io.EOF) {
		return v.unreadable(malformed("something follows it in its row"))
	}
	next, err := v.check(event)
	if err != nil {
		return err
	}
	data, _ := event["data"].(object)
	noticeID, _ := data["notification_id"].(string)
	filingID, _ := data["filing_id"].(string)
	switch {
	case r.Seq != next.Seq:
		return damage(next.Seq, "the event is stored under seq %d", r.Seq)
	case r.Type != event["type"]:
		return damage(next.Seq, "the type column differs from the event")
	case r.NoticeID != noticeID:
		return damage(next.Seq, "the notification_id column differs from the event")
	case r.FilingID != filingID && r.FilingID != "": // a replica not yet upgraded leaves it empty
		return damage(next.Seq, "the filing_id column differs from the event")
	}
	v.head = next
	return nil
}

func (v *verifier) add(event object) error {
	next, err := v.check(event)
	if err == nil {
		v.head = next
	}
	return err
}

// check returns the head after event, which it strips of its evidence.
func (v *verifier) check(event object) (Head, error) {
	seq := v.head.Seq + 1
	evidence, _ := event["evidence"].(object)
	number, _ := evidence["seq"].(json.Number)
	claimed, err := number.Int64()
	switch {
	case err != nil || len(evidence) != 3:
		return Head{}, damage(seq, "the event's evidence is not exactly seq, hash and prev_hash")
	case claimed != seq:
		return Head{}, damage(seq, "the event is missing or out of order: seq %d stands in its place", claimed)
	case evidence["prev_hash"] != v.head.Hash:
		return Head{}, damage(seq, "prev_hash is not the hash of the event before: one of the two was replaced")
	}
	delete(event, "evidence")
	canonical, err := encode(event)
	if err != nil {
		return Head{}, err
	}
	next := v.head.next(canonical)
	if evidence["hash"] != next.Hash {
		return Head{}, damage(seq, "the hash does not match the content: the event was changed")
	}
	return next, v.meets(next)
}

func (v *verifier) meets(h Head) error {
	for _, a := range v.anchors {
		if a.Seq == h.Seq && a.Hash != h.Hash {
			return damage(h.Seq, "the hash is %s, but %s has %s: the chain was rewritten here or earlier, or is another ledger",
				h.Hash, a.source, a.Hash)
		}
	}
	return nil
}

func (v *verifier) end() error {
	for _, a := range v.anchors {
		if a.Seq > v.head.Seq {
			return damage(v.head.Seq+1, "the event is missing: the chain is cut off before %s, which is at seq %d", a.source, a.Seq)
		}
	}
	return v.meets(genesis)
}

func (v *verifier) unreadable(err error) error {
	if cause, ok := errors.AsType[malformed](err); ok {
		return damage(v.head.Seq+1, "the event cannot be read: %s", cause)
	}
	return fmt.Errorf("read the export: %w", err)
}
