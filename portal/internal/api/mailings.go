package api

func (s *Services) mailingRoutes(group) {}
