package api

func (s *Services) endpointRoutes(group) {}
