package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/minio/minio-go/v7"

	"aurum/profile/source/files"
)

var (
	errDenied   = errors.New("access is denied")
	errNoObject = errors.New("there is no such object")
	// plainWord is what may be repeated of a server's answer. Its message may quote the request's key and token.
	plainWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,39}$`)
)

// explain says what went wrong and how to mend it. The context is the caller's, not the request's.
func (s *store) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[credentialsError](err); ok {
		return failure
	}
	if answer, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return s.explainAnswer(answer)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s did not answer in time; check the endpoint and the network", s.endpoint)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	// Not wrapped: a connection's EOF must not pass for the end of a file.
	return fmt.Errorf("cannot read from %s: %s; check the endpoint, and whether it is http or https", s.endpoint, err.Error())
}

func (s *store) explainAnswer(answer minio.ErrorResponse) error {
	switch answer.Code {
	case "NoSuchBucket":
		return fmt.Errorf("%s has no bucket %q; check its name and the endpoint", s.endpoint, s.bucket)
	case "NoSuchKey":
		return errNoObject
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken":
		s.credentials.Expire() // a shared file may hold new ones by the next try
		return fmt.Errorf("the credentials were refused (%s); check the access key, its secret and any session token", answer.Code)
	case "RequestTimeTooSkewed":
		return errors.New("the server refuses this machine's clock; set it right")
	case "InvalidObjectState":
		return errors.New("the object is in archive storage; restore it, or exclude it")
	case "PermanentRedirect", "AuthorizationHeaderMalformed", "InvalidRegion", "IllegalLocationConstraintException":
		if !plainWord.MatchString(answer.Region) {
			answer.Region = "REGION"
		}
		return fmt.Errorf("the bucket is in another region; add ?region=%s to the URL", answer.Region)
	}
	switch {
	case answer.StatusCode == http.StatusPreconditionFailed:
		return files.ErrChanged
	case answer.StatusCode == http.StatusForbidden && s.anonymous:
		return fmt.Errorf("%w without credentials; drop anonymous from the URL", errDenied)
	case answer.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%w; check the credentials, and grant them s3:ListBucket and s3:GetObject", errDenied)
	case !plainWord.MatchString(answer.Code):
		answer.Code = http.StatusText(answer.StatusCode)
	}
	return fmt.Errorf("%s answered %d %s; check that it is an S3 endpoint and in good health", s.endpoint, answer.StatusCode, answer.Code)
}
