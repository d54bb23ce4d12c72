package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

// public serves anyone, if there is a console: that takes an admin token, or staff.
func (s *server) public(h func(*view.Visit) error) http.HandlerFunc {
	return s.pages.Handle(func(v *view.Visit) error {
		if !s.HasAdminToken {
			if anyStaff, err := s.Staff.Any(v.R.Context()); err != nil {
				return err
			} else if !anyStaff {
				v.Frame = view.Frame{Home: "/"}
				return fault.ErrNotFound
			}
		}
		return h(v)
	})
}

// private serves whoever has signed in, and has anyone else sign in first.
func (s *server) private(h func(*view.Visit) error) http.HandlerFunc {
	return s.public(func(v *view.Visit) (err error) {
		switch v.Actor, err = s.actorOf(v.R.Context(), s.session.Read(v.R)); {
		case err == nil:
			v.Frame.Nav, v.Frame.Who, v.Frame.SignOut = sectionsFor(v.Actor), v.Actor.Name, signOutPath
			if v.Actor.Kind == actor.KindToken {
				v.Frame.Who = "Token de administración"
			}
			if !mayEnter(v.Actor, chi.RouteContext(v.R.Context()).RoutePattern()) {
				return actor.ErrForbidden
			}
			return h(v)
		case !errors.Is(err, session.ErrNoSession):
			return err
		case v.R.Method == http.MethodPost:
			return s.showSignIn(v, http.StatusUnauthorized, "Tu sesión terminó y no se hizo ningún cambio. Ingresá y repetí el último paso.")
		}
		s.Site.Redirect(v.W, signInPath+"?next="+url.QueryEscape(s.Site.Href(v.R.URL.RequestURI())))
		return nil
	})
}

// mayEnter keeps a role out of the sections that it has no tab for, before any
// input is read. What it may do inside one is for the records and flows to say.
func mayEnter(by actor.Actor, pattern string) bool {
	if pattern == homePath {
		return true // it leads each role to its first section
	}
	// Backward, since every path is under that of the first section.
	for _, section := range slices.Backward(sections) {
		if strings.HasPrefix(pattern+"/", section.path+"/") {
			return by.Can(section.needs)
		}
	}
	return false
}

// actorOf returns whose session a cookie is, or session.ErrNoSession.
func (s *server) actorOf(ctx context.Context, cookie string) (actor.Actor, error) {
	if member, err := s.Staff.Actor(ctx, cookie); !errors.Is(err, staff.ErrNoSession) {
		return member, err
	}
	if err := s.Sessions.Operator(ctx, cookie); err != nil {
		return actor.Actor{}, err
	}
	return actor.AdminToken(), nil
}

// home leads each to their first section. The status has no path but this one.
func (s *server) home(v *view.Visit) error {
	if nav := v.Frame.Nav; len(nav) > 0 && nav[0].Path != homePath {
		path, err := s.firstPage(v)
		if err == nil {
			s.Site.Redirect(v.W, path)
		}
		return err
	}
	return s.health(v)
}
