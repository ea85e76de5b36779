package bench

func edgeWorkloads() []Workload { return nil }
