package drawlist

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

func countNews() (n int) {
	_, next := ReadNews(0)
	for number := range next {
		if news, _ := ReadNews(number); news != (News{}) {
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
			Own(handle, &dropped.Resource, "dropped")
			makers.Go(freed.Free)
			for range 3 {
				kept[i].Announce(News{Texture: kept[i]})
				freed.Announce(News{Texture: freed})
				dropped.Announce(News{Mesh: dropped})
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
	if n := len(board.news); n != 0 {
		t.Errorf("the board has %d entries after all were freed", n)
	}
}
