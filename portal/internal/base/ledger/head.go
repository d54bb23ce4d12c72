package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
)

// Head is the end of a chain. An empty one has seq 0 and a hash of 64 zeros.
type Head struct {
	Seq  int64  `db:"seq" json:"seq"`
	Hash string `db:"hash" json:"hash"`
}

var genesis = Head{Hash: strings.Repeat("0", 2*sha256.Size)}

// ParseHead reads what [Head.String] writes, in either letter case.
func ParseHead(s string) (Head, error) {
	number, hash, found := strings.Cut(s, ":")
	if !found {
		return Head{}, errors.New("a head is written SEQ:HASH, and this has no colon")
	}
	seq, err := strconv.ParseUint(strings.TrimSpace(number), 10, 63)
	if err != nil {
		return Head{}, errors.New("a head is written SEQ:HASH, and this SEQ is not a whole number")
	}
	sum, err := hex.DecodeString(strings.TrimSpace(hash))
	if err != nil || len(sum) != sha256.Size {
		return Head{}, errors.New("a head is written SEQ:HASH, and this HASH is not 64 hexadecimal digits")
	}
	return Head{Seq: int64(seq), Hash: hex.EncodeToString(sum)}, nil
}

// String returns SEQ:HASH.
func (h Head) String() string { return strconv.FormatInt(h.Seq, 10) + ":" + h.Hash }

// next is the head after one more event, given as canonical JSON without its
// evidence: keys sorted, no white space, nothing escaped that need not be. The
// hash is the SHA-256 of "<seq>\n<previous hash>\n<event>".
func (h Head) next(canonical []byte) Head {
	seq := h.Seq + 1
	sum := sha256.New()
	sum.Write([]byte(strconv.FormatInt(seq, 10) + "\n" + h.Hash + "\n"))
	sum.Write(canonical)
	return Head{Seq: seq, Hash: hex.EncodeToString(sum.Sum(nil))}
}
