package profile

import (
	"math/rand/v2"
	"testing"
)

func TestAChangeOfTheThresholdRaisesTheAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, share := range []float64{0.01, 0.1, 0.5, 0.99} {
		for _, rows := range []int{180, 360, 2000} {
			alarm := alarmCount(rows, share)
			if alarm == 0 && float64(rows)*share > 14 {
				t.Errorf("%d rows cannot rule out a share of %v", rows, share)
			}
			for range 1000 {
				changed := 0
				for range rows {
					if random.Float64() < share {
						changed++
					}
				}
				if changed < alarm {
					t.Fatalf("%d of %d rows changed at a share of %v, and the alarm is at %d", changed, rows, share, alarm)
				}
			}
		}
	}
}

func TestAlarmCounts(t *testing.T) {
	for rows, want := range map[int]int{0: 0, 131: 0, 132: 1, 180: 2, 360: 12, 1800: 90, MaxSampleRows: 2500} {
		if got := alarmCount(rows, 0.1); got != want {
			t.Errorf("%d rows: got %d, want %d", rows, got, want)
		}
	}
}
