package bench

func federationWorkloads() []Workload { return nil }
