package bench

func pathWorkloads() []Workload { return nil }
