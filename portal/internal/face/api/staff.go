package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

type staffMember struct {
	ID                  string       `json:"id"`
	Email               string       `json:"email"`
	Name                string       `json:"name"`
	Roles               []actor.Role `json:"roles" nullable:"false"`
	Disabled            bool         `json:"disabled"`
	Enrolled            bool         `json:"enrolled" doc:"Whether they have accepted their last invitation."`
	CreatedAt           time.Time    `json:"created_at"`
	LastSignInAt        *time.Time   `json:"last_sign_in_at"`
	InvitationExpiresAt *time.Time   `json:"invitation_expires_at" doc:"Null unless an invitation is waiting to be accepted."`
	InvitationURL       string       `json:"invitation_url,omitempty" doc:"Good once, and shown only when it is made. The portal does not send it."`
}

func staffMemberOf(m staff.Member) staffMember {
	return staffMember{
		ID: m.ID, Email: m.Email, Name: m.Name, Roles: m.Roles, Disabled: m.Disabled, Enrolled: m.Enrolled,
		CreatedAt: m.CreatedAt, LastSignInAt: m.LastSignInAt, InvitationExpiresAt: m.InvitationExpiresAt,
	}
}

func invitedOf(in staff.Invitation) staffMember {
	invited := staffMemberOf(in.Member)
	invited.InvitationURL = in.URL
	return invited
}

type newStaffMember struct {
	Email string   `json:"email" doc:"What they sign in with."`
	Name  string   `json:"name"`
	Roles []string `json:"roles" doc:"Any of desk, legal, operator and admin."`
}

type staffPatch struct {
	ID   string `path:"id"`
	Body struct {
		Email    *string   `json:"email,omitempty"`
		Name     *string   `json:"name,omitempty"`
		Roles    *[]string `json:"roles,omitempty" doc:"They hold from the member's next request."`
		Disabled *bool     `json:"disabled,omitempty" doc:"True ends the member's sessions and invitation at once."`
	}
}

func (s *Server) staffRoutes(admin group) {
	route(admin, "invite-staff", "POST /staff", "Add a member of staff, and get their invitation",
		func(ctx context.Context, in *struct{ Body newStaffMember }) (staffMember, error) {
			invitation, err := s.Staff.Invite(ctx, actorOf(ctx), staff.Request(in.Body))
			return invitedOf(invitation), err
		}, withStatus(http.StatusCreated))
	route(admin, "list-staff", "GET /staff", "List the staff, the disabled included",
		func(ctx context.Context, in *page.Request) (page.List[staffMember], error) {
			list, err := s.Staff.List(ctx, actorOf(ctx), *in)
			return listOf(list, staffMemberOf), err
		})
	route(admin, "get-staff", "GET /staff/{id}", "Get a member of staff",
		func(ctx context.Context, in *idPath) (staffMember, error) {
			m, err := s.Staff.Get(ctx, actorOf(ctx), in.ID)
			return staffMemberOf(m), err
		})
	route(admin, "update-staff", "PATCH /staff/{id}", "Change or disable a member of staff; what is left out is left alone",
		func(ctx context.Context, in *staffPatch) (staffMember, error) {
			m, err := s.Staff.Update(ctx, actorOf(ctx), in.ID, staff.Change(in.Body))
			return staffMemberOf(m), err
		})
	route(admin, "reinvite-staff", "POST /staff/{id}/invitation", "Get a new invitation; the member's password, second factor and sessions end",
		func(ctx context.Context, in *idPath) (staffMember, error) {
			invitation, err := s.Staff.Reinvite(ctx, actorOf(ctx), in.ID)
			return invitedOf(invitation), err
		}, withStatus(http.StatusCreated))
}
