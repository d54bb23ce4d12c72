package portal

// consoleToken is the token that signs in to the console, if any does.
func (c Config) consoleToken() string {
	if c.NoTokenSignIn {
		return ""
	}
	return c.AdminToken
}
