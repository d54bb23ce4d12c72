package gateway

import (
	"context"
	"io"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// CreateDocument sends a stored request for signature. announce runs just
// before it is sent, and its error calls the request off.
func (g *Gateway) CreateDocument(ctx context.Context, who Caller, key string, body *io.SectionReader, announce func() error) (gdiclient.Accepted, error) {
	return call(ctx, g, slotRequest{Caller: who}, announce, func() (gdiclient.Accepted, error) {
		return g.client.CreateDocumentRaw(ctx, who.Citizen, key, body)
	})
}

// Document returns the state of a document that the citizen filed.
func (g *Gateway) Document(ctx context.Context, who Caller, documentID string) (gdiclient.Document, error) {
	answer := Answer{Citizen: who.Citizen, AskedAt: g.db.Now()}
	document, err := read(ctx, g, who, func() (gdiclient.Document, error) { return g.client.Document(ctx, who.Citizen, documentID) })
	if err != nil {
		answer.Revise = byDocument("", documentID, err)
		g.tell(ctx, answer, err)
	}
	return document, err
}

// TestWebhook has GDI send its sandbox callback.
func (g *Gateway) TestWebhook(ctx context.Context) (gdiclient.WebhookTest, error) {
	return call(ctx, g, slotRequest{Caller: Caller{Lane: Person}}, nil, func() (gdiclient.WebhookTest, error) {
		return g.client.TestWebhook(ctx)
	})
}
