package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/sourcetest"
)

func TestPartsAreOneTable(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{
		"sales/day=1%3A2/shop=50%/a.csv":                    orders,
		"sales/day=2/shop=__HIVE_DEFAULT_PARTITION__/00000": "note,id\nlate,2\n",
		"sales/day=3/shop=x/part-0.csv.gz":                  gzipped(t, "id,shop\n3,own\n4,\n"),
		"sales/day=3/shop=x/part-1.csv":                     "",
		"sales/_SUCCESS":                                    "", "sales/_temporary/0/part-0.csv": orders, "sales/day=2/a.csv.crc": "", "sales/list.csv": orders,
		"logs/part-00000.csv": orders, "logs/part-r-00001": orders, "logs/part-numbers.csv": orders,
		"mixed/y=1/a.csv": orders, "mixed/y=1/b.csv": "name\nAda\n",
		"broken/part-0.csv": orders, "broken/part-1.csv.gz": orders,
	})
	const sales = "[id city day shop note] [[1 Oslo 1:2 50% ] [2  2  late] [3  3 own ] [4  3 x ]]"
	expect(t, over(folder), map[string]string{
		"sales": sales, "sales/list.csv": ordersRead, "logs": "[id city] [[1 Oslo] [1 Oslo]]", "logs/part-numbers.csv": ordersRead,
		"mixed": "~mixed/y=1/b.csv: it shares no column", "broken": "~broken/part-1.csv.gz: it cannot be unpacked",
	})
	expect(t, over(filepath.Join(folder, "sales")), map[string]string{"sales": sales, "list.csv": ordersRead})
	expect(t, over(filepath.Join(folder, "logs/part-00000.csv")), map[string]string{"part-00000.csv": ordersRead})
}

func TestVersionCoversEveryPart(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{"t/y=1/a.csv": orders, "t/y=2/a.csv": orders})
	src, seen := over(folder), map[string]bool{}
	for i, change := range []func(){
		func() {},
		func() { write(t, folder, map[string]string{"t/y=2/a.csv": orders + "2,Rome\n"}) },
		func() { must(t, os.Rename(folder+"/t/y=2", folder+"/t/y=3")) },
		func() { must(t, os.RemoveAll(folder+"/t/y=1")) },
	} {
		change()
		if seen[sourcetest.List(t, src)["t"].Version] = true; len(seen) != i+1 {
			t.Fatalf("change %d kept the version", i)
		}
	}
}

func TestTableWithAnUnlistedPartitionIsNotReadShort(t *testing.T) {
	folder := write(t, t.TempDir(), map[string]string{"t/y=1/a.csv": orders})
	must(t, os.Symlink(write(t, t.TempDir(), map[string]string{"a.csv": orders}), folder+"/t/y=2"))
	expect(t, over(folder), map[string]string{"t": `~its part "t/y=2"`, "t/y=2": "~not followed"})
}

func TestLargePartKeepsItsRowsListsAndBytes(t *testing.T) {
	const batches = 70
	filler, scans := []byte(strings.Repeat("x", 1<<20)), 0
	large := scanning(".large", func(_ *files.File, emit source.Emit) (source.Schema, error) {
		scans++
		for range batches {
			batch := source.NewBatch(2)
			batch.Binary = []bool{true}
			for row := range 2 {
				batch.Add(filler[:len(filler)/2])
				batch.Add([]byte("first"))
				batch.Items = append(batch.Items, source.Item{Row: row, Column: 1, Span: batch.Keep([]byte("second"))})
				batch.EndRow()
			}
			if err := emit(batch); err != nil {
				return source.Schema{}, err
			}
		}
		return source.Schema{Columns: source.NameColumns([]string{"raw", "id"})}, nil
	})
	src := over(write(t, t.TempDir(), map[string]string{"t/part-0.csv": "id,city\n", "t/part-1.large": "x"}), large)
	rows := 0
	_, err := src.Scan(t.Context(), source.Table{Name: "t"}, source.ScanOptions{}, func(batch *source.Batch) error {
		defer batch.Release()
		rows += batch.Rows
		item := batch.Items[0]
		if got := fmt.Sprintf("%s %d %d %s %v", batch.Cell(0, 0), item.Row, item.Column, batch.Data[item.Start:item.End], batch.Binary); got != "first 0 0 second [false false true]" {
			t.Fatal(got)
		}
		return nil
	})
	if err != nil || rows != 2*batches || scans != 2 {
		t.Errorf("%d rows in %d scans, error %v", rows, scans, err)
	}
}

func TestPartsAsWarehousesNameThem(t *testing.T) {
	const two = "[id city] [[1 Oslo] [1 Oslo]]"
	contents := map[string]string{
		"athena/20250311_081502_00012_k3xqa_0c1d2e3f": orders, "athena/20250311_081502_00012_k3xqa_bucket-00001.gz": gzipped(t, orders),
		"hive/000000_0": orders, "hive/000000_0_copy_1": orders,
		"glue/run-17-part-r-00000": orders, "glue/run-S3_node1-part-block-0-r-00001.csv": orders,
		"unload/venue_0000_part_00": orders, "unload/venue_0001_part_00.csv": orders, "unload/users_0000_part_00": orders, "unload/only_0000_part_00.csv": orders,
		"months/202401_1.csv": orders, "months/202402_1.csv": orders,
		"case/part-0.csv": orders, "case/part-1.csv": "ID,City\n1,Oslo\n",
		"days/month=09/store=07/part-0.csv": orders, "days/month=00/store=10/part-0.csv": orders,
	}
	want := map[string]string{
		"athena": two, "hive": two, "glue": two, "unload/venue": two, "unload/users": ordersRead, "unload/only_0000_part_00.csv": ordersRead, "case": two,
		"months/202401_1.csv": ordersRead, "months/202402_1.csv": ordersRead, "days": "[id city month store] [[1 Oslo 0 10] [1 Oslo 9 07]]",
	}
	expect(t, over(write(t, t.TempDir(), contents)), want)
}
