package alert

import (
	"cmp"
	"context"
	"fmt"
	netmail "net/mail"
	"strings"
	"unicode"

	"github.com/wneessen/go-mail"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// maxName is the most characters of a name that go into a message.
const maxName = 100

// letter is what an alert says. It is plain text only, in which nothing that a
// name holds can be taken for markup.
type letter struct{ to, municipality, subject, body string }

// compose writes an alert's letter, to the address that its recipient has now.
// A letter with no address is not to be sent.
func (s *service) compose(ctx context.Context, a alert) (letter, error) {
	municipality := oneLine(s.cfg.Name(ctx))
	if a.IsWarning {
		return s.composeWarning(ctx, a.ID, municipality)
	}
	items, err := selectItems(ctx, s.db, a.ID)
	if err != nil {
		return letter{}, err
	}
	if a.Recipient == operator {
		return digest(s.cfg.Operator, municipality, s.cfg.PortalURL, items), nil
	}
	c, err := s.cfg.Citizens.Find(ctx, a.Recipient)
	if err != nil {
		return letter{}, err
	}
	var sections []section
	for _, about := range []topic{s.aboutNotices, s.aboutClients, s.aboutReminders} {
		more, err := about(ctx, c, items)
		if err != nil {
			return letter{}, err
		}
		sections = append(sections, more...)
	}
	closing := []string{"Este correo es solo un aviso. " + neverAsked}
	if len(sections) > 0 {
		closing = []string{
			"Revisá tus notificaciones cuanto antes: pueden tener plazos.",
			"Este correo es solo un aviso y no reemplaza a la notificación. " + neverAsked,
		}
	}
	filings, err := s.aboutFilings(ctx, c, items)
	if sections = append(sections, filings...); err != nil || len(sections) == 0 {
		return letter{}, err
	}
	return toCitizen(c.Email, oneLine(c.FullName), municipality, sections, closing), nil
}

// A section is a part of a letter to a citizen. The first one's headline is the subject.
type section struct {
	headline string
	text     []string
}

// A topic words those of an alert's items that are its own, as things stand when it is sent.
type topic func(ctx context.Context, recipient citizen.Citizen, items []item) ([]section, error)

func (s *service) aboutNotices(ctx context.Context, _ citizen.Citizen, items []item) ([]section, error) {
	ids := subjects(items, ledger.NoticeAvailable)
	if len(ids) == 0 {
		return nil, nil
	}
	dates, err := s.datesOf(ctx, ids, false)
	headline := counted(len(ids), "Tenés una notificación nueva", "Tenés %d notificaciones nuevas")
	text := []string{headline + ". " + toRead(len(ids)), s.cfg.PortalURL + "/notificaciones"}
	return []section{{headline, append(text, dates...)}}, err
}

const neverAsked = "Nunca te vamos a pedir por correo tu clave ni datos de pago."

func toCitizen(to, name, municipality string, sections []section, closing []string) letter {
	text := []string{"Hola:"}
	if name != "" {
		text[0] = "Hola, " + name + ":"
	}
	for _, part := range sections {
		text = append(text, part.text...)
	}
	text = append(append(text, closing...), municipality)
	return letter{to: to, municipality: municipality, subject: sections[0].headline + " - " + municipality, body: paragraphs(text...)}
}

func toRead(notices int) string {
	if notices > 1 {
		return "Para leerlas, ingresá al portal:"
	}
	return "Para leerla, ingresá al portal:"
}

func digest(to, municipality, portalURL string, items []item) letter {
	text := []string{"Desde el último aviso:"}
	for _, kind := range []struct{ eventType, one, many, advice string }{
		{
			ledger.FilingNeedsAttention, "Un trámite necesita una decisión.", "%d trámites necesitan una decisión.",
			"Un trámite así no avanza hasta que alguien lo resuelva.",
		},
		{
			ledger.FilingSignedTwice, "Un trámite quedó con dos números oficiales.", "%d trámites quedaron con dos números oficiales.",
			"Revisá en GDI qué documento queda sin efecto.",
		},
		{
			ledger.EndpointPaused, "Se pausó un destino de webhooks.", "Se pausaron %d destinos de webhooks.",
			"Un destino se pausa tras un día de fallas. Al reanudarlo recibe todo lo pendiente.",
		},
		{
			ledger.IntakeGap, "Hubo un corte de una hora o más en la recepción de callbacks.", "Hubo %d cortes de una hora o más en la recepción de callbacks.",
			"GDI reintenta durante unas dos horas: si el corte fue más largo, revisá en GDI qué se notificó en ese lapso.",
		},
	} {
		if n := len(subjects(items, kind.eventType)); n > 0 {
			text = append(text, "- "+counted(n, kind.one, kind.many)+" "+kind.advice)
		}
	}
	text = append(text, "Los detalles están en la consola:", portalURL+"/admin", municipality)
	return letter{to: to, municipality: municipality, subject: "El portal necesita tu atención - " + municipality, body: paragraphs(text...)}
}

// send mails a letter. Every try of an alert has the same Message-ID, by which
// a mailbox can drop a second copy.
func (s *service) send(ctx context.Context, a alert, l letter) error {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(&netmail.Address{Name: cmp.Or(s.from.Name, l.municipality), Address: s.from.Address})
	msg.ToMailAddress(&netmail.Address{Address: l.to})
	msg.SetMessageIDWithValue(a.ID + s.from.Address[strings.LastIndexByte(s.from.Address, '@'):])
	msg.SetDateWithValue(s.db.Now())
	msg.Subject(l.subject)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetGenHeader(mail.HeaderContentLang, "es-AR")
	msg.SetBodyString(mail.TypeTextPlain, l.body)
	return s.server.send(ctx, msg)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return fmt.Sprintf(many, n)
}

func paragraphs(text ...string) string { return strings.Join(text, "\n\n") + "\n" }

// oneLine returns a name without line breaks or invisible characters, and not too long.
func oneLine(name string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Cf) {
			return -1
		}
		return r
	}, strings.Join(strings.Fields(name), " ")))
	if len(runes) > maxName {
		return string(runes[:maxName-1]) + "…"
	}
	return string(runes)
}
