package console

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
)

var deliveryFilters = []filter{{"", "Todas"}, {string(relay.Failed), "Fallidas"}, {string(relay.Pending), "Pendientes"}, {string(relay.Delivered), "Entregadas"}}

var endpointAdvice = view.Advice{
	"url":         "La URL tiene que ser https, en el puerto 443 y con un nombre público. Para un sistema interno, agregá su host:puerto a PORTAL_RELAY_ALLOW.",
	"event_types": "Elegí los eventos de la lista.",
}

// endpointForm is an endpoint's settings, as stored or as typed.
type endpointForm struct{ view.Form }

// AllTypes are the types of event to choose from.
func (endpointForm) AllTypes() []string { return ledger.Types() }

// types are those chosen. None stands for all.
func (f endpointForm) types() []string {
	if chosen := f.Values["event_types"]; chosen != nil {
		return chosen
	}
	return []string{"*"}
}

type endpointList struct {
	view.List[relay.Endpoint]
	Failed  map[string]int
	Form    endpointForm
	Outcome outcome
}

func (s *server) endpoints(v *view.Visit) error {
	return s.showEndpoints(v, endpointForm{}, outcomeOf(v))
}

func (s *server) showEndpoints(v *view.Visit, form endpointForm, o outcome) error {
	list, err := s.Relay.List(v.R.Context(), v.Actor, v.PageRequest())
	if err != nil {
		return err
	}
	failed, err := s.Relay.FailedCounts(v.R.Context(), v.Actor)
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "endpoints", Title: "Destinos", Status: o.status, Data: endpointList{view.Paged(v, list), failed, form, o}})
}

func (s *server) createEndpoint(v *view.Visit) error {
	form := endpointForm{v.Typed()}
	created, err := s.createUnlessListed(v, form)
	if refused, ok := formRefusal(v, err, &form.Form, endpointAdvice); ok {
		return s.showEndpoints(v, form, refused)
	}
	return showSecret(v, created, err)
}

var errSameURL = fault.Conflict("an endpoint has this URL already")

// createUnlessListed keeps someone who lost a secret from adding its endpoint again.
func (s *server) createUnlessListed(v *view.Visit, form endpointForm) (created relay.EndpointWithSecret, err error) {
	all, err := s.Relay.List(v.R.Context(), v.Actor, page.Request{Limit: relay.MaxEndpoints})
	if err != nil {
		return created, err
	}
	if slices.ContainsFunc(all.Items, func(e relay.Endpoint) bool { return strings.EqualFold(e.URL, strings.TrimSpace(form.Value("url"))) }) {
		return created, errSameURL
	}
	return s.Relay.Create(v.R.Context(), v.Actor, form.Value("url"), form.types())
}

func (s *server) rotateSecret(v *view.Visit) error {
	rotated, err := s.Relay.ReplaceSecret(v.R.Context(), v.Actor, v.Param("id"), v.R.PostFormValue("secret_tag"))
	if refused, ok := refusal(v, err); ok {
		return s.showEndpoint(v, nil, refused)
	}
	return showSecret(v, rotated, err)
}

// showSecret answers the form itself, where a redirect would put the secret in a URL.
func showSecret(v *view.Visit, e relay.EndpointWithSecret, err error) error {
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "secret", Title: "Secreto del destino", Data: e})
}

type endpointPage struct {
	relay.Endpoint
	Failed     int
	Deliveries view.List[relay.Delivery]
	Filters    filters
	Form       endpointForm
	Outcome    outcome
}

func (s *server) endpoint(v *view.Visit) error { return s.showEndpoint(v, nil, outcomeOf(v)) }

func (s *server) showEndpoint(v *view.Visit, typed *endpointForm, o outcome) error {
	e, err := s.Relay.Get(v.R.Context(), v.Actor, v.Param("id"))
	if err != nil {
		return err
	}
	status := v.Query("estado")
	deliveries, err := s.Relay.Deliveries(v.R.Context(), v.Actor, e.ID, status, v.PageRequest())
	if err != nil {
		return err
	}
	failed, err := s.Relay.FailedCounts(v.R.Context(), v.Actor)
	if err != nil {
		return err
	}
	if typed == nil {
		typed = &endpointForm{view.Form{Values: url.Values{"url": {e.URL}, "event_types": e.EventTypes}}}
	}
	data := endpointPage{e, failed[e.ID], view.Paged(v, deliveries, "estado"), filters{deliveryFilters, status}, *typed, o}
	return v.Show(view.Page{Template: "endpoint", Title: "Destino", Status: o.status, Data: data})
}

func (s *server) updateEndpoint(v *view.Visit) error {
	form := endpointForm{v.Typed()}
	e, err := s.Relay.Update(v.R.Context(), v.Actor, v.Param("id"), new(form.Value("url")), form.types())
	if refused, ok := formRefusal(v, err, &form.Form, endpointAdvice); ok {
		return s.showEndpoint(v, &form, refused)
	}
	return s.done(v, endpointsPath+"/"+e.ID, "guardado", err)
}

type endpointTest struct {
	relay.TestResult
	EndpointID string
}

func (s *server) testEndpoint(v *view.Visit) error {
	result, err := s.Relay.Test(v.R.Context(), v.Actor, v.Param("id"))
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "endpoint-test", Title: "Prueba del destino", Data: endpointTest{result, v.Param("id")}})
}

func (s *server) resumeEndpoint(v *view.Visit) error {
	e, err := s.Relay.Resume(v.R.Context(), v.Actor, v.Param("id"))
	return s.done(v, endpointsPath+"/"+e.ID, "reanudado", err)
}

func (s *server) deleteEndpoint(v *view.Visit) error {
	err := s.Relay.Delete(v.R.Context(), v.Actor, v.Param("id"))
	if errors.Is(err, fault.ErrNotFound) {
		return s.done(v, endpointsPath, "inexistente", nil)
	}
	return s.done(v, endpointsPath, "eliminado", err)
}

func (s *server) retryFailed(v *view.Visit) error {
	return s.done(v, endpointsPath+"/"+v.Param("id"), "reenviadas", s.Relay.RetryFailed(v.R.Context(), v.Actor, v.Param("id")))
}

func (s *server) retryDelivery(v *view.Visit) error {
	_, err := s.Relay.Retry(v.R.Context(), v.Actor, v.Param("id"), v.Param("delivery"))
	return s.done(v, endpointsPath+"/"+v.Param("id"), "reintentado", err)
}
