package procedure

import "context"

// Titles returns, by slug, the title with which each procedure was last
// published, even if it has since been deleted. It is for other packages, and takes no actor.
func (s *Service) Titles(ctx context.Context) (map[string]string, error) {
	versions, err := s.selectVersions(ctx, `id IN (SELECT max(id) FROM procedure_versions GROUP BY slug)`)
	titles := make(map[string]string, len(versions))
	for _, v := range versions {
		titles[v.Slug] = v.Title
	}
	return titles, err
}
