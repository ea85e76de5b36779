package shapes

const (
	minCardDigits, maxCardDigits = 13, 19
	// MinCardPercent lies far above the tenth of other long numbers that pass the check digit by chance.
	MinCardPercent = 60
)

// IsCardNumber checks the issuer's first digit, the length and the Luhn check digit.
func IsCardNumber(text []byte) bool {
	if len(text) < minCardDigits || text[0] < '2' || text[0] > '6' {
		return false
	}
	digits, sum := 0, 0
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == ' ' || c == '-':
		case c < '0' || c > '9':
			return false
		default:
			digit := int(c-'0') << (digits % 2)
			sum += digit/10 + digit%10
			digits++
		}
	}
	return digits >= minCardDigits && digits <= maxCardDigits && sum%10 == 0
}
