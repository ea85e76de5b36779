package sketch

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/shapes"
	"aurum/profile/source"
	"aurum/profile/values"
)

// sign profiles one column, from concurrent batches of so many rows.
func sign(t *testing.T, cells []string, batchRows int, memory int64) catalog.Column {
	t.Helper()
	space := hashset.NewSpace(hashset.NewBudget(memory), t.TempDir())
	defer space.Close()
	table := NewTable(values.DefaultKey(), space)
	var work sync.WaitGroup
	for chunk := range slices.Chunk(cells, batchRows) {
		batch := source.NewBatch(1)
		for _, cell := range chunk {
			batch.Add([]byte(cell))
			batch.EndRow()
		}
		work.Go(func() {
			if err := table.Add(batch); err != nil {
				t.Error(err)
			}
		})
	}
	work.Wait()
	table.Settle(make([]source.Column, 1), config.Reading{})
	signature, err := table.Columns(1)[0].Finish(t.Context(), source.Column{}, table.Rows(), shapes.Set{})
	if err != nil {
		t.Fatal(err)
	}
	return signature
}

func signList(t *testing.T, cells string) catalog.Column {
	return sign(t, strings.Fields(cells), 100, 0)
}

func TestTypesAndCounts(t *testing.T) {
	for _, c := range []struct {
		cells           string
		kind            catalog.Type
		distinct, nulls int64
	}{
		{"007 7", catalog.Text, 2, 0},
		{"90000000000000000001 90000000000000000002", catalog.Integer, 2, 0},
		{"7 7.0 +7 7e0 NULL NULL", catalog.Integer, 1, 2},
		{"NA ZA BW NA", catalog.Text, 3, 0},
		{"NA 10 20", catalog.Integer, 2, 1},
		{"NA NA", catalog.Text, 0, 2},
		{"NaN inf -Infinity 1.5 1e+320", catalog.Number, 4, 1},
		{"inf", catalog.Number, 1, 0},
		{"2020-01-01 2020-01-01T00:00:00 infinity", catalog.Date, 2, 0},
		{"2020-01-01 2020-01-01T10:00:00", catalog.Timestamp, 2, 0},
		{"TRUE true false", catalog.Boolean, 2, 0},
		{"", catalog.Text, 0, 0},
	} {
		got := signList(t, c.cells)
		if got.Type != c.kind || got.Distinct != c.distinct || got.Nulls != c.nulls || (got.Content == 0) != (c.distinct == 0) {
			t.Errorf("%s: got %+v", c.cells, got)
		}
		if _, err := json.Marshal(got); err != nil {
			t.Errorf("%s: %v", c.cells, err)
		}
	}
}

func TestStatistics(t *testing.T) {
	day := func(year int, month time.Month, day int) float64 {
		return float64(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix())
	}
	for cells, want := range map[string][2]float64{
		"-0.01234 5 87654":      {-0.012, 88000},
		"2020-03-04 2021-05-06": {day(2020, 3, 4), day(2021, 5, 6)},
		"2010-03-04 2021-05-06": {day(2010, 3, 1), day(2021, 5, 1)},
	} {
		if got := signList(t, cells).Quantiles; len(got) != catalog.QuantileCount || got[0] != want[0] || got[len(got)-1] != want[1] {
			t.Errorf("%s: got the quantiles %v", cells, got)
		}
	}
	if !signList(t, "1 2 5 9").Dense || signList(t, "1 2 900").Dense || signList(t, "1 1.5 2").Dense {
		t.Error("wrong density")
	}
	codes := signList(t, "abc-123 abc-456 XYZ-789 é")
	if want := []catalog.Fraction{{Label: "AAA-999", Percent: 75}, {Label: "A", Percent: 25}}; !slices.Equal(codes.Patterns, want) {
		t.Errorf("got the patterns %v", codes.Patterns)
	}
	if !slices.Contains(codes.Terms, catalog.Term{Hash: uint32(values.DefaultKey().Hash([]byte("abc"))), Count: 2}) {
		t.Errorf("got the terms %v", codes.Terms)
	}
}

func TestListsAndBytes(t *testing.T) {
	table := NewTable(values.DefaultKey(), hashset.NewSpace(hashset.NewBudget(0), t.TempDir()))
	batch := source.NewBatch(2)
	batch.Binary = []bool{true}
	for _, row := range [][2]string{{"NULL", "a"}, {"null", ""}} {
		batch.Add([]byte(row[0]))
		batch.Add([]byte(row[1]))
		batch.EndRow()
	}
	batch.Items = append(batch.Items, source.Item{Column: 1, Span: batch.Keep([]byte("b"))})
	if err := table.Add(batch); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"binary 2 2 0", "text 2 2 1", "text 0 0 2"} {
		c, err := table.Columns(3)[i].Finish(t.Context(), source.Column{}, table.Rows(), shapes.Set{})
		if got := fmt.Sprint(c.Type, " ", c.Values, c.Distinct, c.Nulls); err != nil || got != want {
			t.Errorf("column %d: got %s (%v), want %s", i, got, err, want)
		}
	}
}

func TestSignatureAgreesWithASetInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		forms := rapid.SliceOfN(rapid.SampledFrom([]string{"%d", "%d.0", "%d.5", "Item %d", "item %d", "NA"}), 1, 3).Draw(r, "forms")
		distinct := rapid.SampledFrom([]int{3, 300, 100000}).Draw(r, "distinct")
		cells := make([]string, rapid.SampledFrom([]int{1, 50, 400, 4000}).Draw(r, "rows"))
		set, nulls := map[uint64]bool{}, int64(0)
		for i := range cells {
			if form := forms[random.IntN(len(forms))]; form == "NA" {
				cells[i] = "NA"
				nulls++
			} else {
				cells[i] = fmt.Sprintf(form, random.IntN(distinct))
				set[values.DefaultKey().SearchHashes(cells[i])[0]] = true
			}
		}
		got, hashes := sign(t, cells, len(cells), 1<<30), slices.Sorted(maps.Keys(set))
		if got.Nulls != nulls || got.Distinct != int64(len(set)) || !slices.Equal(got.Sample, hashes[:min(len(hashes), catalog.SampleSize)]) {
			r.Fatalf("got %d nulls and %d values, want %d and %d", got.Nulls, got.Distinct, nulls, len(set))
		}
		random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		if shuffled := sign(t, cells, 97, 0); !reflect.DeepEqual(got, shuffled) {
			r.Fatalf("got %+v, then %+v", got, shuffled)
		}
	})
}

func TestAFormIsSignedAsTheColumnThatItGivesInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		spelling := rapid.SampledFrom([]string{"CUST-%06d", "[P%d]", "%09d"}).Draw(r, "spelling")
		distinct := rapid.SampledFrom([]int{300, 100000}).Draw(r, "distinct")
		var cells, plain []string
		for range rapid.SampledFrom([]int{200, 4000}).Draw(r, "rows") {
			number := random.IntN(distinct)
			cells, plain = append(cells, fmt.Sprintf(spelling, number)), append(plain, fmt.Sprint(number))
		}
		got, want := sign(t, cells, len(cells), 1<<30), sign(t, plain, len(plain), 1<<30)
		if !slices.ContainsFunc(got.Forms, func(f catalog.Reduced) bool {
			return f.Distinct == want.Distinct && f.Values == want.Values && slices.Equal(f.Sample, want.Sample[:catalog.FormSampleSize])
		}) {
			r.Fatalf("the forms are %+v, want %+v", got.Forms, want)
		}
		random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		if spilled := sign(t, cells, 97, 0); !reflect.DeepEqual(got, spilled) {
			r.Fatalf("got %+v, then %+v", got, spilled)
		}
	})
}
