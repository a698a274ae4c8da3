package drawlist

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

func countNews() (n int) {
	for news, next := NewsAfter(0); news.Number < next; news, next = NewsAfter(news.Number) {
		if news.Texture != nil || news.Mesh != nil {
			n++
		}
	}
	return n
}

func TestTheBoardHoldsEachLiveResourceOnceAndNoOther(t *testing.T) {
	var makers sync.WaitGroup
	kept := make([]*Texture, 400)
	for i := range kept {
		makers.Go(func() {
			freed, dropped, handle := new(Texture), new(Mesh), new([64]byte)
			kept[i] = new(Texture)
			FreeWith(handle, &dropped.Resource)
			makers.Go(freed.Free)
			for range 3 {
				kept[i].Announce()
				freed.Announce()
				dropped.Announce()
			}
			countNews()
		})
	}
	makers.Wait()
	for deadline := time.Now().Add(10 * time.Second); countNews() != len(kept); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("the board has %d resources, and %d are live", countNews(), len(kept))
		}
	}
	for _, texture := range kept {
		texture.Free()
	}
	if news, next := NewsAfter(0); news.Number != next {
		t.Errorf("the board has %+v after all were freed", news)
	}
}
