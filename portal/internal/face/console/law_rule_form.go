package console

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// ownRule is the choice of a rule built from clauses.
const ownRule = "own"

var usualRules = []grantOption{
	{"business-days:1", "El primer día hábil siguiente", "Como en Trámites a Distancia (TAD) de la Nación."},
	{"opened,weekdays:tue+fri", "Al abrirla o, si no, el martes o viernes siguiente", "Como en la AGIP, de la Ciudad de Buenos Aires."},
	{"weekdays:tue+fri", "El martes o viernes siguiente", "Aunque se abra antes."},
	{"opened,weekdays:mon", "Al abrirla o, si no, el lunes siguiente", "Como en la AFIP, hoy ARCA."},
}

var weekdayOptions = []grantOption{
	{Value: "mon", Text: "Lunes"}, {Value: "tue", Text: "Martes"}, {Value: "wed", Text: "Miércoles"}, {Value: "thu", Text: "Jueves"},
	{Value: "fri", Text: "Viernes"}, {Value: "sat", Text: "Sábado"}, {Value: "sun", Text: "Domingo"},
}

var ruleAdvice = view.Advice{
	"rule":          "Elegí una regla. Si es otra, completá al menos una de sus opciones.",
	"source":        "Escribí de qué norma sale, en hasta 300 caracteres.",
	"from":          "Elegí una fecha que exista, con el año de cuatro cifras.",
	"from.too_soon": "Elegí mañana o un día posterior. Solo la primera regla puede empezar antes.",
	"from.taken":    "Otra regla empieza ese día. Retirala primero, o elegí otro día.",
	"terms":         "Podés cargar hasta 200 siglas, de hasta 20 letras o cifras cada una.",
}

type ruleForm struct {
	Form            view.Form
	Rules, Weekdays []grantOption
	// First is set if there is no rule yet, and Own if the clauses' fields are in use.
	First, Own bool
}

func showRuleForm(v *view.Visit, law calendar.Law, form view.Form) error {
	own := form.Has("rule", ownRule) || len(ownClauses(&view.Form{Values: form.Values})) > 0
	return v.Show(view.Page{
		Template: "law-rule", Title: "Nueva regla", Status: form.Status,
		Data: ruleForm{form, usualRules, weekdayOptions, len(law.Rules) == 0, own},
	})
}

// ruleRequest reads the form, and refuses those of its fields that a request lacks.
func ruleRequest(form *view.Form) calendar.RuleRequest {
	request := calendar.RuleRequest{Rule: form.Value("rule"), Source: form.Value("source"), From: form.Value("from")}
	if clauses := ownClauses(form); request.Rule == ownRule {
		request.Rule = strings.Join(clauses, ",")
	} else if len(clauses) > 0 && request.Rule != "" {
		refuse(form, "rule", "Elegiste una regla de la lista y también armaste otra. Marcá «Otra regla», o vaciá sus opciones.")
	}
	request.Terms = typedTerms(form)
	return request
}

func ownClauses(form *view.Form) (clauses []string) {
	clauses = append(clauses, form.Values["acts"]...)
	for _, count := range []struct {
		kind  calendar.ClauseKind
		least int
	}{{calendar.BusinessDays, 1}, {calendar.CalendarDays, 0}} {
		typed := strings.TrimSpace(form.Value(string(count.kind)))
		if typed == "" {
			continue
		}
		days, err := strconv.Atoi(typed)
		if err != nil || days < count.least || days > calendar.MaxDays {
			refuse(form, string(count.kind), fmt.Sprintf("Escribí un número de días entre %d y %d, o dejalo vacío.", count.least, calendar.MaxDays))
			days = count.least // so that the rule is not refused for it as well
		}
		clauses = append(clauses, calendar.Clause{Kind: count.kind, Days: days}.String())
	}
	if weekdays := form.Values["weekdays"]; len(weekdays) > 0 {
		clauses = append(clauses, string(calendar.Weekdays)+":"+strings.Join(weekdays, "+"))
	}
	return clauses
}

var termLine = regexp.MustCompile(`(?i)^([\pL\d_]+)[ :=,;-]+(\d+)(?: d[ií]as?)?(?: h[aá]bil(?:es)?)?[.,;]?$`)

// typedTerms reads lines such as "RESO 10" and "disp: 5 días hábiles".
func typedTerms(form *view.Form) map[string]int {
	terms := map[string]int{}
	for i, line := range strings.Split(form.Value("terms"), "\n") {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		var acronym string
		var days int
		if m := termLine.FindStringSubmatch(line); m != nil {
			acronym = strings.ToUpper(m[1])
			days, _ = strconv.Atoi(m[2]) // too many digits give a number out of range
		}
		where := fmt.Sprintf("Renglón %d, «%.60s»: ", i+1, line)
		switch {
		case days < 1 || days > calendar.MaxDays:
			refuse(form, "terms", where+"escribí una sigla y sus días hábiles, de 1 a 365. Por ejemplo: RESO 10.")
		case terms[acronym] != 0 && terms[acronym] != days:
			refuse(form, "terms", where+"esa sigla ya tiene otro plazo.")
		default:
			terms[acronym] = days
		}
	}
	return terms
}
