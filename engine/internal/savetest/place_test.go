package savetest

import (
	"testing"

	"github.com/isotick/isotick/engine"
)

// A picture is a resource, as a texture is.
type picture struct {
	_    struct{} `state:"resource"`
	name string
}

func TestAReferenceToAFieldThatIsItselfALinkLeadsToThatField(t *testing.T) {
	type lists struct {
		left, right []int
		pair        [2][]int
		second      *[]int `state:"ref"`
		chosen      *[]int `state:"ref"`
	}
	for _, grows := range []bool{false, true} {
		newLists := func() *box[lists] { return boxOf(lists{left: []int{1}, right: []int{2}, pair: [2][]int{{3}, {4, 5}}}) }
		from, to := newLists(), newLists()
		c := engine.Config{SaveFolder: t.TempDir()}
		p := launch(t, c, from)
		if from.v.chosen, from.v.second = &from.v.right, &from.v.pair[1]; grows {
			from.v.right = append(from.v.right, 3)
		}
		must(t, p.save("slot"))
		if must(t, loadInto(t, c, nil, to)); to.v.chosen != &to.v.right || to.v.second != &to.v.pair[1] {
			t.Errorf("they lead to %p and %p, and the fields are at %p and %p", to.v.chosen, to.v.second, &to.v.right, &to.v.pair[1])
		}
	}
}

func TestAResourceIsFoundInAMapAsStartFilledItThoughACheckpointHasEmptiedThat(t *testing.T) {
	type wardrobe struct {
		spare map[string]*picture
		worn  *picture
	}
	newWardrobe := func() *box[wardrobe] { return boxOf(wardrobe{spare: map[string]*picture{"red": {name: "red"}}}) }
	from, to, kept := newWardrobe(), newWardrobe(), &memory{}
	c := engine.Config{SaveFolder: t.TempDir(), Global: []engine.System{kept}}
	p := launch(t, c, from)
	from.v.worn = from.v.spare["red"]
	clear(from.v.spare)
	p.step(func(t *engine.Tick) { kept.kept.checkpoint = t.Snapshot() })
	must(t, p.save("slot"))

	red := to.v.spare["red"]
	c.Global = []engine.System{&memory{}}
	if must(t, loadInto(t, c, nil, to)); to.v.worn != red || len(to.v.spare) > 0 {
		t.Errorf("the wardrobe is %+v", to.v)
	}
}
