package release

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal"
)

func TestTheDeskFindsTheCitizensOfARelease(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, _ Story, _ fs.FS) {
		settings := map[string]string{"PORTAL_DATA_DIR": s.config.DataDir, "DATABASE_URL": s.config.DatabaseURL}
		var secret strings.Builder
		must(t, portal.CreateToken(t.Context(), func(name string) string { return settings[name] }, "desk", []string{"admin"}, nil, &secret))
		type person struct {
			FullName string `json:"full_name"`
		}
		for query, want := range map[string]string{"ficticia+ines": "Inés Ficticia", "30.000.001": "Ramón Inventado"} {
			found := API[struct{ Items []person }](s, "GET", "/admin/citizens?q="+query, "", "Authorization", "Bearer "+strings.TrimSpace(secret.String()))
			equal(t, query, found.Items, []person{{want}})
		}
	})
}
