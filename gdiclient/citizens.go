package gdiclient

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// CitizenState is what GDI calls a citizen's estado.
type CitizenState string

// The states of a citizen. The portal, not GDI, decides who is validated.
const (
	CitizenPending   CitizenState = "pendiente" // may read
	CitizenValidated CitizenState = "validado"  // may also file
	CitizenBlocked   CitizenState = "bloqueado" // may do neither
)

// Citizen is a person as GDI knows them.
type Citizen struct {
	ID          string       `json:"id"`
	FullName    string       `json:"full_name"`
	CountryID   string       `json:"country_id"`
	State       CitizenState `json:"estado"`
	CreatedVia  string       `json:"created_via"`
	ValidatedAt time.Time    `json:"validated_at,omitzero"`
	CreatedAt   time.Time    `json:"created_at,omitzero"`
	UpdatedAt   time.Time    `json:"updated_at,omitzero"`
}

func (c Citizen) complete() bool { return c.ID != "" }

// UnmarshalJSON accepts each of GDI's ways of writing a time.
func (c *Citizen) UnmarshalJSON(data []byte) error {
	type plain Citizen
	return json.Unmarshal(data, &struct {
		*plain
		ValidatedAt *looseTime `json:"validated_at"`
		CreatedAt   *looseTime `json:"created_at"`
		UpdatedAt   *looseTime `json:"updated_at"`
	}{(*plain)(c), loose(&c.ValidatedAt), loose(&c.CreatedAt), loose(&c.UpdatedAt)})
}

// CitizenRequest is the input of [Client.UpsertCitizen].
type CitizenRequest struct {
	// FullName should be at most 100 characters: a longer one registers but cannot sign.
	FullName string `json:"full_name"`
	// CountryID is GDI's key for the citizen, taken as it is: a CUIL with
	// dashes and the same one without are two people.
	CountryID string `json:"country_id"`
	// State is [CitizenPending] if empty, even for a citizen who exists.
	State CitizenState `json:"estado,omitempty"`
}

// UpsertCitizen registers a citizen, or overwrites the name and the state of
// the one with that country ID. Sent blindly, it demotes a validated citizen and
// unblocks a blocked one: ask [Client.Citizen] first. GDI allows 5 a minute.
func (c *Client) UpsertCitizen(ctx context.Context, citizen CitizenRequest) (Citizen, error) {
	return do[Citizen](ctx, c, request{
		op: "UpsertCitizen", method: http.MethodPost, path: []string{"citizens"},
		payload: citizen, private: []string{citizen.CountryID, citizen.FullName},
	})
}

// Citizen returns the citizen with the given UUID or country ID, of whatever
// form. GDI allows 10 a minute, and counts them against [Client.UpsertCitizen].
func (c *Client) Citizen(ctx context.Context, id string) (Citizen, error) {
	return do[Citizen](ctx, c, request{
		op: "Citizen", method: http.MethodGet, path: []string{"citizens", id}, private: []string{id},
	})
}

// SetCitizenState changes the state of the citizen with the given UUID or country ID.
func (c *Client) SetCitizenState(ctx context.Context, id string, state CitizenState) (Citizen, error) {
	return do[Citizen](ctx, c, request{
		op: "SetCitizenState", method: http.MethodPatch, path: []string{"citizens", id},
		payload: map[string]CitizenState{"estado": state}, private: []string{id},
	})
}
