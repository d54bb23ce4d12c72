package blob

import (
	"errors"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// CheckURL reports what is wrong with the form of a URL for [Open], without
// using the network. An empty one is right. The error quotes none of it.
func CheckURL(rawURL string) error {
	if strings.TrimSpace(rawURL) == "" {
		return nil
	}
	_, err := parseS3URL(rawURL)
	return err
}

type s3Location struct {
	host           string
	secure         bool
	region         string
	bucket, prefix string
	key, secret    string
}

func parseS3URL(rawURL string) (s3Location, error) {
	loc := s3Location{host: "s3.amazonaws.com", secure: true}
	u, err := url.Parse(strings.TrimSpace(rawURL))
	// An @ past the host is the end of a secret that a slash cut short.
	if err != nil || u.Scheme != "s3" || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return loc, errors.New("the URL must look like s3://[key:secret@]bucket[/prefix], with any / ? # or % in the secret percent-encoded")
	}
	loc.bucket, loc.prefix = u.Host, strings.Trim(u.Path, "/")
	if s3utils.CheckValidBucketNameStrict(loc.bucket) != nil {
		return loc, errors.New("the URL's bucket is not a valid name; a server's address goes in ?endpoint=")
	}
	if loc.prefix != "" {
		loc.prefix += "/"
	}
	if u.User != nil {
		loc.key = u.User.Username()
		loc.secret, _ = u.User.Password()
		if loc.key == "" || loc.secret == "" {
			return loc, errors.New("the URL must have both key and secret, or neither")
		}
	}

	query, err := url.ParseQuery(u.RawQuery)
	endpoint := query.Get("endpoint")
	loc.region = query.Get("region")
	query.Del("endpoint")
	query.Del("region")
	if err != nil || len(query) > 0 {
		return loc, errors.New("the URL's only options are endpoint and region")
	}
	if endpoint != "" {
		e, err := url.Parse(strings.TrimRight(endpoint, "/"))
		if err != nil || e.Hostname() == "" || e.User != nil || e.Path != "" || e.Scheme != "http" && e.Scheme != "https" {
			return loc, errors.New("the URL's endpoint must look like https://host[:port]")
		}
		loc.host, loc.secure = e.Host, e.Scheme == "https"
	}
	return loc, nil
}
