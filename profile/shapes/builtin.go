package shapes

import (
	"bytes"
	"math"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
)

// The shapes that the cautious defaults act on.
const (
	Phone = "phone"
	IBAN  = "iban"
)

// minUnnamedCodes is how many short codes it takes to tell their list without help from the column's name.
const minUnnamedCodes = 8

var builtIn = []rule{
	{name: "email", fits: form("@", 6, 254, `[\pL\pN._%+'=&/-]+@[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}`)},
	{name: "url", fits: form(".:", 8, math.MaxInt, `((https?|ftps?)://[^\s/]|www\.[^\s.]+\.)\S+`)},
	{name: "uuid", fits: form("-", 36, 38, `\{?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?`)},
	{name: "mac_address", fits: form(":-", 17, 17, `[0-9a-f]{2}((:[0-9a-f]{2}){5}|(-[0-9a-f]{2}){5})`)},
	{name: IBAN, fits: IsIBAN},
	{name: "ip_address", fits: isIPAddress, unless: strings.Fields("version release build section")},
	{name: Phone, fits: form("+(-. ", 9, 32, `(\+[1-9]([ ().-]{0,2}\d){7,14}|(1[ .-])?(\(\d{2,4}\) ?\d{3,4}[ .-]?|[2-9]\d\d[ .-]\d{3}[ .-])\d{4})`+extension)},
	{
		name: Phone, fits: form("", 7, 32, `\+?\(?\d([ ()./-]{0,3}\d){6,14}`+extension), numbers: true,
		named: strings.Fields("phone fax msisdn phonenumber mobilenumber cellphone homephone workphone mobilephone"), unless: keyWords,
	},
	{name: "country_code", fits: isCountry, minValues: minUnnamedCodes, unless: strings.Fields("state province language locale")},
	{name: "country_code", fits: isCountry, named: strings.Fields("country countrycode nation nationality citizenship")},
	{name: "currency_code", fits: isCurrency, minValues: minUnnamedCodes / 2},
	{name: "currency_code", fits: isCurrency, named: strings.Fields("currency currencycode ccy curr cur")},
	{name: "coordinates", fits: isCoordinates},
	{name: "latitude", fits: within(90), numbers: true, named: []string{"latitude"}, unless: keyWords},
	{name: "longitude", fits: within(180), numbers: true, named: []string{"longitude"}, unless: keyWords},
	// British, Canadian and ZIP+4 codes are like nothing else.
	{name: "postcode", fits: form(" -", 6, 10, `[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] \d[a-z]\d|\d{5}-\d{4}`), minValues: minUnnamedCodes},
	{
		name: "postcode", fits: form("0123456789", 3, 10, `[a-z\d]+([ -][a-z\d]+)?`), numbers: true,
		named: strings.Fields("zip zipcode postcode postalcode plz pincode"), unless: keyWords,
	},
}

const extension = `( ?(x|ext\.?) ?\d+)?`

// keyWords make a column a key or a measure of the thing that it names.
var keyWords = strings.Fields("id key count total size")

// form matches whole values. Their length and a mark that they must hold spare most of them the expression.
func form(marks string, shortest, longest int, pattern string) func([]byte) bool {
	whole := regexp.MustCompile(`^(?:` + pattern + `)$`)
	return func(value []byte) bool {
		return len(value) >= shortest && len(value) <= longest && (marks == "" || bytes.ContainsAny(value, marks)) && whole.Match(value)
	}
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// IsIBAN checks the length and the remainder that ISO 13616 asks for.
func IsIBAN(value []byte) bool {
	const shortest, longest, head = 15, 34, 4
	if len(value) < shortest || !isLetter(value[0]) || !isLetter(value[1]) || !isDigit(value[2]) || !isDigit(value[3]) {
		return false
	}
	length, remainder := 0, 0
	for i := range value {
		switch c := value[(i+head)%len(value)]; {
		case c == ' ':
			continue
		case isDigit(c):
			remainder = (remainder*10 + int(c-'0')) % 97
		case isLetter(c):
			remainder = (remainder*100 + int(c-'a') + 10) % 97
		default:
			return false
		}
		length++
	}
	return length >= shortest && length <= longest && remainder == 1
}

func isIPAddress(value []byte) bool {
	if bytes.Count(value, []byte(".")) != 3 && bytes.Count(value, []byte(":")) < 2 {
		return false
	}
	address, _, _ := bytes.Cut(value, []byte("/"))
	_, err := netip.ParseAddr(string(address))
	return err == nil
}

func isCountry(value []byte) bool {
	if len(value) < 2 || len(value) > 3 || !isLetter(value[0]) {
		return false
	}
	region, err := language.ParseRegion(string(value))
	return err == nil && region.IsCountry()
}

func isCurrency(value []byte) bool {
	if len(value) != 3 {
		return false
	}
	_, err := currency.ParseISO(string(value))
	return err == nil
}

func within(degrees float64) func([]byte) bool {
	return func(value []byte) bool {
		number, err := strconv.ParseFloat(string(value), 64)
		return err == nil && math.Abs(number) <= degrees
	}
}

var isPair = form(".", 11, 64, `(point ?)?[(\[]?[+-]?\d{1,3}\.\d{2,}(, ?| )[+-]?\d{1,3}\.\d{2,}[)\]]?`)

// isCoordinates takes latitude and longitude in either order, since both are in use.
func isCoordinates(value []byte) bool {
	if !isPair(value) {
		return false
	}
	parts := bytes.FieldsFunc(bytes.Trim(value, "point ()[]"), func(r rune) bool { return r == ',' || r == ' ' })
	latitude, longitude := within(90), within(180)
	return latitude(parts[0]) && longitude(parts[1]) || longitude(parts[0]) && latitude(parts[1])
}
