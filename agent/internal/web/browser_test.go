package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

const (
	wideWindow, narrowWindow = 1280, 420
	windowHeight             = 800
)

func needChromium(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// browser is the one Chromium of all tests. It resolves nothing but 127.0.0.1 and uses no proxy, so it reaches only loopback.
var browser = sync.OnceValue(func() context.Context {
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.WSURLReadTimeout(patience))...)
	ctx, cancel := chromedp.NewContext(allocator)
	atExit = append(atExit, release, cancel)
	return must(ctx, chromedp.Do(ctx))
})

// tab is one reader's window on a site, with storage of its own.
type tab struct {
	t    *testing.T
	ctx  context.Context
	site *site
}

// visit opens a page such as "#/browse". The test fails on an error in the console, which a breach of
// the content security policy is, on a request to anything but the site and the others that are named, and on markup that became an element.
func visit(t *testing.T, s *site, page string, others ...string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser(), chromedp.WithNewBrowserContext())
	b := &tab{t, ctx, s}
	check(t, chromedp.Do(ctx))
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for message, err := range messages {
			refusal := message.Source == "network" && (strings.HasPrefix(message.URL, s.url+"/v1/") || message.URL == s.url+"/healthz") // the page's to show
			if err == nil && !refusal && (message.Type == chromedp.ConsoleError || message.IsException()) {
				t.Errorf("the console has %s (%s:%d)", message, message.URL, message.Line+1)
			}
		}
	})
	watchers.Go(func() {
		for sent, err := range requests {
			under := func(address string) bool { return strings.HasPrefix(sent.Request.URL, address+"/") }
			if err == nil && strings.HasPrefix(sent.Request.URL, "http") && !under(s.url) && !slices.ContainsFunc(others, under) {
				t.Errorf("the page asked for %s", sent.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watchers.Wait()
	})
	b.do(chromedp.EmulateViewport(wideWindow, windowHeight))
	return b.open(page)
}

// pageURL spells a page with its parameters, each a name and then a value.
func pageURL(page string, params ...string) string {
	query := url.Values{}
	for i := 0; i < len(params); i += 2 {
		query.Add(params[i], params[i+1])
	}
	return "#/" + page + "?" + query.Encode()
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// evaluate gives the value of a JavaScript expression, in which each %s stands for an argument.
func evaluate[T any](b *tab, expression string, args ...any) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](script(expression, args), chromedp.EvalAwaitPromise))
	check(b.t, err)
	return value
}

func script(expression string, args []any) string {
	for _, arg := range args {
		expression = strings.Replace(expression, "%s", string(must(json.Marshal(arg))), 1)
	}
	return expression
}

// open loads a page afresh.
func (b *tab) open(page string) *tab {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.site.url+"/"+page))
	b.settle()
	return b
}

// until waits for an expression, as for evaluate, to be true.
func (b *tab) until(expression string, args ...any) {
	b.t.Helper()
	eventually(b.t, func() error {
		if evaluate[bool](b, "Boolean("+expression+")", args...) {
			return nil
		}
		return fmt.Errorf("never true: %s\nthe page says:\n%s", script(expression, args), b.text("main"))
	})
}

// settle waits until the page is drawn and no part of it is loading.
func (b *tab) settle() {
	b.t.Helper()
	evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))`)
	b.until(`document.querySelector("main[aria-busy=false]") && !document.querySelector("[aria-busy=true]")`)
	if b.count("blink") > 0 {
		b.t.Fatal("a name or a note became markup")
	}
}

// text is what all the elements that match a CSS selector show, a line for each.
func (b *tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `[...document.querySelectorAll(%s)].map((e) => e.innerText ?? e.textContent).join("\n")`, selector)
}

func (b *tab) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, `document.querySelectorAll(%s).length`, selector)
}

// sees waits until the elements that match a selector show each text.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(`[...document.querySelectorAll(%s)].some((e) => (e.innerText ?? e.textContent).includes(%s))`, selector, text)
	}
}

// click clicks the first element that matches a selector and whose text holds label.
func (b *tab) click(selector, label string) {
	b.t.Helper()
	target := script(`[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.textContent.includes(%s))`, []any{selector, label})
	b.until(target)
	b.do(chromedp.Click(chromedp.JSPath(target)))
	b.settle()
}

// press types keys, such as kb.Enter, into whatever has the focus.
func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
	b.settle()
}

// fill replaces a field's text by typing.
func (b *tab) fill(selector, keys string) {
	b.t.Helper()
	b.until(`document.querySelector(%s)`, selector)
	evaluate[bool](b, `((field) => (field.focus(), field.select(), true))(document.querySelector(%s))`, selector)
	b.press(keys)
}

// screenshots saves the page, light and dark, wide and narrow, if $AURUM_SCREENSHOTS names a folder.
func (b *tab) screenshots(name string) {
	b.t.Helper()
	folder := os.Getenv("AURUM_SCREENSHOTS")
	if folder == "" {
		return
	}
	check(b.t, os.MkdirAll(folder, 0o750))
	for _, width := range []int64{narrowWindow, wideWindow} {
		b.do(chromedp.EmulateViewport(width, windowHeight))
		for range 2 {
			theme := evaluate[string](b, `document.getElementById("theme").click(), document.documentElement.dataset.theme`)
			b.settle()
			image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			check(b.t, err)
			check(b.t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", name, theme, width)), image, 0o600))
		}
	}
}
