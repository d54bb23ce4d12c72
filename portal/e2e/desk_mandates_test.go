package e2e

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestARepresentativeRecordedAtTheDeskIsNamedOnBothOfTheSubjectsPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	subject, _ := w.notifiedCitizen("Ana Ejemplo")
	accountant, _ := w.notifiedCitizen("Bruno Contador")
	path, _ := w.personPath(subject.ID)
	w.staff("Olga Mesa", "desk").post(path+"/mandatos", "scopes=read&basis=Poder&representative="+accountant.CountryID).want(200)
	v := w.signedIn(subject.ID)
	v.get(mandatesPage).says(200, "Bruno Contador")
	v.get("/cuenta/actividad").says(200, "Bruno Contador")
}

func TestTheOldAddressIsMailedWhenTheDeskChangesIt(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		path, _ := w.personPath(ana.CountryID)
		clerk := w.staff("Olga Mesa", "desk")
		for _, address := range []string{"otra@example.org", ""} {
			clerk.post(path+"/correo", "email="+address).want(200)
			w.settle()
		}
		var warned []string
		for _, m := range w.smtp.Taken() {
			warned = append(warned, m.To)
			contains(t, "the subject", m.Subject, "Cambió el correo")
			lacks(t, "the message", m.Body, "Olga")
		}
		equal(t, "who was warned", warned, []string{"ana@example.org", "otra@example.org"})
	})
}
