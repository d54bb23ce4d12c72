package console

import (
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

const tokensPath = homePath + "/tokens"

func (s *server) tokenRoutes() {
	s.get(tokensPath, func(v *view.Visit) error { return s.showTokens(v, view.Form{}) })
	s.post(tokensPath, s.createToken)
	s.post(tokensPath+"/{id}/revocar", func(v *view.Visit) error {
		return s.done(v, tokensPath, "revocado", s.Tokens.Revoke(v.R.Context(), v.Actor, v.Param("id")))
	})
}

var scopeOptions = []grantOption{
	{string(actor.ScopeCitizens), "Actuar por los vecinos", "Lee, presenta trámites y hace ingresar a cualquier persona. Es para el sitio del municipio."},
	{string(actor.ScopeRead), "Solo leer", "Lee lo de todos, sin cambiar nada ni marcar notificaciones como abiertas."},
	{string(actor.ScopeEvents), "Eventos", "Lee el registro de eventos."},
	{string(actor.ScopeMetrics), "Métricas", "Lee las métricas. Es para el monitoreo."},
	{string(actor.ScopeAdmin), "Administración", "Hace todo lo de la consola, incluso crear cuentas y tokens."},
}

var tokenAdvice = view.Advice{
	"name":       "Escribí un nombre propio para el token, de hasta 100 caracteres.",
	"scopes":     "Marcá al menos un permiso.",
	"expires_at": "Elegí una fecha entre hoy y dentro de 100 años, o dejala vacía.",
}

type tokensPage struct {
	view.List[token.Token]
	Now     time.Time
	Form    view.Form
	Scopes  []grantOption
	Outcome outcome
}

func (s *server) showTokens(v *view.Visit, form view.Form) error {
	list, err := s.Tokens.List(v.R.Context(), v.Actor, v.PageRequest())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "tokens", Title: "Tokens", Status: form.Status, Data: tokensPage{view.Paged(v, list), s.Now(), form, scopeOptions, outcomeOf(v)}})
}

type tokenSecretPage struct {
	token.Token
	Secret string
}

func (s *server) createToken(v *view.Visit) error {
	form := v.Typed()
	request := token.Request{Name: form.Value("name"), Scopes: form.Values["scopes"]}
	if typed := strings.TrimSpace(form.Value("expires_at")); typed != "" {
		// What is no date gives the zero time, which is refused along with the other fields.
		lastDay, _ := time.ParseInLocation(time.DateOnly, typed, s.Site.Zone())
		request.ExpiresAt = new(lastDay.AddDate(0, 0, 1).Add(-time.Second))
	}
	created, secret, err := s.Tokens.Create(v.R.Context(), v.Actor, request)
	if form.Refused(err, tokenAdvice) {
		return s.showTokens(v, form)
	} else if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "token-secret", Title: "Token nuevo", Data: tokenSecretPage{created, secret}})
}
