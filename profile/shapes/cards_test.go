package shapes

import "testing"

func TestIsCardNumber(t *testing.T) {
	for text, want := range map[string]bool{
		"4111111111111111": true, "5555 5555 5555 4444": true, "378282246310005": true,
		"4111111111111112": false, "0000000000000000": false, "42": false, "4111111111111111x": false,
	} {
		if IsCardNumber([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
