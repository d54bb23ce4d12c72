package evidence

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

const unknown = "No consta"

// receiptSheet is a sheet with the parts that all receipts share.
type receiptSheet struct {
	*sheet
	key      *seal.Key
	zone     *time.Location
	issuedAt time.Time
	code     string
}

// print lays out the receipt of the notice or filing with that ID, and signs it.
func (s *Service) print(ctx context.Context, title, id string, body func(receiptSheet)) ([]byte, error) {
	code, err := s.codes.of(id)
	if err != nil {
		return nil, err
	}
	now := s.db.Now()
	r := receiptSheet{newSheet(title, now), s.cfg.Seals.Key(), s.cfg.Zone, now, code}
	r.masthead(s.cfg.Name(ctx), title, "Emitida el "+r.local(now), s.cfg.Seals.PortalURL()+PublicPath+"/"+code)
	body(r)
	unsigned, err := r.finish("Firmada electrónicamente por el portal · Código " + Grouped(code))
	if err != nil {
		return nil, fmt.Errorf("make the receipt of %s: %w", id, err)
	}
	return r.key.SignPDF(unsigned, now)
}

func (r receiptSheet) local(t time.Time) string {
	return t.In(r.zone).Format("02/01/2006 a las 15:04:05 (UTC-07:00)")
}

// text is a field whose value someone else wrote, and may have left blank.
func (r receiptSheet) text(label, value string) { r.field(label, cmp.Or(printable(value), unknown)) }

func (r receiptSheet) identification(countryID, gdiID string) {
	if _, ok := citizen.CUIL(countryID); ok {
		r.field(citizen.Label(countryID), citizen.FormatCUIL(countryID))
	} else {
		r.text("Identificación", cmp.Or(countryID, gdiID))
	}
}

// author says who did what an event records, for whom, and what vouched for
// them. representative is their name, if it was one.
func (r receiptSheet) author(e ledger.Event, forWhom, representative string) {
	a := notice.Author{Kind: actor.Kind(e.Data.ActorKind), ID: e.Data.ActorID, Via: e.Data.ActorVia}
	if a.Kind == actor.KindRepresentative {
		a.Name = printable(representative)
	}
	text := cmp.Or(authorship(forWhom, a), "No quedó registrado por quién.")
	if token := TokenOf(a); token != "" {
		text += " Credencial de ese sistema: " + token + "."
	}
	r.remark(text)
}

// worth says what the receipt proves, which is its first paragraph, and what its signature is.
func (r receiptSheet) worth(proves string) {
	r.heading("Qué acredita esta constancia")
	r.paragraph(proves)
	signature := "Lleva la firma de un certificado que emitió un tercero. El portal no comprueba que reúna los requisitos de la firma digital (Ley 25.506)."
	if seal.SelfSigned(r.key.Certificate()) {
		signature = "Lleva una firma electrónica, hecha con una clave del propio municipio. No es una firma digital (Ley 25.506)."
	}
	r.paragraph(signature + " La firma está en el archivo PDF. Una copia impresa no la conserva: se la coteja con el portal, por su código. " +
		"Las horas son las del reloj del portal.")
}

func (r receiptSheet) proofs(id string, files []Hash, events history) {
	r.heading("Datos para verificarla")
	r.note("Cada huella (SHA-256) identifica un contenido exacto, y la de cada asiento depende de la del anterior: si uno se alterara, " +
		"dejarían de coincidir. El paquete de prueba, que se descarga del portal, permite que un perito lo compruebe sin el portal.")
	r.hash("Código", Grouped(r.code))
	r.hash("Identificador", id)
	for _, file := range files {
		r.hash(file.Name, file.SHA256)
	}
	r.hash("Certificado que firma", fmt.Sprintf("%x", sha256.Sum256(r.key.Certificate().Raw)))
	for _, e := range events {
		r.subheading(fmt.Sprintf("Asiento %d: %s", e.Evidence.Seq, cmp.Or(eventNames[e.Type], e.Type)))
		r.hash("Huella", e.Evidence.Hash)
		r.hash("Huella anterior", e.Evidence.PrevHash)
	}
}
