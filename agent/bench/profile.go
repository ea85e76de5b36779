package bench

func profileWorkloads() []Workload { return nil }
