package agent

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are one agent's figures. No label holds a name from the data.
type metrics struct {
	http.Handler
	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	refreshes      *prometheus.CounterVec
	refreshSeconds prometheus.Histogram
}

func newMetrics(a *Agent) *metrics {
	m := &metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "aurum_http_requests_total", Help: "API requests that were answered.",
		}, []string{"route", "status"}),
		requestSeconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "aurum_http_request_duration_seconds", Help: "Time to answer an API request.",
			Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60},
		}, []string{"route"}),
		refreshes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "aurum_refreshes_total", Help: "Checks of this site's sources for change.",
		}, []string{"outcome"}),
		refreshSeconds: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "aurum_refresh_duration_seconds", Help: "Time that a finished refresh took.",
			Buckets: []float64{0.1, 1, 10, 60, 300, 1800, 7200},
		}),
	}
	for _, outcome := range []string{"ok", "interrupted", "failed"} {
		m.refreshes.WithLabelValues(outcome)
	}
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "aurum_build_info", Help: "Always 1; the label holds the version.", ConstLabels: prometheus.Labels{"version": Version},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.requests, m.requestSeconds, m.refreshes, m.refreshSeconds, build, stateCollector{a},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.Handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

// Observe implements api.Metrics.
func (m *metrics) Observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestSeconds.WithLabelValues(route).Observe(took.Seconds())
}

func (m *metrics) refreshed(took time.Duration, err error) {
	switch {
	case err == nil:
		m.refreshes.WithLabelValues("ok").Inc()
		m.refreshSeconds.Observe(took.Seconds())
	case errors.Is(err, context.Canceled):
		m.refreshes.WithLabelValues("interrupted").Inc()
	default:
		m.refreshes.WithLabelValues("failed").Inc()
	}
}

// stateCollector reads the gauges at each scrape, and calls no other member.
type stateCollector struct{ agent *Agent }

// Describe announces nothing, since it is called before the agent has a state.
func (stateCollector) Describe(chan<- *prometheus.Desc) {}

func (c stateCollector) Collect(to chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64) {
		to <- prometheus.MustNewConstMetric(prometheus.NewDesc("aurum_"+name, help, nil, nil), prometheus.GaugeValue, value)
	}
	flag := map[bool]float64{true: 1}
	t := c.agent.replica.Load()
	state := t.cluster.State()
	var committed, serving, tables, columns, problems, stale float64
	if state.Committed != nil {
		committed = float64(state.Committed.Plan.Epoch)
	}
	served, release := t.snapshots.Acquire()
	defer release()
	if served != nil {
		view, cat := t.apiSnapshot(served), served.Engine().Catalog()
		serving, tables, columns = float64(served.Plan.Epoch), float64(len(cat.Tables)), float64(cat.ColumnCount())
		problems = float64(len(view.Problems()))
		for _, table := range cat.Tables {
			stale += flag[view.Stale(table.ID)]
		}
	}
	gauge("epoch", "The last epoch that the log committed.", committed)
	gauge("snapshot", "The epoch whose snapshot is served, or 0.", serving)
	gauge("members", "Sites in the federation.", float64(len(state.Sites)))
	gauge("members_alive", "Sites that are online.", float64(len(t.cluster.Alive())))
	gauge("quorum", "1 if a leader is known, so that writes are taken.", flag[t.cluster.Leader() != ""])
	gauge("leader", "1 if this member leads.", flag[t.cluster.Log().Leading()])
	gauge("failing", "1 if the agent cannot make progress; its status says why.", flag[c.agent.reconcilers.Failure() != "" || t.reconcilers.Failure() != ""])
	gauge("tables", "Tables in the snapshot.", tables)
	gauge("columns", "Columns in the snapshot.", columns)
	gauge("problems", "Faults and doubts met in reading sources.", problems)
	gauge("stale_tables", "Tables whose last read failed, or whose site is offline.", stale)
}
