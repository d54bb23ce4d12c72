package api

import (
	"context"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
)

type newEndpoint struct {
	URL        string   `json:"url" doc:"https on port 443 with a public name, unless PORTAL_RELAY_ALLOW lists its host:port."`
	EventTypes []string `json:"event_types,omitempty" doc:"Absent, or *, for every type."`
}

type endpointChange struct {
	URL        *string  `json:"url,omitempty" doc:"Pending deliveries go to the new URL."`
	EventTypes []string `json:"event_types,omitempty" doc:"For the events from now on; * for every type."`
}

type endpointPatch struct {
	ID   string `path:"id"`
	Body endpointChange
}

type deliveryPage struct {
	ID     string `path:"id"`
	Status string `query:"status" doc:"Only those pending, delivered or failed."`
	page.Request
}

type deliveryPath struct {
	ID         string `path:"id"`
	DeliveryID string `path:"delivery_id"`
}

func (s *Server) endpointRoutes(admin group) {
	route(admin, "list-endpoints", "GET /endpoints", "List the endpoints that are sent events",
		func(ctx context.Context, in *page.Request) (page.List[relay.Endpoint], error) {
			return s.Relay.List(ctx, actorOf(ctx), *in)
		})
	route(admin, "create-endpoint", "POST /endpoints", "Register a URL for the events from now on",
		func(ctx context.Context, in *struct{ Body newEndpoint }) (relay.EndpointWithSecret, error) {
			return s.Relay.Create(ctx, actorOf(ctx), in.Body.URL, in.Body.EventTypes)
		}, withStatus(http.StatusCreated))
	route(admin, "get-endpoint", "GET /endpoints/{id}", "Get an endpoint",
		func(ctx context.Context, in *idPath) (relay.Endpoint, error) {
			return s.Relay.Get(ctx, actorOf(ctx), in.ID)
		})
	route(admin, "update-endpoint", "PATCH /endpoints/{id}", "Change an endpoint; what is left out is left alone",
		func(ctx context.Context, in *endpointPatch) (relay.Endpoint, error) {
			return s.Relay.Update(ctx, actorOf(ctx), in.ID, in.Body.URL, in.Body.EventTypes)
		})
	rawRoute(admin, "delete-endpoint", "DELETE /endpoints/{id}", "Delete an endpoint and its delivery log",
		func(ctx context.Context, in *idPath) (*struct{}, error) {
			return nil, s.Relay.Delete(ctx, actorOf(ctx), in.ID)
		})

	route(admin, "rotate-endpoint-secret", "POST /endpoints/{id}/rotate-secret", "Get a new secret; the old one signs too for 24 hours",
		func(ctx context.Context, in *idPath) (relay.EndpointWithSecret, error) {
			return s.Relay.RotateSecret(ctx, actorOf(ctx), in.ID)
		})
	route(admin, "test-endpoint", "POST /endpoints/{id}/test", "Send webhook.test and show the reply",
		func(ctx context.Context, in *idPath) (relay.TestResult, error) {
			return s.Relay.Test(ctx, actorOf(ctx), in.ID)
		})
	route(admin, "resume-endpoint", "POST /endpoints/{id}/resume", "Send what is pending and what failed since the last success",
		func(ctx context.Context, in *idPath) (relay.Endpoint, error) {
			return s.Relay.Resume(ctx, actorOf(ctx), in.ID)
		})

	route(admin, "list-deliveries", "GET /endpoints/{id}/deliveries", "List an endpoint's deliveries, with their attempts",
		func(ctx context.Context, in *deliveryPage) (page.List[relay.Delivery], error) {
			return s.Relay.Deliveries(ctx, actorOf(ctx), in.ID, in.Status, in.Request)
		})
	route(admin, "retry-delivery", "POST /endpoints/{id}/deliveries/{delivery_id}/retry", "Send a delivery again, with eight new attempts",
		func(ctx context.Context, in *deliveryPath) (relay.Delivery, error) {
			return s.Relay.Retry(ctx, actorOf(ctx), in.ID, in.DeliveryID)
		})
}
