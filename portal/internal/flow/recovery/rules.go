package recovery

import (
	"context"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// mergeNotice keeps the first arrival, and the first of each act with its author.
var mergeNotice = keepLive.
	earliest("available_at", "callback_id", "case_number", "case_reference", "official_number", "document_name").
	earliest("opened_at", author("opened")...).
	earliest("acknowledged_at", author("acknowledged")...).
	earliest("handed_over_at", append(author("handed_over"), "hand_over_note")...).
	earliest("effect_reminded_at").
	earliest("term_reminded_at").
	but(unlessOwn(ledger.NoticeTermSet), "term_days").
	but(unlessOwn(ledger.NoticeWithheld, ledger.NoticeRestored), "withheld_at", "refusal", "recheck_at").
	but(furthest("alert_status", "pending", "none", "failed", "sent").unlessMailing(), "alert_status")

func author(act string) []string {
	return []string{act + "_by_kind", act + "_by_id", act + "_by_name", act + "_by_via"}
}

// unlessMailing is r, unless the other had begun to mail a notice that nobody has here.
func (r rule) unlessMailing() rule {
	return func(p pair) row {
		if p.live.text("alert_status") == "none" {
			return p.other
		}
		return r(p)
	}
}

// mergeCallback keeps for good one that is behind a notice in either database.
func mergeCallback(p pair) row {
	if p.live["brought_notices"] != p.other["brought_notices"] {
		return p.pick(p.live["brought_notices"] == true)
	}
	return furthest("status", "pending", "invalid", "dismissed", "ignored", "duplicate", "applied")(p)
}

// adaptCitizen leaves the search's index as it is here, to be brought up to date in the background.
func adaptCitizen(p pair) {
	p.other["search_words"], p.other["indexed"] = p.live.text("search_words"), p.live["indexed"] == true
}

// mergeCitizen weighs the address, the name with the estado, and the country ID each by itself.
func mergeCitizen(p pair) row {
	identifiedHere := p.live["gdi_id"] != nil && p.other["gdi_id"] == nil
	// An identity provider's address comes with no act on record.
	offeredHere := p.other.text("email") == "" && p.other["email_removed"] == false
	merged := p.pick(identifiedHere || p.own.any(field("full_name"), field("estado"))).
		with(p.pick(identifiedHere || lostKeyOf(p.live, p.other) && !lostKeyOf(p.other, p.live)), "gdi_id", "country_id", "country_key", "lost_keys").
		with(p.pick(offeredHere || p.own.any(field("email"), string(actor.EraseCitizen))), "email", "email_removed")
	if merged.text("estado") == "" {
		merged["estado"] = p.live["estado"]
	}
	if slices.ContainsFunc([]string{"full_name", "want_name", "country_id", "country_key"}, func(c string) bool { return merged[c] != p.live[c] }) {
		merged["indexed"] = false
	}
	return merged
}

// lostKeyOf reports whether a citizen has had, and lost, the country ID of another row.
func lostKeyOf(r, other row) bool {
	key := other.text("country_key")
	return key != "" && key != r.text("country_key") && slices.Contains(strings.Split(r.text("lost_keys"), "\n"), key)
}

// mergeDraft never lets a draft that either database sent be sent again.
var mergeDraft = unlessOwn(touched).filled("filing_id")

// keyInUse keeps the key of receipts' codes, unless no receipt can have been printed with it.
func keyInUse(p pair) row { return p.pick(!p.blank) }

var credentials = []string{"password_hash", "totp_secret", "totp_step", "invitation_hash", "invitation_expires_at"}

// mergeMember gives nobody access that either database took away, unless they
// have been invited or enabled here since.
func mergeMember(p pair) row {
	invited := p.own.any(string(actor.InviteStaff))
	sameFactor := p.live["totp_secret"] == p.other["totp_secret"]
	// Accepting an invitation counts only if the other had neither replaced it nor seen it accepted.
	enrolled := p.own.any(string(actor.EnrolStaff)) && sameFactor && p.other.text("password_hash") == ""
	merged := takeOther.latest("last_sign_in_at").
		but(unlessOwn(field("email")), "email").
		but(unlessOwn(field("name")), "name").
		but(unlessOwn(field("disabled"), string(actor.InviteStaff)), "disabled_at")(p).
		with(p.pick(invited || enrolled), credentials...)
	if sameFactor {
		merged["totp_step"] = max(p.live.number("totp_step"), p.other.number("totp_step"))
	}
	if merged["disabled_at"] != nil {
		merged["invitation_hash"], merged["invitation_expires_at"] = nil, nil
	}
	if p.own.any(field("roles")) {
		// The change was made to roles that were out of date.
		theirs := strings.Split(p.other.text("roles"), ",")
		merged["roles"] = strings.Join(slices.DeleteFunc(strings.Split(p.live.text("roles"), ","), func(role string) bool { return !slices.Contains(theirs, role) }), ",")
	}
	return merged
}

// endStaffSessions signs out whoever came in with access that has now been taken away.
func endStaffSessions(ctx context.Context, tx *store.Tx, member row, columns []string) error {
	if !slices.ContainsFunc(columns, func(c string) bool { return c == "disabled_at" || c == "password_hash" || c == "totp_secret" }) {
		return nil
	}
	for _, table := range []string{"staff_sessions", "staff_browsers"} {
		if _, err := tx.Exec(ctx, `DELETE FROM `+table+` WHERE staff_id = $1`, member["id"]); err != nil {
			return err
		}
	}
	return nil
}

// adaptEndpoint moves the other's place back to where the ledgers part, since later numbers mean other events here.
func adaptEndpoint(p pair) {
	p.other["seq"] = max(p.live.number("seq"), min(p.other.number("seq"), p.common))
}

var mergeEndpoint = takeOther.
	but(unlessOwn(field("url")), "url").
	but(unlessOwn(field("event_types")), "event_types").
	but(unlessOwn(string(actor.RotateEndpoint)), "secret", "previous_secret", "previous_expires_at").
	but(func(p pair) row {
		return p.pick(p.own.any(ledger.EndpointPaused, ledger.EndpointResumed) || p.live.time("last_success_at").After(p.other.time("last_success_at")))
	}, "failures", "failing_since", "last_success_at", "paused_at").
	earliest("deleted_at")

// mergeDelivery sends nothing again that either database delivered.
func mergeDelivery(p pair) row {
	return p.pick(p.live.text("status") == "delivered" && p.other.text("status") != "delivered")
}
