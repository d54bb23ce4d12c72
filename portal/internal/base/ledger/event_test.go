package ledger

import (
	"maps"
	"slices"
	"testing"

	"github.com/gdi-portal/gdi-portal/webhook"
)

// The names are hashed into ledgers and matched by receivers, so none may change.
func TestTypesAreThePublishedNames(t *testing.T) {
	t.Parallel()
	published := map[string]string{
		"notification.available":    webhook.PortalNotificationAvailable,
		"notification.opened":       webhook.PortalNotificationOpened,
		"notification.acknowledged": webhook.PortalNotificationAcknowledged,
		"notification.withheld":     webhook.PortalNotificationWithheld,
		"notification.restored":     webhook.PortalNotificationRestored,
		"document.numbered":         webhook.PortalDocumentNumbered,
		"filing.signed_twice":       webhook.PortalFilingSignedTwice,
		"document.signed":           webhook.PortalDocumentSigned,
		"document.signature_failed": webhook.PortalDocumentSignatureFailed,
		"document.archived":         webhook.PortalDocumentArchived,
		"filing.signed":             webhook.PortalFilingSigned,
		"filing.resubmitted":        webhook.PortalFilingResubmitted,
		"filing.refused":            webhook.PortalFilingRefused,
		"filing.needs_attention":    webhook.PortalFilingNeedsAttention,
		"filing.resolved":           webhook.PortalFilingResolved,
		"filing.proposed":           webhook.PortalFilingProposed,
		"notification.handed_over":  webhook.PortalNotificationHandedOver,
		"notification.term_set":     webhook.PortalNotificationTermSet,
		"filing.received":           webhook.PortalFilingReceived,
		"rule.recorded":             webhook.PortalRuleRecorded,
		"rule.withdrawn":            webhook.PortalRuleWithdrawn,
		"calendar.changed":          webhook.PortalCalendarChanged,
		"mailing.updated":           webhook.PortalMailingUpdated,
		"intake.gap":                webhook.PortalIntakeGap,
		"endpoint.paused":           webhook.PortalEndpointPaused,
		"endpoint.resumed":          webhook.PortalEndpointResumed,
		"ledger.recovered":          webhook.PortalLedgerRecovered,
	}
	for name, constant := range published {
		if constant != name {
			t.Errorf("package webhook has %q for %q", constant, name)
		}
	}
	if got, want := slices.Sorted(slices.Values(Types())), slices.Sorted(maps.Keys(published)); !slices.Equal(got, want) {
		t.Errorf("types %q, want %q", got, want)
	}
}
