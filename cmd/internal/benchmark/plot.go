package benchmark

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"aurum/cmd/internal/bench"
)

// The plot is two panels side by side, with logarithmic axes. Sizes are in pixels.
const (
	panelWidth, panelHeight = 380, 280
	plotMargin              = 56
)

// writePlot draws time and memory against columns, from the figures that have them.
func writePlot(path string, figures []bench.Figure) error {
	seconds, megabytes := map[float64]float64{}, map[float64]float64{}
	for _, figure := range figures {
		for _, end := range []string{"small_", "large_"} {
			if v := figure.Values; v[end+"columns"] > 0 && v[end+"seconds"] > 0 && v[end+"mb"] > 0 {
				seconds[v[end+"columns"]], megabytes[v[end+"columns"]] = v[end+"seconds"], v[end+"mb"]
			}
		}
	}
	if len(seconds) < 2 {
		return errors.New("--plot needs two sizes from the workload growth or million")
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" text-anchor="middle">
<title>Time and peak memory against columns, on logarithmic axes</title>
<rect width="100%%" height="100%%" fill="white"/>
`, 2*panelWidth, panelHeight)
	drawPanel(&svg, 0, "Time", "%.1f s", seconds)
	drawPanel(&svg, panelWidth, "Peak memory", "%.0f MB", megabytes)
	svg.WriteString("</svg>\n")
	return os.WriteFile(path, []byte(svg.String()), 0o644)
}

// drawPanel draws the measured points, and a dashed line that grows from the first in proportion to the columns.
func drawPanel(svg *strings.Builder, left int, title, label string, values map[float64]float64) {
	const right, bottom = panelWidth - plotMargin, panelHeight - plotMargin
	sizes := slices.Sorted(maps.Keys(values))
	first, last := sizes[0], sizes[len(sizes)-1]
	linear := values[first] * last / first
	heights := append(slices.Collect(maps.Values(values)), linear)
	least, most := slices.Min(heights), slices.Max(heights)
	x := func(size float64) float64 {
		return plotMargin + (right-plotMargin)*math.Log(size/first)/math.Log(last/first)
	}
	y := func(value float64) float64 {
		return bottom - (bottom-plotMargin)*math.Log(value/least)/math.Log(most/least)
	}
	fmt.Fprintf(svg, `<g transform="translate(%d)">
<text x="%d" y="24" font-size="14" font-weight="bold">%s</text>
<text x="%[2]d" y="%[4]d" fill="#555">columns (logarithmic axes; the dashed line is linear growth)</text>
<path d="M%.1f %.1fL%.1f %.1f" stroke="#888" stroke-dasharray="4"/>
`, left, panelWidth/2, title, panelHeight-12, x(first), y(values[first]), x(last), y(linear))
	var points []string
	for _, size := range sizes {
		at, height := x(size), y(values[size])
		points = append(points, fmt.Sprintf("%.1f,%.1f", at, height))
		fmt.Fprintf(svg, `<path d="M%.1f %.1fV%d" stroke="#ddd"/><circle cx="%.1[1]f" cy="%.1[2]f" r="4" fill="#1f5fa8"/>`, at, height, bottom+8)
		fmt.Fprintf(svg, `<text x="%.1f" y="%.1f" text-anchor="end">%s</text>`, at+4, height-10, fmt.Sprintf(label, values[size]))
		fmt.Fprintf(svg, "<text x=\"%.1f\" y=\"%d\">%.0f</text>\n", at, bottom+22, size)
	}
	fmt.Fprintf(svg, "<polyline points=%q fill=\"none\" stroke=\"#1f5fa8\" stroke-width=\"2\"/>\n</g>\n", strings.Join(points, " "))
}
