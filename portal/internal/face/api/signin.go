package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

type signInOptions struct {
	Next string `json:"next,omitempty" nullable:"true" doc:"The page of this portal to go on to, such as the next that PORTAL_LOGIN_URL was given. Default: the inbox."`
}

type newSignInLink struct {
	CitizenPath
	Body *signInOptions
}

func (s *Server) signInRoutes(api group) {
	route(api, "create-sign-in-link", "POST /citizens/{c}/sign-in-link", "Make a link that signs a citizen in to the pages, once, within 10 minutes",
		func(ctx context.Context, in *newSignInLink) (session.Link, error) {
			var options signInOptions
			if in.Body != nil {
				options = *in.Body
			}
			return s.Sessions.NewLink(ctx, in.C, options.Next)
		})
}
