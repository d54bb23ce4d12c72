package release

import (
	"io/fs"
	"net/http"
	"testing"
)

func TestTheSessionsAndLinksOfAReleaseStillSignIn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *Site, story Story, _ fs.FS) {
		notice := "/notificaciones/" + story.Notices["untouched"]
		equal(t, "the citizen's session", s.Request("GET", notice, "").Status, http.StatusOK)
		equal(t, "the operator's session", s.Request("GET", "/admin", "").Status, http.StatusOK)

		s.cookies = ""
		equal(t, "the link's page", s.Request("GET", story.SignInLink, "").Status, http.StatusOK)
		pressed := s.Request("POST", story.SignInLink, "")
		equal(t, "the link, used again", s.Request("POST", story.SignInLink, "").Status, http.StatusGone)
		for _, c := range (&http.Response{Header: pressed.Header}).Cookies() {
			s.cookies += c.Name + "=" + c.Value + "; "
		}
		equal(t, "the link's citizen, at their inbox", s.Request("GET", "/notificaciones", "").Status, http.StatusOK)
		equal(t, "at somebody else's notice", s.Request("GET", notice, "").Status, http.StatusNotFound)
	})
}
