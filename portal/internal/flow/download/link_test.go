package download

import (
	"encoding/base64"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// During an upgrade, links that an earlier release gave are still in use.
func TestALinkThatNamesNoTokenIsTheAPITokens(t *testing.T) {
	db := dbtest.Open(t, dbtest.SQLite(t))
	s := &Service{db: db, cfg: Config{Tokens: token.New(db, slog.New(slog.DiscardHandler), token.Config{})}}
	for viewer, onlooker := range map[string]bool{``: false, `"s":true,`: true} {
		encoded := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"c":"ana","n":"one",%s"x":%d}`, viewer, db.Now().Add(time.Hour).Unix()))
		by, target, err := s.Redeem(t.Context(), encoded+"."+s.sign(encoded))
		if err != nil || by.ID != actor.APITokenID || by.Onlooker() != onlooker || target != (Target{Citizen: "ana", NoticeID: "one"}) {
			t.Errorf("with %q: %+v, %+v, %v", viewer, by, target, err)
		}
	}
}
