package api

import (
	"context"
	"time"
)

type signInOptions struct {
	Next string `json:"next,omitempty" nullable:"true" doc:"The page of this portal to go on to, such as the next that PORTAL_LOGIN_URL was given. Default: the inbox."`
}

type signInLink struct {
	URL       string    `json:"url" doc:"Send the citizen's browser here. Whoever has it can sign in as them."`
	ExpiresAt time.Time `json:"expires_at"`
}

type newSignInLink struct {
	CitizenPath
	Body *signInOptions
}

func (s *Server) signInRoutes(api group) {
	route(api, "create-sign-in-link", "POST /citizens/{c}/sign-in-link", "Make a link that signs a citizen in to the pages, once, within 10 minutes",
		func(ctx context.Context, in *newSignInLink) (signInLink, error) {
			var options signInOptions
			if in.Body != nil {
				options = *in.Body
			}
			link, err := s.Sessions.NewLink(ctx, actorOf(ctx), in.C, options.Next)
			return signInLink(link), err
		})
}
