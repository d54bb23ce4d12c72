package ledger

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

const evidenceKey = `,"evidence":`

// lineEnd is how a stored event ends.
var lineEnd = regexp.MustCompile(`^` + evidenceKey + `\{"seq":([1-9]\d*),"hash":"(\w+)","prev_hash":"(\w+)"\}\}$`)

// CheckLine returns an event's place in the chain, if its hash matches its
// content. Unlike [VerifyExport] it takes only the very bytes that were stored,
// as an expert with sha256sum does.
func CheckLine(line []byte) (Evidence, error) {
	cut := max(bytes.LastIndex(line, []byte(evidenceKey)), 0)
	parts := lineEnd.FindSubmatch(line[cut:])
	if parts == nil {
		return Evidence{}, errors.New("the event does not end in its seq, hash and prev_hash, as the portal writes them")
	}
	seq, err := strconv.ParseInt(string(parts[1]), 10, 64)
	if err != nil {
		return Evidence{}, errors.New("the event's seq is too large")
	}
	e := Evidence{Seq: seq, Hash: string(parts[2]), PrevHash: string(parts[3])}
	if (Head{Seq: seq - 1, Hash: e.PrevHash}).next(append(line[:cut:cut], '}')).Hash != e.Hash {
		return Evidence{}, errors.New("the hash does not match the content: the event was changed")
	}
	return e, nil
}

// Genesis returns the head of an empty chain.
func Genesis() Head { return genesis }

// Hashes returns the hashes of the events that follow after, up to seq upTo, 32
// bytes each. It checks that they continue the chain from after. Where one does
// not, it returns those before it and a [*DamageError].
func (l *Ledger) Hashes(ctx context.Context, after Head, upTo int64) (hashes []byte, err error) {
	const batch = 512
	for head := after; head.Seq < upTo; {
		var lines [][]byte
		end := min(upTo, head.Seq+batch)
		err := l.db.Select(ctx, &lines, `SELECT line FROM ledger_events WHERE seq > $1 AND seq <= $2 ORDER BY seq`, head.Seq, end)
		if err != nil {
			return nil, fmt.Errorf("read the ledger: %w", err)
		}
		for _, line := range lines {
			if head, err = head.follow(line); err != nil {
				return hashes, err
			}
			if hashes, err = hex.AppendDecode(hashes, []byte(head.Hash)); err != nil {
				return nil, err
			}
		}
		if head.Seq < end {
			return hashes, damage(head.Seq+1, "the event is missing")
		}
	}
	return hashes, nil
}

// follow returns the head after a stored event, which must be the next one.
func (h Head) follow(line []byte) (Head, error) {
	e, err := CheckLine(line)
	switch {
	case err != nil:
		return h, damage(h.Seq+1, "%v", err)
	case e.Seq != h.Seq+1:
		return h, damage(h.Seq+1, "the event is missing or out of order: seq %d stands in its place", e.Seq)
	case e.PrevHash != h.Hash:
		return h, damage(e.Seq, "prev_hash is not the hash that the event before had: the chain was rewritten")
	}
	return Head{Seq: e.Seq, Hash: e.Hash}, nil
}
