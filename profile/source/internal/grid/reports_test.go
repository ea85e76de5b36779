package grid

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

// report gives each table of a grid, with what was left out of it.
func report(t testing.TB, rows string, reading config.Reading, prepare ...func(*Table)) string {
	describe := func(further string) (string, source.Schema) {
		found, schema := findWith(t, rows, reading, files.ScanOptions{Further: further}, func(table *Table) {
			for _, do := range prepare {
				do(table)
			}
		})
		for _, o := range schema.LeftOut {
			found += " -" + o.Kind
			for _, line := range o.Lines {
				found += fmt.Sprint(":", line.Number)
			}
		}
		return found, schema
	}
	all, schema := describe("")
	for _, label := range schema.Further {
		found, _ := describe(label)
		all += " | " + label + " " + found
	}
	return all
}

func expectReports(t *testing.T, cases map[string]string) {
	t.Helper()
	for rows, want := range cases {
		if want == "" {
			want = rows
		}
		if got := report(t, rows, config.Reading{}); got != want {
			t.Errorf("%s\n got %s\nwant %s", rows, got, want)
		}
	}
}

func TestHeadersOfSeveralRows(t *testing.T) {
	const data = "/A,1,2,3,4/B,5,6,7,8/C,9,9,9,9/D,2,2,2,2"
	expectReports(t, map[string]string{
		"Office,Plan,,Actual,/,Staff,Cost,Staff,Cost" + data:               "Office,Plan Staff,Plan Cost,Actual Staff,Actual Cost" + data,
		"Budget/,Plan,,Actual,/Office,Staff,Cost,Staff,Cost" + data:        "Office,Plan Staff,Plan Cost,Actual Staff,Actual Cost" + data + " -titles:1",
		"Office,2023,,2024,/,Q1,Q2,Q1,Q2" + data:                           "Office,2023 Q1,2023 Q2,2024 Q1,2024 Q2" + data,
		"Office,Sales,,Cost,/,2023,2024,2023,2024" + data:                  "Office,Sales 2023,Sales 2024,Cost 2023,Cost 2024" + data,
		",Plan,Plan,Actual,Actual/,min,max,min,max/Office,,,," + data:      "Office,Plan min,Plan max,Actual min,Actual max" + data,
		"Office,2024,,,/,Plan,,Actual,/,Staff,Cost,Staff,Cost" + data:      "Office,2024 Plan Staff,2024 Plan Cost,2024 Actual Staff,2024 Actual Cost" + data,
		"Office,,Plan,/,Head,Staff,Cost/A,Ann,1,2/B,Bob,3,4":               "Office,Head,Plan Staff,Plan Cost/A,Ann,1,2/B,Bob,3,4",
		"Who,Home,,Work,/,City,Street,City,Street/A,b,c,d,e/F,g,h,i,j":     "Who,Home City,Home Street,Work City,Work Street/A,b,c,d,e/F,g,h,i,j",
		",Plan,,Actual,/Office,Staff,Cost,Heads,Spent" + data:              "Office,Staff,Cost,Heads,Spent" + data + " -titles:1",
		"name,size,weight/Ann,unknown,unknown/Bob,1,2/Cy,3,4/Di,5,6/E,7,8": "",
		",a,b/x,unknown,1/y,2,3/z,4,5":                                     "column_1,a,b/x,unknown,1/y,2,3/z,4,5",
	})
	const rows = "Office,Plan,,/,Staff,Cost,Remark/A,1,2,x/B,3,4,y"
	if got := report(t, rows, config.Reading{}, func(table *Table) { table.Merge(Range{1, 1, 1, 2}) }); !strings.HasPrefix(got, "Office,Plan Staff,Plan Cost,Remark/") {
		t.Errorf("merged: %s", got)
	}
	for count, want := range map[int]string{1: "a,b/c,d/e,f", 2: "a c,b d/e,f"} {
		if got := report(t, "a,b/c,d/e,f", config.Reading{HeaderRows: count}); got != want {
			t.Errorf("header_rows %d: %s", count, got)
		}
	}
}

func TestTotals(t *testing.T) {
	expectReports(t, map[string]string{
		"r,s,n/N,a,1/N,b,2/N Total,,3/S,c,5/S Total,,5/Grand Total,,8":                                         "r,s,n/N,a,1/N,b,2/S,c,5 -totals:4:6:7",
		"r,s,n/N,a,4/N,Subtotal,4/S,b,1/S,c,2/S,Subtotal,3":                                                    "r,s,n/N,a,4/S,b,1/S,c,2 -totals:3:6",
		"r,s,n/N,a,11/N,b,25/N,c,76/N,,112/S,d,5/S,e,7/S,,12/,,124":                                            "r,s,n/N,a,11/N,b,25/N,c,76/S,d,5/S,e,7 -totals:5:8:9",
		"k,n/a,$10.10/b,($2.50)/c,$ -/d,$1.00/Summe Nord,$8.60/e,$1.00":                                        "k,n/a,$10.10/b,($2.50)/c,$ -/d,$1.00/e,$1.00 -totals:6",
		"k,n/a,333.3/b,333.3/c,333.3/Total,1000.0":                                                             "k,n/a,333.3/b,333.3/c,333.3 -totals:5",
		"k,n,p/a,1,2/b,5,4/c,9,9/Total,3,5":                                                                    "k,n,p/a,1,2/b,5,4/c,9,9 -totals:5",
		"land,n/Total,16/A,5/B,4/C,7":                                                                          "land,n/A,5/B,4/C,7 -totals:2",
		"k,n/a,5/b,6/Total in,11/Net,2//c,1/d,2/e,4/Total out,7":                                               "k,n/a,5/b,6/Net,2/c,1/d,2/e,4 -totals:4:10",
		"firm,n/Shell,5/Total,5/BP,3":                                                                          "",
		"firm,id,staff/Shell,1,50/BP,2,60/Total,3,70":                                                          "",
		"id,firm,staff/1,Shell,50/2,BP,60/3,Total,70":                                                          "",
		"firm,land,staff/Shell,NL,50/BP,UK,60/Total,,70":                                                       "firm,land,staff/Shell,NL,50/BP,UK,60/Total,,70!",
		"firm,staff/Shell,50/BP,60//Total,70":                                                                  "firm,staff/Shell,50/BP,60/Total,70",
		"code,name,a,b,c/0202,Acid,0,5,9/0203,Iron,0,2,9/0204,Salt,0,1,9/0205,Knee total,0,8,9/0206,Hip,0,3,9": "",
		"n,m,k/1,5,a/2,6,b/3,11,Total":                                                                         "n,m,k/1,5,a/2,6,b -totals:4",
		"id,firm/1,Shell/2,BP/3,Total":                                                                         "",
		"id,name/1,a/2,b/3,/4,d":                                                                               "",
		"r,s,n/N,a,1/N,b,2/N Total,,3/S,Total,9/S,c,5/S Total,,14":                                             "r,s,n/N,a,1/N,b,2/S,Total,9/S,c,5 -totals:4:7",
	})
}

func TestSubtotalsOfSeededReportsAreAllFound(t *testing.T) {
	for seed := range uint64(40) {
		random, size := rand.New(rand.NewPCG(seed, 1)), 6
		if seed == 0 {
			size = 60 // beyond the head
		}
		var rows, data strings.Builder
		all := 0
		for land := range 1 + size/2 + random.IntN(size) {
			inLand := 0
			for town := range 1 + random.IntN(size) {
				inTown := 0
				for shop := range 1 + random.IntN(size) {
					cents := random.IntN(100_000) - 10_000
					row := fmt.Sprintf("/L%d,T%d,S%d,%.2f", land, town, shop, float64(cents)/100)
					rows.WriteString(row)
					data.WriteString(row)
					inTown += cents
				}
				fmt.Fprintf(&rows, "/L%d,T%d Total,,%.2f", land, town, float64(inTown)/100)
				inLand += inTown
			}
			fmt.Fprintf(&rows, "/L%d Total,,,%.2f", land, float64(inLand)/100)
			all += inLand
		}
		const header = "land,town,shop,net"
		if got := find(t, fmt.Sprintf("%s%s/Grand Total,,,%.2f", header, &rows, float64(all)/100), config.Reading{}); got != header+data.String() {
			t.Errorf("seed %d: %d totals are left in %.300s", seed, strings.Count(got, "Total"), got)
		}
	}
}

func TestSeveralTables(t *testing.T) {
	expectReports(t, map[string]string{
		"a,b/x,1/y,2//More/c,d/z,3":                            "a,b/x,1/y,2 | 2 c,d/z,3 -titles:5",
		"a,b/x,1/y,2/Total,3//c,d,e/z,3,4/w,5,6//Source: us":   "a,b/x,1/y,2 -totals:4 | 2 c,d,e/z,3,4/w,5,6 -notes:10",
		"a,b,c/x,1,2/y,2,3//id,name/p,Ann/q,Bob":               "a,b,c/x,1,2/y,2,3 | 2 id,name/p,Ann/q,Bob",
		"a,b,,c,d/x,1,,p,5/y,2,,q,6/z,3,,,":                    "a,b/x,1/y,2/z,3 | 2 c,d/p,5/q,6",
		"a,b,,c,d/x,1,,4,5/y,2,,7,6":                           "a,b,c,d/x,1,4,5/y,2,7,6",
		"a,b/x,1/y,2//z,3/w,4":                                 "a,b/x,1/y,2/z,3/w,4",
		"name,city/Ann,Oslo/Bob,Rome//Cy,Bonn/Di,Bern/Ed,Graz": "name,city/Ann,Oslo/Bob,Rome/Cy,Bonn/Di,Bern/Ed,Graz",
		"a,b/x,1/y,2//Page 2/a,b/z,3":                          "a,b/x,1/y,2/z,3 -titles:5 -headers:6",
		"a,b/x,1/Bob,/a,b/z,3":                                 "a,b/x,1/Bob,/z,3 -headers:4",
		"Report:,Sales/By:,Ann//a,b,c/x,1,2/y,3,4":             "a,b,c/x,1,2/y,3,4 -titles:1:2",
	})
	declared := func(table *Table) {
		table.Declare(Declared{Range: Range{1, 4, 0, 1}, Totals: 1})
		table.Declare(Declared{Range: Range{1, 4, 2, 3}})
	}
	if got := report(t, "a,b,c,d/x,1,p,q/y,2,r,s/Most,2,t,u", config.Reading{}, declared); got != "a,b/x,1/y,2 -totals:4 | 2 c,d/p,q/r,s/t,u" {
		t.Errorf("declared: %s", got)
	}
}

func TestKeepReadsEachKindAsData(t *testing.T) {
	const rows = "A title//a,b/-,(kg)/x,1/y,2/Total,3//Source: us"
	for kind, want := range map[string]string{
		"":             "a,b/x,1/y,2 -titles:1 -headers:4 -totals:7 -notes:9",
		config.Titles:  "a,b/A title,/x,1/y,2 -headers:4 -totals:7 -notes:9",
		config.Headers: "a,b/-,(kg)/x,1/y,2 -titles:1 -totals:7 -notes:9",
		config.Totals:  "a,b/x,1/y,2/Total,3 -titles:1 -headers:4 -notes:9",
		config.Notes:   "a,b/x,1/y,2/Source: us, -titles:1 -headers:4 -totals:7",
	} {
		if got := report(t, rows, config.Reading{Keep: []string{kind}}); got != want {
			t.Errorf("%q: got %s, want %s", kind, got, want)
		}
	}
}

// FuzzNoRowGoesSilently holds that every row with a value is data, a header, or counted.
func FuzzNoRowGoesSilently(f *testing.F) {
	f.Add("T//a,b,,c,d/,x,,y,z/p,1,,q,2/r,3,,s,4/Total,4//e,f/t,5/u,6//Note: x")
	f.Add("r,s,n/N,a,1/N,b,2/N Total,,3/r,s,n/# x")
	f.Fuzz(func(t *testing.T, rows string) {
		var table *Table
		found, schema := findWith(t, rows, config.Reading{}, files.ScanOptions{}, func(made *Table) { table = made })
		if report(t, rows, config.Reading{}); schema.Columns == nil || schema.Further != nil {
			return
		}
		filled := int64(0)
		for row := range strings.SplitSeq(rows, "/") {
			if strings.Trim(row, ", \t") != "" {
				filled++
			}
		}
		for _, o := range schema.LeftOut {
			filled -= o.Rows
		}
		if filled != int64(strings.Count(found, "/")+len(table.header.rows)) {
			t.Errorf("%q gave %q, and left out %v", rows, found, schema.LeftOut)
		}
	})
}

func TestSeededDataWithTheWordTotalLosesNoRow(t *testing.T) {
	for seed := range uint64(30) {
		random, rows := rand.New(rand.NewPCG(seed, 2)), "name,kind,days,points,price"
		for i := range 300 {
			name, kind := fmt.Sprint("item", i, []string{"", "", "", " total"}[random.IntN(4)]), []string{"a", "a", "b", "b", ""}[random.IntN(5)]
			rows += fmt.Sprintf("/%s,%s,%d,%d,%d", name, kind, random.IntN(4), 50*random.IntN(3), random.IntN(900))
		}
		if got := strings.TrimSuffix(find(t, rows+"/last,a,1,1,1", config.Reading{}), "!"); got != rows+"/last,a,1,1,1" {
			t.Errorf("seed %d: %s", seed, report(t, rows, config.Reading{})[len(got)-40:])
		}
	}
}

func TestFiguresThatOnlyRepeatMakeNoTotal(t *testing.T) {
	expectReports(t, map[string]string{"table,column,rows,distinct/t,a,5,5/t,b,5,5/t,c,5,5/t,sum,5,5": ""})
}
