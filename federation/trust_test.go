package federation

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"aurum/federation/internal/link"
	"aurum/federation/peer"
)

// knowing trusts each of some sites under its own key alone.
func knowing(options Options, names ...string) Options {
	options.Trust = func(who Identity, _ bool) Trust {
		if slices.ContainsFunc(names, func(name string) bool {
			return who.Key == Fingerprint("seed of "+name) && (who.Site == name || who.Site == "")
		}) {
			return Admitted
		}
		return Stranger
	}
	return options
}

func TestAMemberCannotCallInAnothersName(t *testing.T) {
	t.Parallel()
	a := start(t, knowing(settings(t, "a", "F"), "a", "b", "c"))
	b := start(t, knowing(settings(t, "b", "", a.Address()), "a", "b", "c"))
	allSee(t, "a b", a, b)
	for claimed, want := range map[string]error{"b": nil, "c": link.RefusalError(errUnknownKey.Error())} {
		header := link.Header{Kind: link.Call, Compatibility: "sketch 1", From: b.partyOf(b.roster.own()), To: a.partyOf(a.roster.own())}
		header.From.Site, header.From.Key = claimed, link.NewSiteKey("seed of "+claimed).Public()
		_, err := b.endpoint.Dial(t.Context(), t.Context(), a.Address(), func(link.PublicKey) (link.Header, error) { return header, nil })
		if !errors.Is(err, want) {
			t.Errorf("as %s: %v", claimed, err)
		}
	}
}

func TestNothingGoesToAnotherKeyAtAMembersAddress(t *testing.T) {
	t.Parallel()
	a, b := pair(t)
	wanted := b.partyOf(b.roster.own())
	wanted.Key = link.NewSiteKey("seed of c").Public()
	if _, err := a.dial(t.Context(), t.Context(), link.Call, wanted); !errors.Is(err, errOtherKey) {
		t.Errorf("the dial gives %v", err)
	}
}

func TestRemovalEndsRunningCallsAndGossip(t *testing.T) {
	t.Parallel()
	var gone atomic.Bool
	options := settings(t, "a", "F")
	options.Trust = func(who Identity, _ bool) Trust {
		return map[bool]Trust{false: Admitted, true: Removed}[gone.Load() && who.Key == Fingerprint("seed of b")]
	}
	a := start(t, options)
	b := start(t, settings(t, "b", "", a.Address()))
	allSee(t, "a b", a, b)
	remove := sync.OnceFunc(func() { gone.Store(true); a.Reconsider() })
	Handle(a.Node, "wait", func(ctx context.Context, _ Identity, _ int) (int, error) {
		remove()
		<-ctx.Done()
		return 0, nil
	})
	if _, err := Call[int](t.Context(), b.Node, "node-a", "wait", 0); !errors.Is(err, peer.ErrUnreachable) {
		t.Errorf("the call gives %v", err)
	}
	// b goes on trusting a, so it loses sight of a only if its packets go unanswered.
	allSee(t, "a", a)
	allSee(t, "b", b)
	eventually(t, "b is told", b.Removed)
}

func TestAStrangerStopsNoMemberByClaimingItsName(t *testing.T) {
	t.Parallel()
	claimant := settings(t, "a", "F")
	claimant.KeySeed, claimant.Self.Node = "another seed", "another node"
	older := start(t, claimant)
	eventually(t, "it gossips", func() bool { return older.group.Load() != nil })
	a := start(t, knowing(settings(t, "a", "F", older.Address()), "a"))
	troubled(t, a, "does not know its key")
	if reason := a.refused.Load(); reason != nil {
		t.Errorf("the member gave way: %s", reason)
	}
}
