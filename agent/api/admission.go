package api

import (
	"context"
	"net/http"
	"sync"
	"time"

	"aurum/agent/internal/budget"
)

const (
	// A request that expects to hold more than lightBytes is heavy, and takes a share of the budget.
	lightBytes = 16 << 20
	// bodyFactor is the memory that each byte of a body may come to take.
	bodyFactor = 32
	// A body must arrive within BodyWait, and a further second for each bodyRate bytes.
	BodyWait, bodyRate = 30 * time.Second, 100_000
	// heavyWriteLimit is how long the reader of a heavy answer may keep others waiting.
	heavyWriteLimit = 2 * time.Minute
)

// claim is one request's part of the budget. It takes all that it may need at once, so no two wait for each other.
type claim struct {
	budget   *budget.Budget
	mutex    sync.Mutex
	heavy    bool
	giveBack func()
}

type claimKey struct{}

// expect says that the request is about to hold so many bytes. A heavy one waits for its turn, or is refused.
func expect(ctx context.Context, bytes int64) error {
	c, limited := ctx.Value(claimKey{}).(*claim)
	if !limited || bytes <= lightBytes {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.heavy {
		return nil
	}
	var err error
	c.giveBack, err = c.budget.ForRequest(ctx)
	c.heavy = err == nil
	return err
}

// expectCatalog is expect for an answer that grows with the whole catalog.
func expectCatalog(ctx context.Context, snapshot Snapshot) error {
	const columnBytes = 300
	return expect(ctx, int64(snapshot.Engine().Catalog().ColumnCount())*columnBytes)
}

func (c *claim) release() {
	if c.heavy {
		c.giveBack()
	}
}

// expectBody cuts off a request whose body does not come. The server lifts the deadline once it has.
func expectBody(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		wait := BodyWait + time.Duration(min(max(r.ContentLength, 0), MaxRestoreBytes)/bodyRate)*time.Second
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(wait)) // a caller in this process has no deadlines
	}
}
