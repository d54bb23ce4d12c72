package status

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryConcernHasAnAlertOfItsSeverity(t *testing.T) {
	rules, err := os.ReadFile("../../../../deploy/alerts.yml")
	if err != nil {
		t.Fatal(err)
	}
	got, want := map[Code]Severity{}, map[Code]Severity{}
	for _, rule := range regexp.MustCompile(`(?s)gdi_portal_concern\{code="(\w+)"\}.*?severity: (\w+)`).FindAllStringSubmatch(string(rules), -1) {
		got[Code(rule[1])] = Severity(rule[2])
	}
	for _, kind := range Kinds() {
		want[kind.Code] = kind.Severity
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("alerts.yml (-want +got):\n%s", diff)
	}
}
