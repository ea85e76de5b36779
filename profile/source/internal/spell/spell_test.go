package spell

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	same := func(got []byte, want string) {
		t.Helper()
		if string(got) != ">"+want {
			t.Fatalf("got %s, want >%s", got, want)
		}
	}
	for range 20_000 {
		n, scale := int64(random.Uint64())>>random.IntN(64), random.IntN(25)
		f := float64(n) / math.Pow10(scale%5)
		same(Float([]byte(">"), f, 64), strconv.FormatFloat(f, 'f', -1, 64))

		power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
		same(Decimal([]byte(">"), n, scale), new(big.Rat).SetFrac(big.NewInt(n), power).FloatString(scale))
		high := n >> random.IntN(128)
		wide := new(big.Int).Add(new(big.Int).Lsh(big.NewInt(high), 64), new(big.Int).SetUint64(uint64(n)))
		raw := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(high)), uint64(n))
		same(WideDecimal([]byte(">"), raw, scale), new(big.Rat).SetFrac(wide, power).FloatString(scale))

		same(Timestamp([]byte(">"), n, time.Microsecond), time.UnixMicro(n).UTC().Format("2006-01-02 15:04:05.999999999"))
	}
}

func TestFloat16(t *testing.T) {
	for half, want := range map[uint16]string{0: "0", 0x3e00: "1.5", 0xc000: "-2", 0x7bff: "65504", 0xfc00: "-Infinity", 0x7e00: "NaN", 1: "5.9604645e-08"} {
		if got := Float16(nil, half); string(got) != want {
			t.Errorf("%#x is %s, want %s", half, got, want)
		}
	}
}
