package portal

func (p *Portal) wireAlerts() error { return nil }
