package s3

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/minio/minio-go/v7"

	"aurum/profile/source/files"
	"aurum/profile/source/internal/objects"
)

func (b *bucket) Explain(err error) error {
	if failure, ok := errors.AsType[credentialsError](err); ok {
		return failure
	}
	if answer, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return b.explainAnswer(answer)
	}
	return nil
}

func (b *bucket) explainAnswer(answer minio.ErrorResponse) error {
	switch answer.Code {
	case "NoSuchBucket":
		return fmt.Errorf("%s has no bucket %q; check its name and the endpoint", b.endpoint, b.name)
	case "NoSuchKey":
		return objects.ErrNoObject
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken":
		b.credentials.Expire() // a shared file may hold new ones by the next try
		return fmt.Errorf("the credentials were refused (%s); check the access key, its secret and any session token", answer.Code)
	case "RequestTimeTooSkewed":
		return errors.New("the server refuses this machine's clock; set it right")
	case "InvalidObjectState":
		return errors.New("the object is in archive storage; restore it, or exclude it")
	case "PermanentRedirect", "AuthorizationHeaderMalformed", "InvalidRegion", "IllegalLocationConstraintException":
		if !objects.PlainWord.MatchString(answer.Region) {
			answer.Region = "REGION"
		}
		return fmt.Errorf("the bucket is in another region; add ?region=%s to the URL", answer.Region)
	}
	switch {
	case answer.StatusCode == http.StatusPreconditionFailed:
		return files.ErrChanged
	case answer.StatusCode == http.StatusForbidden && b.anonymous:
		return fmt.Errorf("%w without credentials; drop anonymous from the URL", objects.ErrDenied)
	case answer.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%w; check the credentials, and grant them s3:ListBucket and s3:GetObject", objects.ErrDenied)
	case !objects.PlainWord.MatchString(answer.Code):
		answer.Code = http.StatusText(answer.StatusCode)
	}
	return fmt.Errorf("%s answered %d %s; check that it is an S3 endpoint and in good health", b.endpoint, answer.StatusCode, answer.Code)
}
