package gdiclient

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// DocumentURL is a fresh link to the PDF of a document in a case.
type DocumentURL struct {
	DocumentID     string `json:"document_id"`
	OfficialNumber string `json:"official_number"`
	// PDFURL is presigned: whoever has it can read the PDF, so keep it out of
	// logs. Fetch it with a plain GET, never with the API key.
	PDFURL string `json:"pdf_url"`
	// ExpiresIn is in seconds, and can overstate the link's life: see [LinkLife].
	ExpiresIn int `json:"expires_in"`
}

func (d DocumentURL) complete() bool { return d.PDFURL != "" }

// CaseDocumentURL returns a fresh link to a document in one of the citizen's
// cases, which is how a notified document is downloaded. It is [KindNotFound]
// once the share is revoked or the document is reserved or unlinked.
//
// Servers up to 3.17.0 lack the route: their 404 is not [Error.FromGDI]. Use
// [CaseDocument.PDFURL] there.
func (c *Client) CaseDocumentURL(ctx context.Context, citizen, caseID, documentID string) (DocumentURL, error) {
	return do[DocumentURL](ctx, c, request{
		op: "CaseDocumentURL", method: http.MethodGet, path: []string{"cases", caseID, "documents", documentID, "url"}, citizen: &citizen,
	})
}

// LinkLife returns how long a presigned link is good for, counted from when it
// was asked for: the lesser of its X-Amz-Expires and expiresIn, which is 0 if the
// reply had none. If neither tells, it is 60 s, the shortest life GDI is known to give.
func LinkLife(pdfURL string, expiresIn int) time.Duration {
	var lives []int
	if expiresIn > 0 {
		lives = append(lives, expiresIn)
	}
	if u, err := url.Parse(pdfURL); err == nil {
		if seconds, err := strconv.ParseUint(u.Query().Get("X-Amz-Expires"), 10, 31); err == nil {
			lives = append(lives, int(seconds))
		}
	}
	if lives == nil {
		return time.Minute
	}
	return time.Duration(slices.Min(lives)) * time.Second
}
