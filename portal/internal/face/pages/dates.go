package pages

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

func (s *server) reader(v *view.Visit) datetext.Reader {
	return datetext.Reader{Today: s.Notices.Today(), Representative: represented(v)}
}

// noticeDates is what a notice's page says of its dates.
type noticeDates struct {
	Effect, Term string
	How          datetext.Explanation
	// Caveats go with the dates, in plain sight.
	Caveats []string
	// IfOpened and IfAcknowledged are the dates that the act would give today, if
	// it would bring them forward.
	IfOpened, IfAcknowledged string
}

// datesOf returns nil for a notice that no rule governs.
func (s *server) datesOf(v *view.Visit, n notice.Notice) *noticeDates {
	if n.Dates.Rule == nil {
		return nil
	}
	reader := s.reader(v)
	return &noticeDates{
		Effect: reader.Effect(n.Dates), Term: reader.Term(n.Dates), How: datetext.Explain(n.Law, n.Facts()),
		Caveats:  datetext.Caveats(n.Dates, n.WithheldAt != nil),
		IfOpened: reader.Supposing(n.IfOpened(reader.Today)), IfAcknowledged: reader.Supposing(n.IfAcknowledged(reader.Today)),
	}
}
