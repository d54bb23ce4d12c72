package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

type shownRule struct {
	calendar.Rule
	Words, FirstDay string
	// LastDay is empty unless another rule follows.
	LastDay string
	State   view.Badge
	ToCome  bool
}

func showRule(law calendar.Law, rule calendar.Rule, today calendar.Date) *shownRule {
	shown := &shownRule{Rule: rule, Words: datetext.Rule(rule.Clauses), FirstDay: datetext.Day(rule.From), ToCome: rule.From > today}
	if i := slices.IndexFunc(law.Rules, func(r calendar.Rule) bool { return r.From > rule.From }); i >= 0 {
		shown.LastDay = datetext.Day(law.Rules[i].From - 1)
	}
	switch {
	case shown.ToCome:
		shown.State = view.Badge{Text: "Todavía no rige", Tone: view.Busy}
	case law.RuleOn(today).From == rule.From:
		shown.State = view.Badge{Text: "Vigente", Tone: view.Good}
	default:
		shown.State = view.Badge{Text: "Anterior"}
	}
	return shown
}

type rulesPage struct {
	lawHead
	Rules []*shownRule
}

func (s *server) showRules(v *view.Visit, law calendar.Law) error {
	page := rulesPage{lawHead: s.lawHead(v, law, rulesPath)}
	for _, rule := range slices.Backward(law.Rules) {
		page.Rules = append(page.Rules, showRule(law, rule, s.Calendar.Today()))
	}
	return v.Show(view.Page{Template: "law-rules", Title: "Reglas de notificación", Data: page})
}

// newRule starts from the latest rule's terms, which a rule without them would end.
func (s *server) newRule(v *view.Visit, law calendar.Law) error {
	var terms []string
	if n := len(law.Rules); n > 0 {
		for acronym, days := range law.Rules[n-1].Terms {
			terms = append(terms, fmt.Sprint(acronym, " ", days))
		}
	}
	slices.Sort(terms)
	return showRuleForm(v, law, view.Form{Values: url.Values{"terms": {strings.Join(terms, "\n")}}})
}

func (s *server) recordRule(v *view.Visit, law calendar.Law) error {
	form, today := v.Typed(), s.Calendar.Today()
	request := ruleRequest(&form)
	rule, err := request.Parse()
	proposed := law
	if err == nil {
		proposed, err = law.WithRule(rule, today)
	}
	if form.Refused(err, ruleAdvice); correcting(v) || form.Status != 0 {
		return showRuleForm(v, law, form)
	}
	p := proposal{
		Title: "Revisá la regla", Button: "Guardar la regla", Back: rulesPath, Editable: true, law: proposed,
		Rule: showRule(proposed, rule, today), Examples: examples(proposed, rule, today),
		Warning: "Vas a poder retirarla hasta el día anterior a que empiece a regir. Después no se puede cambiar ni borrar.",
		save: func() error {
			_, err := s.Calendar.RecordRule(v.R.Context(), v.Actor, request)
			return err
		},
	}
	if !p.Rule.ToCome {
		p.Warning = "Esta regla rige apenas la guardes, y no se puede cambiar ni borrar. Otra regla solo podrá valer para las notificaciones de mañana en adelante."
	}
	return s.review(v, p)
}

func (s *server) withdrawRule(v *view.Visit, law calendar.Law) error {
	proposed, rule, err := law.WithoutRule(v.Param("id"), s.Calendar.Today())
	back := view.Link{Path: rulesPath, Text: "Ver las reglas"}
	if errors.Is(err, calendar.ErrInForce) {
		return v.Say(http.StatusConflict, view.Message{Title: "Esa regla ya empezó a regir", Text: "No se puede retirar. Cargá otra que la reemplace desde mañana.", Action: back})
	} else if err != nil {
		return v.Say(http.StatusNotFound, view.Message{Title: "Esa regla ya no está", Text: "Puede que ya se haya retirado.", Action: back})
	}
	return s.review(v, proposal{
		Title: "Retirar una regla", Button: "Retirar la regla", Back: rulesPath, law: proposed, Rule: showRule(law, rule, s.Calendar.Today()),
		save: func() error { return s.Calendar.WithdrawRule(v.R.Context(), v.Actor, rule.ID) },
	})
}
