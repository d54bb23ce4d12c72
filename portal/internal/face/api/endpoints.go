package api

import (
	"context"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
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
		func(ctx context.Context, in *page.Request) (page.List[RelayEndpoint], error) {
			list, err := s.Relay.List(ctx, actorOf(ctx), *in)
			return listOf(list, relayEndpointOf), err
		})
	route(admin, "create-endpoint", "POST /endpoints", "Register a URL for the events from now on",
		func(ctx context.Context, in *struct{ Body newEndpoint }) (RelayEndpointWithSecret, error) {
			e, err := s.Relay.Create(ctx, actorOf(ctx), in.Body.URL, in.Body.EventTypes)
			return relayEndpointWithSecretOf(e), err
		}, withStatus(http.StatusCreated))
	route(admin, "get-endpoint", "GET /endpoints/{id}", "Get an endpoint",
		func(ctx context.Context, in *idPath) (RelayEndpoint, error) {
			e, err := s.Relay.Get(ctx, actorOf(ctx), in.ID)
			return relayEndpointOf(e), err
		})
	route(admin, "update-endpoint", "PATCH /endpoints/{id}", "Change an endpoint; what is left out is left alone",
		func(ctx context.Context, in *endpointPatch) (RelayEndpoint, error) {
			e, err := s.Relay.Update(ctx, actorOf(ctx), in.ID, in.Body.URL, in.Body.EventTypes)
			return relayEndpointOf(e), err
		})
	rawRoute(admin, "delete-endpoint", "DELETE /endpoints/{id}", "Delete an endpoint and its delivery log",
		func(ctx context.Context, in *idPath) (*struct{}, error) {
			return nil, s.Relay.Delete(ctx, actorOf(ctx), in.ID)
		})

	route(admin, "rotate-endpoint-secret", "POST /endpoints/{id}/rotate-secret", "Get a new secret; the old one signs too for 24 hours",
		func(ctx context.Context, in *idPath) (RelayEndpointWithSecret, error) {
			e, err := s.Relay.RotateSecret(ctx, actorOf(ctx), in.ID)
			return relayEndpointWithSecretOf(e), err
		})
	route(admin, "test-endpoint", "POST /endpoints/{id}/test", "Send webhook.test and show the reply",
		func(ctx context.Context, in *idPath) (RelayTestResult, error) {
			result, err := s.Relay.Test(ctx, actorOf(ctx), in.ID)
			return relayTestResultOf(result), err
		})
	route(admin, "resume-endpoint", "POST /endpoints/{id}/resume", "Send what is pending and what failed since the last success",
		func(ctx context.Context, in *idPath) (RelayEndpoint, error) {
			e, err := s.Relay.Resume(ctx, actorOf(ctx), in.ID)
			return relayEndpointOf(e), err
		})

	route(admin, "list-deliveries", "GET /endpoints/{id}/deliveries", "List an endpoint's deliveries, with their attempts",
		func(ctx context.Context, in *deliveryPage) (page.List[RelayDelivery], error) {
			list, err := s.Relay.Deliveries(ctx, actorOf(ctx), in.ID, in.Status, in.Request)
			return listOf(list, relayDeliveryOf), err
		})
	route(admin, "retry-delivery", "POST /endpoints/{id}/deliveries/{delivery_id}/retry", "Send a delivery again, with eight new attempts",
		func(ctx context.Context, in *deliveryPath) (RelayDelivery, error) {
			d, err := s.Relay.Retry(ctx, actorOf(ctx), in.ID, in.DeliveryID)
			return relayDeliveryOf(d), err
		})
}
