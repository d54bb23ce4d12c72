package api

func (s *Services) eventRoutes(group) {}
