package render

import (
	"bytes"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/isotick/isotick/timing"
)

type everySmooth struct {
	Number    Smooth[float32]
	Flat      Smooth[mgl32.Vec2]
	Place     Smooth[mgl32.Vec3]
	Angle     Smooth[Angle]
	Turn      Smooth[mgl32.Quat]
	Transform Smooth[Transform]
	Color     Smooth[Color]
}

// scramble leaves s unwritten, shifted alone, or written once or more.
func scramble[T Value](t *rapid.T, s *Smooth[T]) {
	for range rapid.IntRange(0, 3).Draw(t, "writes") {
		var v T
		for i := range numbers(&v) {
			numbers(&v)[i] = rapid.Float32Range(-1e6, 1e6).Draw(t, "part")
		}
		if rapid.Bool().Draw(t, "shift") {
			s.Shift(v)
		} else {
			s.Set(timing.Tick(rapid.Int64Range(0, 1<<60).Draw(t, "tick")), v)
		}
	}
}

func TestSmoothSurvivesJSONAndGob(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var saved, fromJSON, fromGob everySmooth
		scramble(t, &saved.Number)
		scramble(t, &saved.Flat)
		scramble(t, &saved.Place)
		scramble(t, &saved.Angle)
		scramble(t, &saved.Turn)
		scramble(t, &saved.Transform)
		scramble(t, &saved.Color)

		text, err := json.Marshal(saved) // by value, so that no field has an address
		if err == nil {
			err = json.Unmarshal(text, &fromJSON)
		}
		if err != nil || fromJSON != saved {
			t.Fatalf("%s came back as %v, %v", text, fromJSON, err)
		}
		var stream bytes.Buffer
		if err = gob.NewEncoder(&stream).Encode(saved); err == nil {
			err = gob.NewDecoder(&stream).Decode(&fromGob)
		}
		if err != nil || fromGob != saved {
			t.Fatalf("through gob, %v came back as %v, %v", saved, fromGob, err)
		}
	})
}

// Saved games hold these forms, so they must not change.
func TestSmoothStoredForms(t *testing.T) {
	var s Smooth[mgl32.Vec2]
	s.Set(6, mgl32.Vec2{1, 2})
	s.Set(7, mgl32.Vec2{3, 4})
	if text, err := json.Marshal(s); string(text) != `{"smooth":{"from":[1,2],"to":[3,4],"tick":7}}` {
		t.Errorf("the JSON is %s, %v", text, err)
	}
	if data, err := s.SmoothState.GobEncode(); hex.EncodeToString(data) != "08000000000000000000803f000000400000404000008040" {
		t.Errorf("the gob is %x, %v", data, err)
	}
}

func TestSmoothRefusesBadInput(t *testing.T) {
	var s Smooth[mgl32.Vec2]
	s.Set(1, mgl32.Vec2{5, 6})
	before := s
	for text, want := range map[string]string{
		`[1,2]`:                                 "want an object",
		`{"to":[1,2]}`:                          `"from" has 0 numbers`,
		`{"from":[1,2,3],"to":[1,2,3]}`:         "want 2 in each",
		`{"from":[1,2],"to":[1,1e99]}`:          "1e99",
		`{"from":[1,2],"to":[1,2],"tock":1}`:    "tock",
		`{"from":[1,2],"to":[1,2],"tick":"no"}`: "tick",
	} {
		err := json.Unmarshal([]byte(`{"smooth":`+text+"}"), &s)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "Smooth[mgl32.Vec2]") || s != before {
			t.Errorf("%s gave %v, and left %v", text, err, s)
		}
	}
	for _, text := range []string{"null", "{}"} {
		if err := json.Unmarshal([]byte(text), &s); err != nil || s != before {
			t.Errorf("%s gave %v, and left %v", text, err, s)
		}
	}
	other, _ := smoothState[mgl32.Vec3]{}.GobEncode()
	if err := s.SmoothState.GobDecode(other); err == nil || !strings.Contains(err.Error(), "another type") || s != before {
		t.Errorf("a Vec3's gob gave %v, and left %v", err, s)
	}
	s.Set(2, mgl32.Vec2{float32(math.NaN()), 0})
	if _, err := json.Marshal(s); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("NaN gave %v", err)
	}
}
