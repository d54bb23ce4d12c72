package seal

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

var hasher = rfc6962.DefaultHasher

// Proof is an RFC 6962 inclusion proof of one event in one seal.
type Proof struct {
	Seq   int64    `json:"seq"`
	Seal  int64    `json:"seal"`
	Index int64    `json:"index"`
	Path  []string `json:"path"`
}

// Check reports why p does not show that the seal covers the event, if it does not.
func (p Proof) Check(event ledger.Evidence, s Statement) error {
	if p.Seq != event.Seq || p.Seal != s.Number || p.Seq < s.First || p.Seq > s.Last || p.Index != p.Seq-s.First {
		return fmt.Errorf("seal %d does not have event %d at index %d", s.Number, event.Seq, p.Index)
	}
	hashes := make([][]byte, len(p.Path)+2)
	for i, text := range append([]string{s.Root, event.Hash}, p.Path...) {
		var err error
		if hashes[i], err = hex.DecodeString(text); err != nil || len(hashes[i]) != sha256.Size {
			return fmt.Errorf("the proof of event %d has a hash that is not 64 hexadecimal digits", event.Seq)
		}
	}
	root, leaf, path := hashes[0], hasher.HashLeaf(hashes[1]), hashes[2:]
	if proof.VerifyInclusion(hasher, uint64(p.Index), uint64(s.size()), leaf, path, root) != nil {
		return fmt.Errorf("the proof of event %d does not lead to the root of seal %d", event.Seq, s.Number)
	}
	if p.Seq == s.Last && event.Hash != s.Head {
		return fmt.Errorf("event %d is not the head of seal %d", event.Seq, s.Number)
	}
	return nil
}

// tree is the Merkle tree of a seal.
type tree struct {
	size  uint64
	root  string
	nodes map[compact.NodeID][]byte
}

// newTree takes the events' hashes, one after another.
func newTree(leaves []byte) (*tree, error) {
	if len(leaves) == 0 || len(leaves)%sha256.Size != 0 {
		return nil, errors.New("the leaves are not whole hashes")
	}
	t := &tree{size: uint64(len(leaves) / sha256.Size)}
	t.nodes = make(map[compact.NodeID][]byte, 2*t.size)
	all := (&compact.RangeFactory{Hash: hasher.HashChildren}).NewEmptyRange(0)
	for leaf := range slices.Chunk(leaves, sha256.Size) {
		if err := all.Append(hasher.HashLeaf(leaf), func(id compact.NodeID, hash []byte) { t.nodes[id] = hash }); err != nil {
			return nil, err
		}
	}
	root, err := all.GetRootHash(nil)
	t.root = hex.EncodeToString(root)
	return t, err
}

// path returns the inclusion proof of a leaf, from the bottom up. It is never nil.
func (t *tree) path(index int64) ([]string, error) {
	nodes, err := proof.Inclusion(uint64(index), t.size)
	if err != nil {
		return nil, err
	}
	hashes := make([][]byte, len(nodes.IDs))
	for i, id := range nodes.IDs {
		hashes[i] = t.nodes[id]
	}
	hashes, err = nodes.Rehash(hashes, hasher.HashChildren)
	path := make([]string, len(hashes))
	for i, hash := range hashes {
		path[i] = hex.EncodeToString(hash)
	}
	return path, err
}

func lastHash(leaves []byte) string { return hex.EncodeToString(leaves[len(leaves)-sha256.Size:]) }
