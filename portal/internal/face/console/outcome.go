package console

import (
	"errors"
	"net/url"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// outcome is what the last action came to, at the top of a page.
type outcome struct {
	Done     string
	Problems []string
	// Detail is the API's own message, in English.
	Detail string
	status int
}

// done ends an action by sending the browser to path, where [outcomeOf] finds
// the words that confirmations has for key. A list keeps its filter.
func (s *server) done(v *view.Visit, path, key string, err error) error {
	if err != nil {
		return err
	}
	query := url.Values{"hecho": {key}}
	if status := v.Query("estado"); status != "" {
		query.Set("estado", status)
	}
	s.Site.Redirect(v.W, path+"?"+query.Encode())
	return nil
}

func outcomeOf(v *view.Visit) outcome { return outcome{Done: confirmations[v.Query("hecho")]} }

// formRefusal is refusal for a form with fields. If some are at fault their advice
// goes beside them, and the outcome has no Problems of its own.
func formRefusal(v *view.Visit, err error, form *view.Form, advice view.Advice) (o outcome, ok bool) {
	if o, ok = refusal(v, err); ok && form.Refused(err, advice) {
		o.Problems = nil
	}
	return o, ok
}

// refusal words an error that the operator can do something about, and that is
// no field's fault, for the top of the page. ok is false for any other.
func refusal(v *view.Visit, err error) (o outcome, ok bool) {
	public, ok := errors.AsType[*fault.Error](err)
	if !ok || errors.Is(err, fault.ErrNotFound) || errors.Is(err, actor.ErrForbidden) {
		return o, false
	}
	o = outcome{Detail: public.Error(), status: public.Status}
	switch {
	case errors.Is(err, filing.ErrDuplicateRisk):
		o.Problems = []string{"Un intento anterior todavía puede firmarse, o la persona ya lo presentó de nuevo, y quedarían dos números oficiales. Esperá, consultá al soporte de GDI o marcá que aceptás el riesgo."}
	case errors.Is(err, relay.ErrSecretReplaced):
		o.Problems = []string{"El secreto ya se cambió, y no se vuelve a mostrar. Si no lo guardaste, generá otro."}
	case errors.Is(err, errSameURL):
		o.Problems = []string{"Ya hay un destino con esa URL. Si no guardaste su secreto, generá otro desde su página."}
	case v.Unavailable(err):
		o.Problems = []string{"GDI no responde o se agotó el cupo de pedidos. Probá de nuevo en un minuto."}
	default:
		o.Problems = []string{"Esa acción no corresponde al estado actual. Revisá el detalle."}
	}
	return o, true
}

// filter is a link that narrows a list to one status.
type filter struct{ Status, Text string }

// filters are those of a list, and the one in force.
type filters struct {
	All     []filter
	Current string
}
