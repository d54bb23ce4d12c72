package gditest

import "cmp"

// SetAPIKey deactivates the API key and accepts this one instead
// ([DefaultAPIKey] if empty). The old key is then a 401, and the callbacks not
// yet delivered are lost. Idempotency keys belong to one API key, so a request
// repeated under the new one signs again. The webhook's URL and secret stay.
func (s *Simulator) SetAPIKey(key string) {
	s.lock()
	defer s.mu.Unlock()
	if key = cmp.Or(key, DefaultAPIKey); key != s.apiKey {
		s.apiKey = key
		s.losePending()
	}
}

// SetOldGDI changes [Config.OldGDI], as an upgrade of the server does.
func (s *Simulator) SetOldGDI(old bool) {
	s.lock()
	defer s.mu.Unlock()
	s.old = old
}
